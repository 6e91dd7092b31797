# For a management cluster where Tanzu owns the KappControllerConfig CRD.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
patches:
- patch: |-
    $patch: delete
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: kappcontrollerconfigs.run.tanzu.vmware.com
