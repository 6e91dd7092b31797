# Stands in for Cluster API's own CRD, so that the demo needs no Cluster API. It checks nothing.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.cluster.x-k8s.io
spec:
  group: cluster.x-k8s.io
  scope: Namespaced
  names: {kind: Cluster, listKind: ClusterList, plural: clusters, singular: cluster, shortNames: [cl]}
  versions:
  - name: v1beta1
    served: true
    storage: false
    subresources: {status: {}}
    schema: &schema
      openAPIV3Schema:
        description: A workload cluster, on paper only. Nothing creates machines for it.
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - name: v1beta2
    served: true
    storage: true
    subresources: {status: {}}
    schema: *schema
