# The API server's refusal quotes a pattern and nothing else, so each begins with words. They are an
# alternative that nothing can match, since it ends in ^.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addonrollouts.addons.internal
  labels:
    # As for profiles: `clusterctl move` needs both to carry a kind that no Cluster owns.
    clusterctl.cluster.x-k8s.io: ""
    clusterctl.cluster.x-k8s.io/move: ""
spec:
  group: addons.internal
  scope: Cluster
  names:
    kind: AddonRollout
    listKind: AddonRolloutList
    plural: addonrollouts
    singular: addonrollout
    categories: [addons]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Wave, type: string, jsonPath: .status.wave}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
    schema:
      openAPIV3Schema:
        description: >-
          A standing policy: any change to what the selected Clusters get goes wave by wave, is proven on
          each, and halts on failure.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string, description: Always addons.internal/v1alpha1.}
          kind: {type: string, description: Always AddonRollout.}
          metadata: {type: object}
          spec:
            description: Which Clusters, in which order, and what counts as proof.
            type: object
            required: [clusterSelector]
            properties:
              clusterSelector:
                <<: &selector
                  type: object
                  x-kubernetes-map-type: atomic
                  # A blank would select every Cluster. It is kept, so that the controller can refuse it.
                  nullable: true
                  properties:
                    matchLabels:
                      description: Labels that must all be there, with these values.
                      type: object
                      nullable: true
                      maxProperties: 64
                      x-kubernetes-validations:
                      - rule: >-
                          self.all(key, key.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                        message: each key must be a label key such as env or example.com/tier
                      additionalProperties: &labelValue
                        type: string
                        nullable: true
                        maxLength: 63
                        pattern: 'one label value such as prod, of letters, digits and inner -, _ or . ^|^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'
                    matchExpressions:
                      description: Requirements that must all hold.
                      type: array
                      nullable: true
                      maxItems: 64
                      items:
                        type: object
                        required: [key, operator]
                        x-kubernetes-validations:
                        - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                          message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            description: The label's key.
                            type: string
                            maxLength: 317
                            pattern: 'a label key such as env or example.com/tier ^|^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
                          operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist], description: The test.}
                          values:
                            description: The values for In and NotIn.
                            type: array
                            items: *labelValue
                description: Selects Clusters by their labels. An empty selector selects all.
              namespaceSelector:
                <<: *selector
                description: Narrows the selection to namespaces with these labels.
              addons:
                description: The addons that it governs, each of which advances on its own. All, if this is empty.
                type: array
                maxItems: 64
                items: {type: string, maxLength: 63}
              waves:
                description: >-
                  In order. A Cluster is in the first that selects it, and those in none form a last one.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name:
                      description: What status, Events and approvals call it.
                      type: string
                      maxLength: 63
                      pattern: 'a name such as my-name, of lower-case letters, digits and inner - ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    clusterSelector:
                      <<: *selector
                      description: Selects its Clusters. Without it, the wave has all that are left.
                    maxUpdating:
                      description: How many may be unproven at once, as a number or a share, rounded up.
                      x-kubernetes-int-or-string: true
                      minimum: 1
                      pattern: 'a share from 1% to 100%, or a number without quotes such as 3 ^|^([1-9][0-9]?|100)%$'
                      default: 10%
                    soak:
                      <<: &duration
                        type: string
                        maxLength: 32
                        pattern: 'a duration in h, m, s or ms, such as 90s, 1h30m or 24h ^|^(0|([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+)$'
                      description: How long a Cluster runs the change before its checks count, such as 15m.
                      default: 0s
                    approval:
                      description: Wait for someone to approve each change before this wave takes it.
                      type: boolean
                      default: false
                    window:
                      description: >-
                        Its Clusters start a change only while this is open. One that has started finishes.
                        Rollbacks, repairs, new Clusters and a fix for a failed Cluster do not wait.
                      type: object
                      required: [cron, duration]
                      properties:
                        cron:
                          description: When it opens, in cron's five fields, such as 0 22 * * MON-THU.
                          type: string
                          maxLength: 256
                        duration:
                          <<: *duration
                          description: How long it stays open, such as 4h. At least 1m.
                        timeZone:
                          description: The zone of the cron schedule, such as Europe/Berlin.
                          type: string
                          maxLength: 64
                          default: UTC
              settle:
                <<: *duration
                description: How long a change must stand first, so that one that arrives as several objects goes whole.
                default: 30s
              stableFor:
                <<: *duration
                description: How long every check must hold without a break after the install. It overlaps the soak.
                default: 1m
              requireProof:
                description: >-
                  Whether a change that was only written, with no install and no check to prove it, needs
                  approval before the next wave.
                type: boolean
                default: true
              timeout:
                <<: *duration
                description: How long a Cluster may stay unproven after its soak and stableFor before it has failed.
                default: 15m
              maxFailures:
                description: How many failures a wave tolerates, as a number or a share, rounded down.
                x-kubernetes-int-or-string: true
                minimum: 0
                pattern: 'a share from 0% to 100%, or a number without quotes such as 3 ^|^([1-9]?[0-9]|100)%$'
                default: 0
              onFailure:
                description: Halt leaves every Cluster as it is. Rollback also puts back those that changed in the run.
                type: string
                enum: [Halt, Rollback]
                default: Halt
              paused:
                description: No further Cluster takes a change.
                type: boolean
                default: false
              checks:
                description: What must hold on a Cluster, without a break for stableFor, for a change to be proven.
                type: array
                maxItems: 16
                items:
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.cluster) != has(self.workload)
                    message: needs exactly one of cluster and workload
                  properties:
                    addons:
                      description: The addons whose changes it judges. All, if this is empty.
                      type: array
                      maxItems: 64
                      items: {type: string, minLength: 1, maxLength: 63}
                    cluster:
                      description: A condition of the Cluster object is True, and is not for another generation.
                      type: object
                      required: [condition]
                      properties:
                        condition: &condition {type: string, minLength: 1, maxLength: 316, description: The condition's type.}
                    workload:
                      description: >-
                        Every such object on the workload cluster is healthy, and there is at least one.
                        A Deployment, DaemonSet or StatefulSet must be fully rolled out and ready, and a Job
                        complete. The controller needs --workload-checks.
                      type: object
                      required: [apiVersion, kind]
                      x-kubernetes-validations:
                      - rule: >-
                          has(self.condition) || has(self.expr) ||
                          (self.apiVersion == 'apps/v1' && self.kind in ['Deployment', 'DaemonSet', 'StatefulSet']) ||
                          (self.apiVersion == 'batch/v1' && self.kind == 'Job')
                        message: >-
                          needs a condition such as Ready, or an expr, unless it is for a Deployment, DaemonSet
                          or StatefulSet of apps/v1, or a Job of batch/v1
                      properties:
                        apiVersion:
                          description: The objects' group and version.
                          type: string
                          maxLength: 317
                          pattern: 'an API version such as v1 or apps/v1 ^|^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[a-z0-9]+$'
                        kind:
                          description: Their kind.
                          type: string
                          maxLength: 63
                          pattern: 'a kind such as Deployment ^|^[A-Za-z][A-Za-z0-9]*$'
                        condition:
                          <<: *condition
                          description: The type of a condition that each must have True.
                        expr:
                          description: A CEL expression that must be true of each, which it calls self.
                          type: string
                          minLength: 1
                          maxLength: 4096
                        namespace:
                          description: Only those in this namespace.
                          type: string
                          maxLength: 63
                          pattern: 'a name such as my-name, of lower-case letters, digits and inner - ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                        name: {type: string, maxLength: 253, description: Only those with this name.}
                        selector:
                          <<: *selector
                          description: Only those with these labels.
          status:
            description: How far the current run has come. Nothing is decided from it.
            type: object
            default: {}
            properties:
              wave: {type: string, description: The wave that the run is waiting for.}
              approval:
                description: >-
                  While a wave waits for approval: the value of the annotation approve.addons.internal/<wave>
                  that approves what is pending in it now, for each addon that waits there.
                type: string
              waves:
                description: Each wave's Clusters, by state. One that is updating or has failed may be pending too.
                type: array
                items:
                  type: object
                  properties:
                    addon: {type: string, description: The addon.}
                    name: {type: string, description: The wave.}
                    clusters: {type: integer, description: All that it has.}
                    pending: {type: integer, description: Those that have a change to take.}
                    updating: {type: integer, description: Those that took one and are not proven yet.}
                    proven: {type: integer, description: Those that were proven in this run.}
                    written: {type: integer, description: Those that took it with no install or check to prove it.}
                    failed: {type: integer, description: Those that have failed and have no fix to take.}
                    rejected: {type: integer, description: Those that would render a rejected revision.}
                    passedOver: {type: integer, description: "Those that are paused, skipped or cannot be rendered."}
                    new: {type: integer, description: Those that have yet to come up.}
                    approval:
                      description: While it waits for approval, this addon's part of the annotation that gives it.
                      type: string
                    opensAt:
                      description: When its window next opens, while that is closed and a change waits.
                      type: string
                      format: date-time
              failures:
                description: The first few Clusters that failed.
                type: array
                items:
                  type: object
                  properties:
                    addon: {type: string, description: The addon.}
                    cluster: {type: string, description: The Cluster's namespace and name.}
                    cause: {type: string, description: Why it failed.}
              observedGeneration:
                description: The metadata.generation that the controller last saw. It is -1 before the first report.
                type: integer
                format: int64
                default: -1
              conditions:
                description: >-
                  Ready, which is True when nothing that it holds is waiting.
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
