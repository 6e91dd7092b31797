# The API server's refusal quotes a pattern and nothing else, so each begins with words. They are an
# alternative that nothing can match, since it ends in ^.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addonprofiles.addons.internal
  labels:
    # `clusterctl move` only carries kinds whose CRD has the first label. No Cluster owns a profile,
    # so it needs the second as well.
    clusterctl.cluster.x-k8s.io: ""
    clusterctl.cluster.x-k8s.io/move: ""
spec:
  group: addons.internal
  scope: Cluster
  names:
    kind: AddonProfile
    listKind: AddonProfileList
    plural: addonprofiles
    singular: addonprofile
    categories: [addons]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Addon, type: string, jsonPath: .spec.addon}
    - {name: Priority, type: integer, jsonPath: .spec.priority}
    - {name: Matched, type: integer, jsonPath: .status.matchedClusters}
    - {name: Ready, type: integer, jsonPath: .status.readyClusters}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          An addon's values for every selected Cluster. The result is kept in the Secret
          <cluster>-<addon>-data-values, beside the Cluster.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string, description: Always addons.internal/v1alpha1.}
          kind: {type: string, description: Always AddonProfile.}
          metadata: {type: object}
          spec:
            description: Which Clusters get which settings.
            type: object
            required: [addon, clusterSelector]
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
                  message: cannot be changed; make a new profile
              priority:
                description: >-
                  Where several profiles set a field, the highest priority wins, then the later name.
                type: integer
                format: int32
                default: 0
              clusterSelector: &selector
                description: Selects Clusters by their labels. An empty selector selects all.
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
              namespaceSelector:
                <<: *selector
                description: Narrows the selection to namespaces with these labels.
              enabledIf:
                description: >-
                  A CEL expression, such as kubernetes.minor >= 32. The profile takes part only on the selected
                  Clusters for which it is true.
                type: string
                nullable: true
                minLength: 1
                maxLength: 4096
              template:
                description: What this profile sets. Maps are layered key by key, and lists are replaced whole.
                type: object
                # A blank is kept, so that the controller can refuse it.
                nullable: true
                properties:
                  values:
                    description: >-
                      The addon's values. A map whose only key is $cel is replaced by the value of that CEL
                      expression. A null is passed on, so that Helm removes the chart's default.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    # Otherwise a server-side apply that empties a map stores a null, which Helm would act on.
                    x-kubernetes-map-type: atomic
                  state:
                    description: >-
                      Absent uninstalls the addon and deletes its values Secret. Nothing else ever uninstalls one.
                      Present, the default, overrules a weaker profile.
                    type: string
                    enum: [Present, Absent]
                  dependsOn:
                    description: >-
                      The addons that must be installed on a Cluster before this one is installed or changed there,
                      and that are uninstalled only after it.
                    type: array
                    maxItems: 32
                    items:
                      type: string
                      maxLength: 63
                      pattern: 'a name such as my-name, of lower-case letters, digits and inner - ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                  secretLabels:
                    description: Labels for the Secret, such as the one that has Flux watch it.
                    type: object
                    maxProperties: 64
                    additionalProperties: {type: string, maxLength: 63}
                  sources:
                    description: Where to read proxy and trust settings from, all in the Cluster's namespace.
                    type: object
                    nullable: true
                    properties:
                      topology:
                        description: Read the Cluster's spec.topology.variables (TKG 2, vSphere 8 and VKS).
                        type: boolean
                      clusterNoProxy:
                        description: >-
                          When there is a proxy, add the Cluster's pod and service ranges, API endpoint, service
                          domain, .svc and loopback to noProxy.
                        type: boolean
                      caCerts:
                        description: Certificates to trust, joined in order, each one once.
                        type: array
                        nullable: true
                        maxItems: 64
                        items:
                          type: object
                          x-kubernetes-validations:
                          - rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                            message: needs exactly one of secretKeyRef and configMapKeyRef
                          properties:
                            secretKeyRef:
                              description: A key of a Secret. Only its CERTIFICATE blocks are used.
                              type: object
                              required: [name, key]
                              properties:
                                name:
                                  description: The Secret's name.
                                  type: string
                                  maxLength: 253
                                  pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                key:
                                  description: The key that holds the PEM text.
                                  type: string
                                  maxLength: 253
                                  pattern: 'a key such as ca.crt, of letters, digits, -, _ or . ^|^[-._a-zA-Z0-9]+$'
                            configMapKeyRef:
                              description: A key of a ConfigMap. Only its CERTIFICATE blocks are used.
                              type: object
                              required: [name, key]
                              properties:
                                name:
                                  description: The ConfigMap's name.
                                  type: string
                                  maxLength: 253
                                  pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                key:
                                  description: The key that holds the PEM text.
                                  type: string
                                  maxLength: 253
                                  pattern: 'a key such as ca.crt, of letters, digits, -, _ or . ^|^[-._a-zA-Z0-9]+$'
                      proxy:
                        description: Proxy settings that are kept out of the profile, because they hold a password.
                        type: object
                        nullable: true
                        required: [secretRef]
                        properties:
                          secretRef:
                            description: A Secret with any of the keys httpProxy, httpsProxy and noProxy.
                            type: object
                            required: [name]
                            properties:
                              name:
                                description: The Secret's name.
                                type: string
                                maxLength: 253
                                pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                  install:
                    description: >-
                      Also install the addon on the workload cluster: a Helm chart through the management
                      cluster's Flux, or a Carvel package through its kapp-controller.
                    type: object
                    x-kubernetes-validations:
                    - rule: '!(has(self.__package__) && has(self.chart))'
                      message: takes a package or a chart, never both
                    properties:
                      chart:
                        description: The Helm chart. One profile may set only some of its fields.
                        type: object
                        properties:
                          repository:
                            description: The Helm repository, or the OCI path that holds the chart, without its name.
                            type: string
                            maxLength: 1024
                            pattern: 'an https, http or oci URL with no password or query, such as https://charts.example ^|^(https?|oci)://[A-Za-z0-9\[][-A-Za-z0-9._~:/%+\[\]]*$'
                          name:
                            description: The chart's name in the repository, such as cert-manager.
                            type: string
                            maxLength: 253
                            pattern: 'a name such as my-chart, of letters, digits and inner -, _ or . ^|^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
                          secretRef: &fluxSecret
                            description: A Secret in the Cluster's namespace, with the repository's credentials as Flux takes them.
                            type: object
                            required: [name]
                            properties:
                              name:
                                description: The Secret's name.
                                type: string
                                maxLength: 253
                                pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          certSecretRef:
                            <<: *fluxSecret
                            description: A Secret in the Cluster's namespace, with the repository's ca.crt, or tls.crt and tls.key.
                      namespace:
                        description: For a chart, the release's namespace on the workload cluster. By default, the addon's name.
                        type: string
                        maxLength: 63
                        pattern: 'a name such as my-name, of lower-case letters, digits and inner - ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                      releaseName:
                        description: For a chart, the release's name. By default, the addon's name.
                        type: string
                        maxLength: 53
                        pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      timeout:
                        description: For a chart, how long Helm waits for the workload to be ready. By default, 5m.
                        type: string
                        maxLength: 16
                        pattern: 'a duration such as 90s, 5m or 1h30m ^|^([1-9][0-9]{0,4}[smh])+$'
                      serviceAccountName:
                        description: >-
                          For a chart, the ServiceAccount that Flux acts as on the workload cluster. It is looked for
                          there, in the namespace that has the name of the Cluster's.
                        type: string
                        maxLength: 253
                        pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      package:
                        description: The Package's refName, such as kapp-controller.carvel.dev. --install-packages must allow it.
                        type: string
                        maxLength: 253
                        pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      allowDowngrade:
                        description: Let kapp-controller install a version that is lower than the last one it tried.
                        type: boolean
                      version:
                        description: A version, such as 0.53.0. A package may have a range, such as ">=0.45.0 <1.0.0".
                        type: string
                        minLength: 1
                        maxLength: 253
          status:
            description: How many Clusters the profile reaches. Sharded controllers write no counts.
            type: object
            default: {}
            properties:
              matchedClusters:
                description: The Clusters that it selects.
                type: integer
              readyClusters:
                description: Those whose AddonConfig is Ready.
                type: integer
              observedGeneration:
                description: The metadata.generation that the counts describe. It is -1 before the first report.
                type: integer
                format: int64
                default: -1
              conditions:
                description: >-
                  Ready, which is True when every Cluster that it selects is up to date.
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
