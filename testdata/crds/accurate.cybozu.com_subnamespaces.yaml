# Stands in for Accurate's CRD. Unlike ours, it gives a new object no status.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subnamespaces.accurate.cybozu.com
spec:
  group: accurate.cybozu.com
  scope: Namespaced
  names: {kind: SubNamespace, plural: subnamespaces}
  versions:
  - name: v2
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              labels: &strings {type: object, additionalProperties: {type: string}}
              annotations: *strings
          status:
            type: object
            properties:
              observedGeneration: {type: integer}
              conditions:
                type: array
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
