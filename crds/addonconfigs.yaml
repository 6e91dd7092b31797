# The API server's refusal quotes a pattern and nothing else, so each begins with words. They are an
# alternative that nothing can match, since it ends in ^.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addonconfigs.addons.internal
  labels:
    # `clusterctl move` only carries kinds whose CRD has this label.
    clusterctl.cluster.x-k8s.io: ""
spec:
  group: addons.internal
  scope: Namespaced
  names:
    kind: AddonConfig
    listKind: AddonConfigList
    plural: addonconfigs
    singular: addonconfig
    categories: [addons]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Cluster, type: string, jsonPath: .status.clusterName}
    - {name: Addon, type: string, jsonPath: .spec.addon}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Revision, type: string, jsonPath: .status.revision}
    - {name: Installed, type: string, jsonPath: .status.installedRevision}
    - {name: Version, type: string, jsonPath: .status.version}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          One addon on one Cluster. It says how that stands, and may hold values of the Cluster's own. The
          controller makes one for each Cluster that an AddonProfile selects.
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name.endsWith('-' + self.spec.addon)
          message: must be called <cluster>-<addon>
        required: [spec]
        properties:
          apiVersion: {type: string, description: Always addons.internal/v1alpha1.}
          kind: {type: string, description: Always AddonConfig.}
          metadata: {type: object}
          spec:
            description: Which addon, and what this Cluster sets for itself.
            type: object
            required: [addon]
            properties:
              addon:
                description: The addon's name, such as cert-manager. It is part of the Secret's name.
                type: string
                maxLength: 63
                pattern: 'a name such as my-name, of lower-case letters, digits and inner - ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                x-kubernetes-validations:
                - rule: self != 'kapp-controller'
                  message: kapp-controller has kinds of its own
                - rule: self == oldSelf
                  message: cannot be changed; make a new config
              values:
                description: Laid over the profiles' values. They are literal, so $cel means nothing here.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                # Otherwise a server-side apply that empties a map stores a null, which Helm would act on.
                x-kubernetes-map-type: atomic
          status:
            description: What the controller last found and did.
            type: object
            default: {}
            properties:
              secretRef:
                description: The name of the Secret. It is set once the Secret exists, and never cleared.
                type: string
              clusterName:
                description: The Cluster that this config is linked to.
                type: string
              revision:
                description: The live revision, for a Cluster whose revisions are stored.
                type: string
              installGeneration:
                description: The generation of the installer's object, such as the App, whose result Installed reports.
                type: integer
                format: int64
              installedRevision:
                description: The last revision that the workload cluster was proven to run.
                type: string
              version:
                description: The chart's or the package's version in that revision, as its installer has it.
                type: string
              observedGeneration:
                description: The metadata.generation that the controller last saw. It is -1 before the first report.
                type: integer
                format: int64
                default: -1
              conditions:
                description: >-
                  Ready; Paused while paused; Installed if a profile has an install.
                  Until all is well there is also Reconciling or Stalled, for kstatus.
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status, reason, message, lastTransitionTime]
                  properties:
                    type: {type: string, description: Which condition this is.}
                    status: {type: string, enum: ["True", "False", Unknown], description: Whether it holds.}
                    reason: {type: string, description: "Why, as one word for programs."}
                    message: {type: string, description: "Why, for people."}
                    observedGeneration: {type: integer, format: int64, description: The generation that it describes.}
                    lastTransitionTime: {type: string, format: date-time, description: When status last changed.}
