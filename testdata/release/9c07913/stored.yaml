# What a real API server held once the release's `run` had settled. Owners come before what they own.
kind: Namespace
apiVersion: v1
metadata:
  name: fleet
  uid: 2a2fe010-21fd-4044-a415-2c7a7acd6b3f
  resourceVersion: '244'
  creationTimestamp: '2026-12-25T20:21:31Z'
  labels: {kubernetes.io/metadata.name: fleet}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:31Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
kind: Namespace
apiVersion: v1
metadata:
  name: org
  uid: eace6e1d-6485-42bf-ad65-aca04ba01401
  resourceVersion: '245'
  creationTimestamp: '2026-12-25T20:21:31Z'
  labels: {accurate.cybozu.com/type: root, kubernetes.io/metadata.name: org, team: pay}
  annotations: {contact: pay@example.com}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:31Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:contact: {}
        f:labels:
          .: {}
          f:accurate.cybozu.com/type: {}
          f:kubernetes.io/metadata.name: {}
          f:team: {}
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
kind: Namespace
apiVersion: v1
metadata:
  name: org-dev
  uid: 1486f8f2-38cf-4811-bed8-12920269e273
  resourceVersion: '280'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {accurate.cybozu.com/parent: org, app.kubernetes.io/created-by: accurate, kubernetes.io/metadata.name: org-dev, stage: dev, team: pay}
  annotations: {contact: pay@example.com, purpose: testing}
  managedFields:
  - manager: accurate-controller
    operation: Apply
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:contact: {}
          f:purpose: {}
        f:labels:
          f:accurate.cybozu.com/parent: {}
          f:app.kubernetes.io/created-by: {}
          f:stage: {}
          f:team: {}
  - manager: accurate-controller
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:accurate.cybozu.com/parent: {}
          f:app.kubernetes.io/created-by: {}
          f:kubernetes.io/metadata.name: {}
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: accurate.cybozu.com/v2
kind: SubNamespace
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  finalizers: [accurate.cybozu.com/finalizer]
  generation: 1
  managedFields:
  - apiVersion: accurate.cybozu.com/v2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:annotations:
          .: {}
          f:purpose: {}
        f:labels:
          .: {}
          f:stage: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: accurate.cybozu.com/v2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"accurate.cybozu.com/finalizer": {}
    manager: accurate-controller
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: accurate.cybozu.com/v2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:observedGeneration: {}
    manager: accurate-controller
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: org-dev
  namespace: org
  resourceVersion: '279'
  uid: cc6225e4-d969-483b-827a-e63e6839e4af
spec:
  annotations: {purpose: testing}
  labels: {stage: dev}
