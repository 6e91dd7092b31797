# The API server's refusal quotes a pattern and nothing else, so each begins with words. They are an
# alternative that nothing can match, since it ends in ^.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kappcontrollerprofiles.addons.internal
  labels:
    # `clusterctl move` only carries kinds whose CRD has the first label. No Cluster owns a profile,
    # so it needs the second as well.
    clusterctl.cluster.x-k8s.io: ""
    clusterctl.cluster.x-k8s.io/move: ""
spec:
  group: addons.internal
  scope: Cluster
  names:
    kind: KappControllerProfile
    listKind: KappControllerProfileList
    plural: kappcontrollerprofiles
    singular: kappcontrollerprofile
    categories: [addons]
    shortNames: [kappprofile]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Priority, type: integer, jsonPath: .spec.priority}
    - {name: Matched, type: integer, jsonPath: .status.matchedClusters}
    - {name: Ready, type: integer, jsonPath: .status.readyClusters}
    - {name: Own-Config, type: integer, jsonPath: .status.ownConfigClusters}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          kapp-controller settings for every selected Cluster that has no KappControllerConfig of its own.
          The result is kept in the config <cluster>-kapp-controller-profile.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string, description: Always addons.internal/v1alpha1.}
          kind: {type: string, description: Always KappControllerProfile.}
          metadata: {type: object}
          spec:
            description: Which Clusters get which settings.
            type: object
            required: [clusterSelector]
            properties:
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
              # The spec of a KappControllerConfig without its defaults, which would hide what a profile
              # chose. A test keeps the two schemas in step.
              template:
                description: >-
                  The fields of a KappControllerConfig's spec that this profile sets. Maps are layered key by
                  key, lists are replaced whole, and the config's defaults apply last.
                type: object
                # A blank is kept, so that the controller can refuse it.
                nullable: true
                properties:
                  namespace:
                    description: Where kapp-controller runs on the workload cluster.
                    type: string
                  kappController:
                    description: Settings that are passed to the kapp-controller package.
                    type: object
                    nullable: true
                    properties:
                      createNamespace:
                        description: >-
                          Have the package create spec.namespace. The Tanzu format leaves false out of the
                          values, so the package's own default, true, then applies.
                        type: boolean
                      globalNamespace:
                        description: The namespace whose Packages every other namespace can use.
                        type: string
                      deployment:
                        description: How the pod runs.
                        type: object
                        properties:
                          hostNetwork:
                            description: >-
                              Use the node's network, so that the pod can start before a CNI is there. The
                              Cluster must then have a service range, which gives the address of CoreDNS.
                            type: boolean
                          priorityClassName:
                            description: The pod's PriorityClass.
                            type: string
                          concurrency:
                            description: How many Apps kapp-controller reconciles at once.
                            type: integer
                          apiPort:
                            description: The port of kapp-controller's aggregated API.
                            type: integer
                          metricsBindAddress:
                            description: Where kapp-controller serves metrics. "0" turns them off.
                            type: string
                          tolerations:
                            description: >-
                              The pod's tolerations. The Tanzu format adds the control-plane one when it is
                              not in the list.
                            type: array
                            items:
                              type: object
                              additionalProperties: {type: string}
                      config:
                        description: >-
                          Proxy and trust settings. A field that is not empty overrides spec.sources and the
                          Cluster's annotations.
                        type: object
                        nullable: true
                        properties:
                          caCerts:
                            description: PEM certificates to trust beside the system's.
                            type: string
                          httpProxy:
                            description: The proxy for HTTP requests, as a URL or host:port.
                            type: string
                          httpsProxy:
                            description: The proxy for HTTPS requests, as a URL or host:port.
                            type: string
                          noProxy:
                            description: Hosts, domains and ranges to reach directly, separated by commas.
                            type: string
                          dangerousSkipTLSVerify:
                            description: >-
                              Hosts whose certificates are not checked, separated by commas. The Tanzu format
                              drops this unless the Cluster's annotation tkg.tanzu.vmware.com/skip-tls-verify
                              is set or the controller runs with --honor-skip-tls-verify.
                            type: string
                  deletionPolicy:
                    description: >-
                      What deleting this config does to its Secret. Retain, which is assumed when this is
                      absent, leaves it. Delete removes it, except during clusterctl move or when another
                      config takes over.
                    type: string
                    enum: [Retain, Delete]
                  format:
                    description: >-
                      The shape of the values. Tanzu, which is assumed when this is absent, suits Tanzu's
                      package. Carvel suits Carvel's own, v0.45 or later.
                    type: string
                    enum: [Tanzu, Carvel]
                  nodeSelector:
                    description: >-
                      Node labels to use in place of the control-plane selector. An empty map lets the pod run
                      on any node, as hosted control planes need.
                    type: object
                    maxProperties: 64
                    x-kubernetes-validations:
                    - rule: >-
                        self.all(key, key.matches('^([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      message: has a key that is not a valid label key, such as kubernetes.io/os
                    additionalProperties:
                      type: string
                      maxLength: 63
                      pattern: 'one label value such as prod, of letters, digits and inner -, _ or . ^|^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'
                  sources:
                    description: Other places to read proxy and trust settings from, all in the Cluster's namespace.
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
                        description: Proxy settings that are kept out of the config, because they hold a password.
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
                      Also keep a PackageInstall that has the management cluster's kapp-controller install the
                      package on the workload cluster. The controller's --install-packages must allow it.
                    type: object
                    properties:
                      package:
                        description: The Package's refName, such as kapp-controller.carvel.dev.
                        type: string
                        maxLength: 253
                        pattern: 'a name such as my-name.example, of lower-case letters, digits and inner - or . ^|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      allowDowngrade:
                        description: Let kapp-controller install a version that is lower than the last one it tried.
                        type: boolean
                      version:
                        description: A version or a range of versions, such as 0.53.0 or ">=0.45.0 <1.0.0".
                        type: string
                        minLength: 1
                        maxLength: 253
          status:
            description: How many Clusters the profile reaches. Sharded controllers write no counts.
            type: object
            default: {}
            properties:
              matchedClusters:
                description: The Clusters that it selects, less those that Tanzu manages.
                type: integer
              readyClusters:
                description: Those whose generated config is up to date and Ready.
                type: integer
              ownConfigClusters:
                description: Those that are left to a config of their own.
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
