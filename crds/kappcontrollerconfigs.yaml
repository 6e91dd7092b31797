# The API server's refusal quotes a pattern and nothing else, so each begins with words. They are an
# alternative that nothing can match, since it ends in ^.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kappcontrollerconfigs.run.tanzu.vmware.com
  labels:
    # `clusterctl move` only carries kinds whose CRD has this label.
    clusterctl.cluster.x-k8s.io: ""
spec:
  group: run.tanzu.vmware.com
  scope: Namespaced
  names:
    kind: KappControllerConfig
    listKind: KappControllerConfigList
    plural: kappcontrollerconfigs
    singular: kappcontrollerconfig
    categories: [addons]
    shortNames: [kappconf]
  versions:
  - name: v1alpha3
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Cluster, type: string, jsonPath: .status.clusterName}
    - {name: Secret, type: string, jsonPath: .status.secretRef}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Revision, type: string, jsonPath: .status.revision}
    - {name: Installed, type: string, jsonPath: .status.installedRevision}
    - {name: Version, type: string, jsonPath: .status.version}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          How kapp-controller is set up on one workload cluster. The result is kept in the Secret
          <cluster>-kapp-controller-data-values, beside the Cluster.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string, description: Always run.tanzu.vmware.com/v1alpha3.}
          kind: {type: string, description: Always KappControllerConfig.}
          metadata: {type: object}
          spec:
            description: The settings. An empty spec takes every default.
            type: object
            properties:
              namespace:
                description: Where kapp-controller runs on the workload cluster.
                type: string
                default: tkg-system
              kappController:
                description: Settings that are passed to the kapp-controller package.
                type: object
                default: {}
                properties:
                  createNamespace:
                    description: >-
                      Have the package create spec.namespace. The Tanzu format leaves false out of the
                      values, so the package's own default, true, then applies.
                    type: boolean
                    default: false
                  globalNamespace:
                    description: The namespace whose Packages every other namespace can use.
                    type: string
                    default: tkg-system
                  deployment:
                    description: How the pod runs.
                    type: object
                    default: {}
                    properties:
                      hostNetwork:
                        description: >-
                          Use the node's network, so that the pod can start before a CNI is there. The
                          Cluster must then have a service range, which gives the address of CoreDNS.
                        type: boolean
                        default: true
                      priorityClassName:
                        description: The pod's PriorityClass.
                        type: string
                        default: system-cluster-critical
                      concurrency:
                        description: How many Apps kapp-controller reconciles at once.
                        type: integer
                        default: 4
                      apiPort:
                        description: The port of kapp-controller's aggregated API.
                        type: integer
                        default: 10100
                      metricsBindAddress:
                        description: Where kapp-controller serves metrics. "0" turns them off.
                        type: string
                        default: "0"
                      tolerations:
                        description: >-
                          The pod's tolerations. The Tanzu format adds the control-plane one when it is
                          not in the list.
                        type: array
                        items:
                          type: object
                          additionalProperties: {type: string}
                        default:
                        - {key: CriticalAddonsOnly, operator: Exists}
                        - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
                        - {effect: NoSchedule, key: node-role.kubernetes.io/master}
                        - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
                        - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: "true"}
                  config:
                    description: >-
                      Proxy and trust settings. A field that is not empty overrides spec.sources and the
                      Cluster's annotations.
                    type: object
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
              inheritProfiles:
                description: >-
                  Lay this config over the profiles that select its Cluster, which it otherwise hides. A field
                  that equals its default counts as unset.
                type: boolean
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
                required: [package, version]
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
                description: The package's version in that revision, as kapp-controller resolved it.
                type: string
              observedGeneration:
                description: The metadata.generation that the controller last saw. It is -1 before the first report.
                type: integer
                format: int64
                default: -1
              conditions:
                description: >-
                  Ready; Paused while paused; Installed with spec.install.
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