status: {observedGeneration: 1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: carvel
  namespace: fleet
  resourceVersion: '261'
  uid: 70069f8e-8580-44fd-b2e7-f53eed5822d7
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: deleting
  namespace: fleet
  resourceVersion: '253'
  uid: eb4f658b-c80c-4c79-b21d-05a907734cdf
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations: {tkg.tanzu.vmware.com/tkg-http-proxy: 'http://later.example:3128'}
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 2
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:tkg.tanzu.vmware.com/tkg-http-proxy: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
        f:paused: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:34Z'
  name: paused
  namespace: fleet
  resourceVersion: '299'
  uid: d9697d5c-63ce-4187-9648-c84acd819740
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
  paused: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: plain
  namespace: fleet
  resourceVersion: '251'
  uid: 66505b96-0081-4295-b1c8-b0a3e649b652
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  labels: {site: dc1}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:site: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: profiled
  namespace: fleet
  resourceVersion: '265'
  uid: 6031d404-288b-476a-a9f0-b9700cc0cb93
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: references
  namespace: fleet
  resourceVersion: '255'
  uid: ba4451c1-236d-401e-a877-9ab59a27ecee
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations: {tkg.tanzu.vmware.com/tkg-http-proxy: 'http://proxy.example:3128', tkg.tanzu.vmware.com/tkg-proxy-ca-cert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuakNDQVVPZ0F3SUJBZ0lVSkxQcUkxcy94MkhMKzZSQTJKdERvNnovY1prd0NnWUlLb1pJemowRUF3SXcKR3pFWk1CY0dBMVVFQXd3UVJYaGhiWEJzWlNCU1pXZHBjM1J5ZVRBZ0Z3MHlOakV5TWpReU1ESXhNalJhR0E4eQpNVEkyTURFd01UQXdNREF3TUZvd0d6RVpNQmNHQTFVRUF3d1FSWGhoYlhCc1pTQlNaV2RwYzNSeWVUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRUM1NWExY09JS1pRanpWYTIxNUpPOXN1NGwrcE5zUUtzdmcKMWlKWlhBK0t3K0RjNUlzL1pXQmNZV1VmM3pZMjNaWjlDWkhCdHRUWkRaeGQ0U2RuKzRHall6QmhNQjBHQTFVZApEZ1FXQkJTQ0xmR3VVYWcvRWVSLzNCSXhSY1EzYlNqVkZqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01BNEdBMVVkCkR3RUIvd1FFQXdJQmhqQWZCZ05WSFNNRUdEQVdnQlNDTGZHdVVhZy9FZVIvM0JJeFJjUTNiU2pWRmpBS0JnZ3EKaGtqT1BRUURBZ05KQURCR0FpRUF0alFxWFB4V2svczNLRDdLMVNGR3NwRVJvZ2FhemlJZmFiVERFRW53S3R3QwpJUUNPTlZrSzJPaStxY3JBSzRwTGlwKzFqNXVsNHZIM0lWR3BUejJjUnFrNXhRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  labels: {run.tanzu.vmware.com/tkr: v1.26.5}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:tkg.tanzu.vmware.com/tkg-http-proxy: {}
          f:tkg.tanzu.vmware.com/tkg-proxy-ca-cert: {}
        f:labels:
          .: {}
          f:run.tanzu.vmware.com/tkr: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  name: tanzu
  namespace: fleet
  resourceVersion: '259'
  uid: 713d7404-1a7d-455d-a6e8-6753cae96750
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T20:21:34Z'
  generation: 1
  labels: {site: dc1}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:site: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:34Z'
  name: layered
  namespace: org-dev
  resourceVersion: '297'
  uid: d794531f-da26-4720-a1bd-7f9c497f39f1
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
---
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterSelector: {}
        f:priority: {}
        f:template:
          .: {}
          f:kappController:
            .: {}
            f:config:
              .: {}
              f:httpProxy: {}
            f:deployment:
              .: {}
              f:concurrency: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:matchedClusters: {}
        f:observedGeneration: {}
        f:ownConfigClusters: {}
        f:readyClusters: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:35Z'
  name: site
  resourceVersion: '305'
  uid: 6e776e0e-07d0-4fd4-a046-f8dc89efbe66
spec:
  clusterSelector:
    matchLabels: {site: dc1}
  priority: 0
  template:
    kappController:
      config: {httpProxy: 'http://dc1.example:3128'}
      deployment: {concurrency: 2}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The profile gives a valid config to the Clusters it selects., observedGeneration: 1, reason: Applied, status: 'True', type: Ready}
  matchedClusters: 2
  observedGeneration: 1
  ownConfigClusters: 0
  readyClusters: 2
---
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterSelector: {}
        f:namespaceSelector: {}
        f:priority: {}
        f:template:
          .: {}
          f:kappController:
            .: {}
            f:deployment:
              .: {}
              f:concurrency: {}
          f:sources:
            .: {}
            f:caCerts: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:matchedClusters: {}
        f:observedGeneration: {}
        f:ownConfigClusters: {}
        f:readyClusters: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:35Z'
  name: team
  resourceVersion: '306'
  uid: 4a793fee-d4c1-4fa3-9109-43aa1540efec
spec:
  clusterSelector:
    matchLabels: {site: dc1}
  namespaceSelector:
    matchLabels: {team: pay}
  priority: 10
  template:
    kappController:
      deployment: {concurrency: 6}
    sources:
      caCerts:
      - secretKeyRef: {key: ca.crt, name: corp-ca}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The profile gives a valid config to the Clusters it selects., observedGeneration: 1, reason: Applied, status: 'True', type: Ready}
  matchedClusters: 1
  observedGeneration: 1
  ownConfigClusters: 0
  readyClusters: 1
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:format: {}
        f:install:
          .: {}
          f:package: {}
          f:version: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"70069f8e-8580-44fd-b2e7-f53eed5822d7"}: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Installed"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:35Z'
  name: carvel-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: carvel, uid: 70069f8e-8580-44fd-b2e7-f53eed5822d7}
  resourceVersion: '303'
  uid: ff7b2f5b-5b4e-4741-8969-95e6cf08b16e
spec:
  format: Carvel
  install: {package: kapp-controller.carvel.dev, version: 0.53.0}
  kappController:
    createNamespace: true
    deployment:
      apiPort: 10100
      concurrency: 4
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: kapp-controller
status:
  clusterName: carvel
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-25T20:21:35Z', message: PackageInstall fleet/carvel-kapp-controller-addon has reconciled, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  observedGeneration: 1
  secretRef: carvel-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  finalizers: [addons.internal/delete-secret]
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:deletionPolicy: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"addons.internal/delete-secret": {}
        f:ownerReferences:
          .: {}
          k:{"uid":"eb4f658b-c80c-4c79-b21d-05a907734cdf"}: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: deleting-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: deleting, uid: eb4f658b-c80c-4c79-b21d-05a907734cdf}
  resourceVersion: '288'
  uid: f4c8f923-6653-4cd3-91e6-b4d606d807b9
spec:
  deletionPolicy: Delete
  kappController:
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 8
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
status:
  clusterName: deleting
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: deleting-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"d9697d5c-63ce-4187-9648-c84acd819740"}: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Paused"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: paused-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: paused, uid: d9697d5c-63ce-4187-9648-c84acd819740}
  resourceVersion: '301'
  uid: cb8bff79-6cf7-4983-b53a-295e98e86589
