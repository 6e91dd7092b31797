apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addoncontrollers.addons.internal
  labels:
    # clusterctl finds a provider's kinds by this label. No Cluster owns these objects, so a move leaves them.
    clusterctl.cluster.x-k8s.io: ""
spec:
  group: addons.internal
  scope: Cluster
  names:
    kind: AddonController
    listKind: AddonControllerList
    plural: addoncontrollers
    singular: addoncontroller
    categories: [addons]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Namespace, type: string, jsonPath: .settings.namespace}
    - {name: Watch-Filter, type: string, jsonPath: .settings.watchFilter}
    - {name: Packages, type: string, jsonPath: .settings.installPackages}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          The flags of `addons run` that change what it plans, for the other commands to read. The controller
          writes one for the whole fleet, or one for each shard. Editing it changes no setting.
        type: object
        required: [settings]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          settings:
            description: A field that is absent stands for a flag that was not given.
            type: object
            properties:
              namespace:
                description: The shard's --namespace.
                type: string
              watchFilter:
                description: The shard's --watch-filter.
                type: string
              installPackages:
                description: The packages in --install-packages.
                type: array
                items: {type: string}
              honorSkipTLSVerify:
                description: Whether it has --honor-skip-tls-verify.
                type: boolean
              workloadChecks:
                description: Whether it has --workload-checks.
                type: boolean
              tenancyConfig:
                description: The file of --tenancy-config, as JSON and without its comments.
                type: string
