apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../crds
- namespace.yaml
- rbac.yaml
- deployment.yaml
- disruption-budget.yaml
patches:
# Tenancy is opt-in, and brings its own CRD.
- patch: |-
    $patch: delete
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: subnamespaces.accurate.cybozu.com