spec:
  kappController:
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 4
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
status:
  clusterName: paused
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: Cluster fleet/paused has spec.paused, observedGeneration: 1, reason: Paused, status: 'True', type: Paused}
  observedGeneration: 1
  secretRef: paused-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"66505b96-0081-4295-b1c8-b0a3e649b652"}: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: plain-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: plain, uid: 66505b96-0081-4295-b1c8-b0a3e649b652}
  resourceVersion: '287'
  uid: fc9eb0fc-0542-4a16-8156-41af5b62091b
spec:
  kappController:
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 4
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
status:
  clusterName: plain
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: plain-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:34Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: profiled}
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"6031d404-288b-476a-a9f0-b9700cc0cb93"}: {}
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:config:
            .: {}
            f:httpProxy: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: profiled-kapp-controller-profile
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: profiled, uid: 6031d404-288b-476a-a9f0-b9700cc0cb93}
  resourceVersion: '285'
  uid: 10a2ad0d-5a4f-46c8-85af-27ce2ba8b59c
spec:
  kappController:
    config: {httpProxy: 'http://dc1.example:3128'}
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 2
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
status:
  clusterName: profiled
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: profiled-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
        f:sources:
          .: {}
          f:caCerts: {}
          f:proxy:
            .: {}
            f:secretRef:
              .: {}
              f:name: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"ba4451c1-236d-401e-a877-9ab59a27ecee"}: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: references-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: references, uid: ba4451c1-236d-401e-a877-9ab59a27ecee}
  resourceVersion: '296'
  uid: 90108155-606a-4a49-8853-35545a3f8edc
spec:
  kappController:
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 4
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
  sources:
    caCerts:
    - secretKeyRef: {key: ca.crt, name: corp-ca}
    proxy:
      secretRef: {name: corp-proxy}
status:
  clusterName: references
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: references-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:32Z'
  generation: 1
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"713d7404-1a7d-455d-a6e8-6753cae96750"}: {}
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
    manager: sandbox
    operation: Update
    time: '2026-12-25T20:21:32Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:34Z'
  name: tanzu-kapp-controller-package
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: tanzu, uid: 713d7404-1a7d-455d-a6e8-6753cae96750}
  resourceVersion: '276'
  uid: 0eb9c1bb-51b4-4d1d-989f-c3078cfa69b0
spec:
  kappController:
    createNamespace: false
    deployment:
      apiPort: 10200
      concurrency: 4
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: kapp-system
status:
  clusterName: tanzu
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: tanzu-kapp-controller-data-values
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  creationTimestamp: '2026-12-25T20:21:34Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: layered}
  managedFields:
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d794531f-da26-4720-a1bd-7f9c497f39f1"}: {}
      f:spec:
        .: {}
        f:kappController:
          .: {}
          f:config:
            .: {}
            f:httpProxy: {}
          f:createNamespace: {}
          f:deployment:
            .: {}
            f:apiPort: {}
            f:concurrency: {}
            f:hostNetwork: {}
            f:metricsBindAddress: {}
            f:priorityClassName: {}
            f:tolerations: {}
          f:globalNamespace: {}
        f:namespace: {}
        f:sources:
          .: {}
          f:caCerts: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: run.tanzu.vmware.com/v1alpha3
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterName: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:secretRef: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:35Z'
  name: layered-kapp-controller-profile
  namespace: org-dev
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: layered, uid: d794531f-da26-4720-a1bd-7f9c497f39f1}
  resourceVersion: '304'
  uid: 351c5082-6c49-424c-8a75-665cc2f48616
spec:
  kappController:
    config: {httpProxy: 'http://dc1.example:3128'}
    createNamespace: false
    deployment:
      apiPort: 10100
      concurrency: 6
      hostNetwork: true
      metricsBindAddress: '0'
      priorityClassName: system-cluster-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
      - {effect: NoSchedule, key: node-role.kubernetes.io/master}
      - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
      - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
    globalNamespace: tkg-system
  namespace: tkg-system
  sources:
    caCerts:
    - secretKeyRef: {key: ca.crt, name: corp-ca}
status:
  clusterName: layered
  conditions:
  - {lastTransitionTime: '2026-12-25T20:21:34Z', message: The Secret holds the current values., observedGeneration: 1, reason: Rendered, status: 'True', type: Ready}
  observedGeneration: 1
  secretRef: layered-kapp-controller-data-values
---
apiVersion: v1
kind: Secret
metadata:
  name: carvel-kapp-controller-data-values
  namespace: fleet
  uid: 2cc070b6-964a-433d-b619-e4c4097b4c1e
  resourceVersion: '286'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: carvel, uid: 70069f8e-8580-44fd-b2e7-f53eed5822d7}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"70069f8e-8580-44fd-b2e7-f53eed5822d7"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiBrYXBwLWNvbnRyb2xsZXIKY3JlYXRlTmFtZXNwYWNlOiB0cnVlCnBhY2thZ2luZ0dsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQphcGlQb3J0OiAxMDEwMApjb3JlRE5TSVA6IDEwMC42NC4wLjEwCmhvc3ROZXR3b3JrOiB0cnVlCnByaW9yaXR5Q2xhc3NOYW1lOiBzeXN0ZW0tY2x1c3Rlci1jcml0aWNhbApjb25jdXJyZW5jeTogNAptZXRyaWNzQmluZEFkZHJlc3M6ICIwIgpub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: carvel-kapp-controller-overlay
  namespace: fleet
  uid: d7795843-6457-4a0a-a34e-f22df68a82ca
  resourceVersion: '289'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: carvel, uid: 70069f8e-8580-44fd-b2e7-f53eed5822d7}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:tolerations.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"70069f8e-8580-44fd-b2e7-f53eed5822d7"}: {}
      f:type: {}
