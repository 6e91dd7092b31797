apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subnamespaces.accurate.cybozu.com
  labels:
    # `clusterctl move` only carries kinds whose CRD has this label.
    clusterctl.cluster.x-k8s.io: ""
spec:
  group: accurate.cybozu.com
  scope: Namespaced
  names:
    kind: SubNamespace
    listKind: SubNamespaceList
    plural: subnamespaces
    singular: subnamespace
  versions:
  - name: v2
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Stalled, type: string, jsonPath: '.status.conditions[?(@.type=="Stalled")].reason'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          Asks for a namespace of the same name, as a child of the namespace that holds this object.
          Deleting this object deletes that namespace.
        type: object
        properties:
          apiVersion: {type: string, description: Always accurate.cybozu.com/v2.}
          kind: {type: string, description: Always SubNamespace.}
          metadata: {type: object}
          spec:
            description: Metadata for the child namespace, on top of what it inherits.
            type: object
            properties:
              labels:
                description: Labels for the child. Only keys that match subNamespaceLabelKeys take effect.
                type: object
                additionalProperties: {type: string}
              annotations:
                description: >-
                  Annotations for the child. Only keys that match subNamespaceAnnotationKeys take effect.
                type: object
                additionalProperties: {type: string}
          status:
            description: What the controller last found.
            type: object
            default: {}
            properties:
              observedGeneration:
                description: The metadata.generation that this status is about. It is -1 before the first report.
                type: integer
                format: int64
                default: -1
              conditions:
                description: Empty when all is well. Stalled while the name is taken, and Reconciling for any other wait.
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  description: One standard Kubernetes condition.
                  type: object
                  required: [type, status, reason, message, lastTransitionTime]
                  properties:
                    type: {type: string, maxLength: 316, description: Which condition this is.}
                    status: {type: string, enum: ["True", "False", Unknown], description: Whether it holds.}
                    reason: {type: string, minLength: 1, maxLength: 1024, description: "Why, in one word."}
                    message: {type: string, maxLength: 32768, description: "Why, for people."}
                    lastTransitionTime: {type: string, format: date-time, description: When status last flipped.}
                    observedGeneration:
                      description: The metadata.generation that this condition is about.
                      type: integer
                      format: int64
                      minimum: 0
