# Stands in for Tanzu's CRD. It checks nothing.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterbootstraps.run.tanzu.vmware.com
spec:
  group: run.tanzu.vmware.com
  scope: Namespaced
  names: {kind: ClusterBootstrap, plural: clusterbootstraps}
  versions:
  - name: v1alpha3
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