data: {tolerations.yaml: I0AgbG9hZCgiQHl0dDpvdmVybGF5IiwgIm92ZXJsYXkiKQoKI0BvdmVybGF5L21hdGNoIGJ5PW92ZXJsYXkuc3Vic2V0KHsia2luZCI6ICJEZXBsb3ltZW50IiwgIm1ldGFkYXRhIjogeyJuYW1lIjogImthcHAtY29udHJvbGxlciJ9fSkKLS0tCnNwZWM6CiAgdGVtcGxhdGU6CiAgICBzcGVjOgogICAgICAjQG92ZXJsYXkvbWF0Y2ggbWlzc2luZ19vaz1UcnVlCiAgICAgICNAb3ZlcmxheS9yZXBsYWNlIG9yX2FkZD1UcnVlCiAgICAgIHRvbGVyYXRpb25zOgogICAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgICAgb3BlcmF0b3I6IEV4aXN0cwogICAgICAtIGVmZmVjdDogTm9TY2hlZHVsZQogICAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgICAtIGVmZmVjdDogTm9TY2hlZHVsZQogICAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vbWFzdGVyCiAgICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgICAga2V5OiBub2RlLmt1YmVybmV0ZXMuaW8vbm90LXJlYWR5CiAgICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgICAgdmFsdWU6ICJ0cnVlIgo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: corp-ca
  namespace: fleet
  uid: 0e1e6c90-ffc9-43fa-bda3-5d6527217171
  resourceVersion: '249'
  creationTimestamp: '2026-12-25T20:21:32Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:32Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:ca.crt: {}
      f:type: {}
data: {ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuakNDQVVPZ0F3SUJBZ0lVSkxQcUkxcy94MkhMKzZSQTJKdERvNnovY1prd0NnWUlLb1pJemowRUF3SXcKR3pFWk1CY0dBMVVFQXd3UVJYaGhiWEJzWlNCU1pXZHBjM1J5ZVRBZ0Z3MHlOakV5TWpReU1ESXhNalJhR0E4eQpNVEkyTURFd01UQXdNREF3TUZvd0d6RVpNQmNHQTFVRUF3d1FSWGhoYlhCc1pTQlNaV2RwYzNSeWVUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRUM1NWExY09JS1pRanpWYTIxNUpPOXN1NGwrcE5zUUtzdmcKMWlKWlhBK0t3K0RjNUlzL1pXQmNZV1VmM3pZMjNaWjlDWkhCdHRUWkRaeGQ0U2RuKzRHall6QmhNQjBHQTFVZApEZ1FXQkJTQ0xmR3VVYWcvRWVSLzNCSXhSY1EzYlNqVkZqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01BNEdBMVVkCkR3RUIvd1FFQXdJQmhqQWZCZ05WSFNNRUdEQVdnQlNDTGZHdVVhZy9FZVIvM0JJeFJjUTNiU2pWRmpBS0JnZ3EKaGtqT1BRUURBZ05KQURCR0FpRUF0alFxWFB4V2svczNLRDdLMVNGR3NwRVJvZ2FhemlJZmFiVERFRW53S3R3QwpJUUNPTlZrSzJPaStxY3JBSzRwTGlwKzFqNXVsNHZIM0lWR3BUejJjUnFrNXhRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: corp-proxy
  namespace: fleet
  uid: a9f43c73-a497-458f-9833-ffd270a8634b
  resourceVersion: '250'
  creationTimestamp: '2026-12-25T20:21:32Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:32Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:httpProxy: {}
        f:httpsProxy: {}
        f:noProxy: {}
      f:type: {}
data: {httpProxy: aHR0cDovL3Byb3h5LmV4YW1wbGU6MzEyOA==, httpsProxy: aHR0cDovL3VzZXI6ZXhhbXBsZS1wYXNzd29yZEBwcm94eS5leGFtcGxlOjMxMjg=, noProxy: LnN2YywxMC4wLjAuMC84}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: deleting-kapp-controller-data-values
  namespace: fleet
  uid: 0ce04648-9c29-4563-b8ec-fcb10c6dea6a
  resourceVersion: '284'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: deleting, uid: eb4f658b-c80c-4c79-b21d-05a907734cdf}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"eb4f658b-c80c-4c79-b21d-05a907734cdf"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogOAogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgpub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: paused-kapp-controller-data-values
  namespace: fleet
  uid: 86a7c9d8-ff3a-464e-ab3a-4d4ee1404649
  resourceVersion: '283'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: paused, uid: d9697d5c-63ce-4187-9648-c84acd819740}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9697d5c-63ce-4187-9648-c84acd819740"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogNAogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgpub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: plain-kapp-controller-data-values
  namespace: fleet
  uid: bdfb6ab0-7a02-41bb-971f-8b97cea75f91
  resourceVersion: '282'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: plain, uid: 66505b96-0081-4295-b1c8-b0a3e649b652}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"66505b96-0081-4295-b1c8-b0a3e649b652"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogNAogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgpub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: profiled-kapp-controller-data-values
  namespace: fleet
  uid: 1920386a-64cb-4240-8253-2659a117b829
  resourceVersion: '278'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: profiled, uid: 6031d404-288b-476a-a9f0-b9700cc0cb93}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"6031d404-288b-476a-a9f0-b9700cc0cb93"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogMgogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgogIGNvbmZpZzoKICAgIGh0dHBQcm94eTogaHR0cDovL2RjMS5leGFtcGxlOjMxMjgKbm9kZVNlbGVjdG9yOgogIG5vZGUtcm9sZS5rdWJlcm5ldGVzLmlvL2NvbnRyb2wtcGxhbmU6ICIiCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: references-kapp-controller-data-values
  namespace: fleet
  uid: a7160e7d-a007-4a3a-86c0-68d3f84c69b4
  resourceVersion: '295'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: references, uid: ba4451c1-236d-401e-a877-9ab59a27ecee}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"ba4451c1-236d-401e-a877-9ab59a27ecee"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogNAogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgogIGNvbmZpZzoKICAgIGNhQ2VydHM6IHwKICAgICAgLS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCiAgICAgIE1JSUJuakNDQVVPZ0F3SUJBZ0lVSkxQcUkxcy94MkhMKzZSQTJKdERvNnovY1prd0NnWUlLb1pJemowRUF3SXcKICAgICAgR3pFWk1CY0dBMVVFQXd3UVJYaGhiWEJzWlNCU1pXZHBjM1J5ZVRBZ0Z3MHlOakV5TWpReU1ESXhNalJhR0E4eQogICAgICBNVEkyTURFd01UQXdNREF3TUZvd0d6RVpNQmNHQTFVRUF3d1FSWGhoYlhCc1pTQlNaV2RwYzNSeWVUQlpNQk1HCiAgICAgIEJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRUM1NWExY09JS1pRanpWYTIxNUpPOXN1NGwrcE5zUUtzdmcKICAgICAgMWlKWlhBK0t3K0RjNUlzL1pXQmNZV1VmM3pZMjNaWjlDWkhCdHRUWkRaeGQ0U2RuKzRHall6QmhNQjBHQTFVZAogICAgICBEZ1FXQkJTQ0xmR3VVYWcvRWVSLzNCSXhSY1EzYlNqVkZqQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01BNEdBMVVkCiAgICAgIER3RUIvd1FFQXdJQmhqQWZCZ05WSFNNRUdEQVdnQlNDTGZHdVVhZy9FZVIvM0JJeFJjUTNiU2pWRmpBS0JnZ3EKICAgICAgaGtqT1BRUURBZ05KQURCR0FpRUF0alFxWFB4V2svczNLRDdLMVNGR3NwRVJvZ2FhemlJZmFiVERFRW53S3R3QwogICAgICBJUUNPTlZrSzJPaStxY3JBSzRwTGlwKzFqNXVsNHZIM0lWR3BUejJjUnFrNXhRPT0KICAgICAgLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQogICAgaHR0cFByb3h5OiBodHRwOi8vcHJveHkuZXhhbXBsZTozMTI4CiAgICBodHRwc1Byb3h5OiBodHRwOi8vdXNlcjpleGFtcGxlLXBhc3N3b3JkQHByb3h5LmV4YW1wbGU6MzEyOAogICAgbm9Qcm94eTogLnN2YywxMC4wLjAuMC84Cm5vZGVTZWxlY3RvcjoKICBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9jb250cm9sLXBsYW5lOiAiIgo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: tanzu-kapp-controller-data-values
  namespace: fleet
  uid: 2299c23f-8e16-4865-83c3-40c941931a81
  resourceVersion: '267'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller, tkg.tanzu.vmware.com/cluster-name: tanzu}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: tanzu, uid: 713d7404-1a7d-455d-a6e8-6753cae96750}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
          f:tkg.tanzu.vmware.com/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"713d7404-1a7d-455d-a6e8-6753cae96750"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiBrYXBwLXN5c3RlbQprYXBwQ29udHJvbGxlcjoKICBnbG9iYWxOYW1lc3BhY2U6IHRrZy1zeXN0ZW0KICBkZXBsb3ltZW50OgogICAgY29yZUROU0lQOiAxMDAuNjQuMC4xMAogICAgaG9zdE5ldHdvcms6IHRydWUKICAgIHByaW9yaXR5Q2xhc3NOYW1lOiBzeXN0ZW0tY2x1c3Rlci1jcml0aWNhbAogICAgY29uY3VycmVuY3k6IDQKICAgIHRvbGVyYXRpb25zOgogICAgLSBrZXk6IENyaXRpY2FsQWRkb25zT25seQogICAgICBvcGVyYXRvcjogRXhpc3RzCiAgICAtIGVmZmVjdDogTm9TY2hlZHVsZQogICAgICBrZXk6IG5vZGUtcm9sZS5rdWJlcm5ldGVzLmlvL2NvbnRyb2wtcGxhbmUKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vbWFzdGVyCiAgICAtIGVmZmVjdDogTm9TY2hlZHVsZQogICAgICBrZXk6IG5vZGUua3ViZXJuZXRlcy5pby9ub3QtcmVhZHkKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5jbG91ZHByb3ZpZGVyLmt1YmVybmV0ZXMuaW8vdW5pbml0aWFsaXplZAogICAgICB2YWx1ZTogInRydWUiCiAgICBhcGlQb3J0OiAxMDIwMAogICAgbWV0cmljc0JpbmRBZGRyZXNzOiAiMCIKICBjb25maWc6CiAgICBjYUNlcnRzOiB8CiAgICAgIC0tLS0tQkVHSU4gQ0VSVElGSUNBVEUtLS0tLQogICAgICBNSUlCbmpDQ0FVT2dBd0lCQWdJVUpMUHFJMXMveDJITCs2UkEySnREbzZ6L2Naa3dDZ1lJS29aSXpqMEVBd0l3CiAgICAgIEd6RVpNQmNHQTFVRUF3d1FSWGhoYlhCc1pTQlNaV2RwYzNSeWVUQWdGdzB5TmpFeU1qUXlNREl4TWpSYUdBOHkKICAgICAgTVRJMk1ERXdNVEF3TURBd01Gb3dHekVaTUJjR0ExVUVBd3dRUlhoaGJYQnNaU0JTWldkcGMzUnllVEJaTUJNRwogICAgICBCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkVDNTVhMWNPSUtaUWp6VmEyMTVKTzlzdTRsK3BOc1FLc3ZnCiAgICAgIDFpSlpYQStLdytEYzVJcy9aV0JjWVdVZjN6WTIzWlo5Q1pIQnR0VFpEWnhkNFNkbis0R2pZekJoTUIwR0ExVWQKICAgICAgRGdRV0JCU0NMZkd1VWFnL0VlUi8zQkl4UmNRM2JTalZGakFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQTRHQTFVZAogICAgICBEd0VCL3dRRUF3SUJoakFmQmdOVkhTTUVHREFXZ0JTQ0xmR3VVYWcvRWVSLzNCSXhSY1EzYlNqVkZqQUtCZ2dxCiAgICAgIGhrak9QUVFEQWdOSkFEQkdBaUVBdGpRcVhQeFdrL3MzS0Q3SzFTRkdzcEVSb2dhYXppSWZhYlRERUVud0t0d0MKICAgICAgSVFDT05Wa0syT2krcWNyQUs0cExpcCsxajV1bDR2SDNJVkdwVHoyY1JxazV4UT09CiAgICAgIC0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0KICAgIGh0dHBQcm94eTogaHR0cDovL3Byb3h5LmV4YW1wbGU6MzEyOApub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: corp-ca
  namespace: org-dev
  uid: 15693d4a-aacf-4532-92af-f49c0b5daa6b
  resourceVersion: '281'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {app.kubernetes.io/created-by: accurate}
  annotations: {accurate.cybozu.com/from: org, accurate.cybozu.com/propagate: update}
  managedFields:
  - manager: accurate-controller
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:ca.crt: {}
      f:metadata:
        f:annotations:
          .: {}
          f:accurate.cybozu.com/from: {}
          f:accurate.cybozu.com/propagate: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/created-by: {}
      f:type: {}
data: {ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVR1Z0F3SUJBZ0lVQlJOSVpQQXVOanBGYTRJMG5JcVNldjY1ZTc4d0NnWUlLb1pJemowRUF3SXcKRnpFVk1CTUdBMVVFQXd3TVJYaGhiWEJzWlNCU2IyOTBNQ0FYRFRJMk1USXlOREl3TWpFeU5Gb1lEekl4TWpZdwpNVEF4TURBd01EQXdXakFYTVJVd0V3WURWUVFEREF4RmVHRnRjR3hsSUZKdmIzUXdXVEFUQmdjcWhrak9QUUlCCkJnZ3Foa2pPUFFNQkJ3TkNBQVRscm1paFhYeE5kbGxsVWFtZER0VUw2L3B6VW5zcDZIcitWUkhKczhkeFJmcGoKR21QRGt5L1hwWXE5ZkhuUDRFS1NkWUJIRStBa2gzOHVjRUFuZmswWG8yTXdZVEFkQmdOVkhRNEVGZ1FVWW9jTgpJa0VDY1Zod1lkSStSc01DT2toSG5Uc3dEd1lEVlIwVEFRSC9CQVV3QXdFQi96QU9CZ05WSFE4QkFmOEVCQU1DCkFZWXdId1lEVlIwakJCZ3dGb0FVWW9jTklrRUNjVmh3WWRJK1JzTUNPa2hIblRzd0NnWUlLb1pJemowRUF3SUQKU0FBd1JRSWdVUEtKcXFJQ1d4M0ZCeWNmOXZ3cldrRlRzUzB3K0ZGWGhDOVV4aWpaVDZ3Q0lRQzNOMksrejdmNQp6M2ptNkYySENlY0t2QmFQaHZuQTVHMnZ3U2ZMUWoycmhnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: layered-kapp-controller-data-values
  namespace: org-dev
  uid: add65036-ffd3-4263-b053-ea6fa0cadd5f
  resourceVersion: '300'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {addons.internal/addon: kapp-controller}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: layered, uid: d794531f-da26-4720-a1bd-7f9c497f39f1}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d794531f-da26-4720-a1bd-7f9c497f39f1"}: {}
      f:type: {}
data: {values.yaml: bmFtZXNwYWNlOiB0a2ctc3lzdGVtCmthcHBDb250cm9sbGVyOgogIGdsb2JhbE5hbWVzcGFjZTogdGtnLXN5c3RlbQogIGRlcGxveW1lbnQ6CiAgICBjb3JlRE5TSVA6IDEwMC42NC4wLjEwCiAgICBob3N0TmV0d29yazogdHJ1ZQogICAgcHJpb3JpdHlDbGFzc05hbWU6IHN5c3RlbS1jbHVzdGVyLWNyaXRpY2FsCiAgICBjb25jdXJyZW5jeTogNgogICAgdG9sZXJhdGlvbnM6CiAgICAtIGtleTogQ3JpdGljYWxBZGRvbnNPbmx5CiAgICAgIG9wZXJhdG9yOiBFeGlzdHMKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLXJvbGUua3ViZXJuZXRlcy5pby9tYXN0ZXIKICAgIC0gZWZmZWN0OiBOb1NjaGVkdWxlCiAgICAgIGtleTogbm9kZS5rdWJlcm5ldGVzLmlvL25vdC1yZWFkeQogICAgLSBlZmZlY3Q6IE5vU2NoZWR1bGUKICAgICAga2V5OiBub2RlLmNsb3VkcHJvdmlkZXIua3ViZXJuZXRlcy5pby91bmluaXRpYWxpemVkCiAgICAgIHZhbHVlOiAidHJ1ZSIKICAgIGFwaVBvcnQ6IDEwMTAwCiAgICBtZXRyaWNzQmluZEFkZHJlc3M6ICIwIgogIGNvbmZpZzoKICAgIGNhQ2VydHM6IHwKICAgICAgLS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCiAgICAgIE1JSUJsVENDQVR1Z0F3SUJBZ0lVQlJOSVpQQXVOanBGYTRJMG5JcVNldjY1ZTc4d0NnWUlLb1pJemowRUF3SXcKICAgICAgRnpFVk1CTUdBMVVFQXd3TVJYaGhiWEJzWlNCU2IyOTBNQ0FYRFRJMk1USXlOREl3TWpFeU5Gb1lEekl4TWpZdwogICAgICBNVEF4TURBd01EQXdXakFYTVJVd0V3WURWUVFEREF4RmVHRnRjR3hsSUZKdmIzUXdXVEFUQmdjcWhrak9QUUlCCiAgICAgIEJnZ3Foa2pPUFFNQkJ3TkNBQVRscm1paFhYeE5kbGxsVWFtZER0VUw2L3B6VW5zcDZIcitWUkhKczhkeFJmcGoKICAgICAgR21QRGt5L1hwWXE5ZkhuUDRFS1NkWUJIRStBa2gzOHVjRUFuZmswWG8yTXdZVEFkQmdOVkhRNEVGZ1FVWW9jTgogICAgICBJa0VDY1Zod1lkSStSc01DT2toSG5Uc3dEd1lEVlIwVEFRSC9CQVV3QXdFQi96QU9CZ05WSFE4QkFmOEVCQU1DCiAgICAgIEFZWXdId1lEVlIwakJCZ3dGb0FVWW9jTklrRUNjVmh3WWRJK1JzTUNPa2hIblRzd0NnWUlLb1pJemowRUF3SUQKICAgICAgU0FBd1JRSWdVUEtKcXFJQ1d4M0ZCeWNmOXZ3cldrRlRzUzB3K0ZGWGhDOVV4aWpaVDZ3Q0lRQzNOMksrejdmNQogICAgICB6M2ptNkYySENlY0t2QmFQaHZuQTVHMnZ3U2ZMUWoycmhnPT0KICAgICAgLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQogICAgaHR0cFByb3h5OiBodHRwOi8vZGMxLmV4YW1wbGU6MzEyOApub2RlU2VsZWN0b3I6CiAgbm9kZS1yb2xlLmt1YmVybmV0ZXMuaW8vY29udHJvbC1wbGFuZTogIiIK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: corp-ca
  namespace: org
  uid: d3ecf6c7-fb6c-401c-8560-4eb9b056ca67
  resourceVersion: '246'
  creationTimestamp: '2026-12-25T20:21:31Z'
  annotations: {accurate.cybozu.com/propagate: update}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-25T20:21:31Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:ca.crt: {}
      f:metadata:
        f:annotations:
          .: {}
          f:accurate.cybozu.com/propagate: {}
      f:type: {}
data: {ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsVENDQVR1Z0F3SUJBZ0lVQlJOSVpQQXVOanBGYTRJMG5JcVNldjY1ZTc4d0NnWUlLb1pJemowRUF3SXcKRnpFVk1CTUdBMVVFQXd3TVJYaGhiWEJzWlNCU2IyOTBNQ0FYRFRJMk1USXlOREl3TWpFeU5Gb1lEekl4TWpZdwpNVEF4TURBd01EQXdXakFYTVJVd0V3WURWUVFEREF4RmVHRnRjR3hsSUZKdmIzUXdXVEFUQmdjcWhrak9QUUlCCkJnZ3Foa2pPUFFNQkJ3TkNBQVRscm1paFhYeE5kbGxsVWFtZER0VUw2L3B6VW5zcDZIcitWUkhKczhkeFJmcGoKR21QRGt5L1hwWXE5ZkhuUDRFS1NkWUJIRStBa2gzOHVjRUFuZmswWG8yTXdZVEFkQmdOVkhRNEVGZ1FVWW9jTgpJa0VDY1Zod1lkSStSc01DT2toSG5Uc3dEd1lEVlIwVEFRSC9CQVV3QXdFQi96QU9CZ05WSFE4QkFmOEVCQU1DCkFZWXdId1lEVlIwakJCZ3dGb0FVWW9jTklrRUNjVmh3WWRJK1JzTUNPa2hIblRzd0NnWUlLb1pJemowRUF3SUQKU0FBd1JRSWdVUEtKcXFJQ1d4M0ZCeWNmOXZ3cldrRlRzUzB3K0ZGWGhDOVV4aWpaVDZ3Q0lRQzNOMksrejdmNQp6M2ptNkYySENlY0t2QmFQaHZuQTVHMnZ3U2ZMUWoycmhnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}
type: Opaque
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: viewers
  namespace: org-dev
  uid: 09528a5a-33d8-4a76-867c-b96400b7837f
  resourceVersion: '291'
  creationTimestamp: '2026-12-25T20:21:34Z'
  labels: {app.kubernetes.io/created-by: accurate}
  annotations: {accurate.cybozu.com/from: org, accurate.cybozu.com/propagate: create}
  managedFields:
  - manager: accurate-controller
    operation: Update
    apiVersion: rbac.authorization.k8s.io/v1
    time: '2026-12-25T20:21:34Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:accurate.cybozu.com/from: {}
          f:accurate.cybozu.com/propagate: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/created-by: {}
      f:roleRef: {}
      f:subjects: {}
subjects:
- {kind: User, apiGroup: rbac.authorization.k8s.io, name: auditor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: viewers
  namespace: org
  uid: c0ac7670-24bc-4316-a69b-29e08c8b357a
  resourceVersion: '247'
  creationTimestamp: '2026-12-25T20:21:32Z'
  annotations: {accurate.cybozu.com/propagate: create}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: rbac.authorization.k8s.io/v1
    time: '2026-12-25T20:21:32Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:accurate.cybozu.com/propagate: {}
      f:roleRef: {}
      f:subjects: {}
subjects:
- {kind: User, apiGroup: rbac.authorization.k8s.io, name: auditor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  annotations: {ext.packaging.carvel.dev/ytt-paths-from-secret-name.0: carvel-kapp-controller-overlay}
  creationTimestamp: '2026-12-25T20:21:34Z'
  generation: 1
  labels: {addons.internal/addon: kapp-controller}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:ext.packaging.carvel.dev/ytt-paths-from-secret-name.0: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"70069f8e-8580-44fd-b2e7-f53eed5822d7"}: {}
      f:spec:
        .: {}
        f:cluster:
          .: {}
          f:kubeconfigSecretRef:
            .: {}
            f:key: {}
            f:name: {}
        f:noopDelete: {}
        f:packageRef:
          .: {}
          f:refName: {}
          f:versionSelection:
            .: {}
            f:constraints: {}
        f:values: {}
    manager: addons
    operation: Update
    time: '2026-12-25T20:21:34Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:friendlyDescription: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-25T20:21:35Z'
  name: carvel-kapp-controller-addon
  namespace: fleet
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: carvel, uid: 70069f8e-8580-44fd-b2e7-f53eed5822d7}
  resourceVersion: '302'
  uid: dad17a83-666c-44e8-a92e-b58a206e294c
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: carvel-kubeconfig}
  noopDelete: true
  packageRef:
    refName: kapp-controller.carvel.dev
    versionSelection: {constraints: 0.53.0}
  values:
  - secretRef: {name: carvel-kapp-controller-data-values}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  friendlyDescription: Reconcile succeeded
  observedGeneration: 1
  version: 0.53.0
