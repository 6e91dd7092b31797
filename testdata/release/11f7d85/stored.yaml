# What a real API server held once `run` had settled. Owners come before what they own.
apiVersion: v1
kind: Namespace
metadata:
  name: awaiting
  uid: 5d5c26cc-9c94-4c85-9429-f5e273c26146
  resourceVersion: '358'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {kubernetes.io/metadata.name: awaiting}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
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
apiVersion: v1
kind: Namespace
metadata:
  name: finished
  uid: 37cd8059-04ee-4e1d-aec0-e31d0a3a4dae
  resourceVersion: '448'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {kubernetes.io/metadata.name: finished}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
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
apiVersion: v1
kind: Namespace
metadata:
  name: halted
  uid: c4caac6f-9bc9-4220-afe6-1393786d16c6
  resourceVersion: '264'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {kubernetes.io/metadata.name: halted}
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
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
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 2
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:clusterSelector: {}
        f:priority: {}
        f:template:
          .: {}
          f:install:
            .: {}
            f:package: {}
            f:version: {}
          f:values:
            .: {}
            f:cluster:
              .: {}
              f:$cel: {}
            f:image: {}
            f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:44Z'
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
        f:readyClusters: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: awaiting
  resourceVersion: '504'
  uid: b18c0aba-1ddf-40d8-ab8f-af6cf23d0d63
spec:
  addon: app
  clusterSelector:
    matchLabels: {fleet: awaiting}
  priority: 0
  template:
    install: {package: app, version: 1.0.0}
    values:
      cluster: {$cel: cluster.metadata.name}
      image: awaiting:2
      replicas: 1
status:
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:44Z', message: The profile gives a valid config to the Clusters it selects.,
    observedGeneration: 2, reason: Applied, status: 'True', type: Ready}
  matchedClusters: 3
  observedGeneration: 2
  readyClusters: 1
---
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:clusterSelector: {}
        f:priority: {}
        f:template:
          .: {}
          f:install:
            .: {}
            f:package: {}
            f:version: {}
          f:values:
            .: {}
            f:cluster:
              .: {}
              f:$cel: {}
            f:image: {}
            f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:46Z'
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
        f:readyClusters: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: finished
  resourceVersion: '565'
  uid: d5ca71af-f9d2-4de2-a126-e410b7dbb530
spec:
  addon: app
  clusterSelector:
    matchLabels: {fleet: finished}
  priority: 0
  template:
    install: {package: app, version: 1.0.0}
    values:
      cluster: {$cel: cluster.metadata.name}
      image: finished:2
      replicas: 1
status:
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:46Z', message: The profile gives a valid config to the Clusters it selects.,
    observedGeneration: 2, reason: Applied, status: 'True', type: Ready}
  matchedClusters: 3
  observedGeneration: 2
  readyClusters: 3
---
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 2
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:clusterSelector: {}
        f:priority: {}
        f:template:
          .: {}
          f:install:
            .: {}
            f:package: {}
            f:version: {}
          f:values:
            .: {}
            f:cluster:
              .: {}
              f:$cel: {}
            f:image: {}
            f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:42Z'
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
        f:readyClusters: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: halted
  resourceVersion: '418'
  uid: 03cc2820-87fd-4a9f-a3dc-c013201e858f
spec:
  addon: app
  clusterSelector:
    matchLabels: {fleet: halted}
  priority: 0
  template:
    install: {package: app, version: 1.0.0}
    values:
      cluster: {$cel: cluster.metadata.name}
      image: halted:2
      replicas: 1
status:
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:41Z', message: The profile gives a valid config to the Clusters it selects.,
    observedGeneration: 2, reason: Applied, status: 'True', type: Ready}
  matchedClusters: 3
  observedGeneration: 2
  readyClusters: 1
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata:
  annotations: {addons.internal/state: '{"released":false,"runs":{"app":{"era":1798541624.907446,"halted":false,"last_halt":0.0,"open":true,"rolling_back":false,"started":1798541624.907446,"wave":"canary"}},"uid":"015f33ab-ee17-4fbe-a864-d9cdf893ed53"}'}
  creationTimestamp: '2026-12-29T10:53:43Z'
  finalizers: [addons.internal/release-clusters]
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterSelector: {}
        f:maxFailures: {}
        f:onFailure: {}
        f:paused: {}
        f:settle: {}
        f:timeout: {}
        f:waves:
          .: {}
          k:{"name":"canary"}:
            .: {}
            f:approval: {}
            f:clusterSelector: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
          k:{"name":"rest"}:
            .: {}
            f:approval: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/state: {}
        f:finalizers:
          .: {}
          v:"addons.internal/release-clusters": {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:approval: {}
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
        f:wave: {}
        f:waves: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: awaiting
  resourceVersion: '447'
  uid: 015f33ab-ee17-4fbe-a864-d9cdf893ed53
spec:
  clusterSelector:
    matchLabels: {fleet: awaiting}
  maxFailures: 0
  onFailure: Halt
  paused: false
  settle: 0s
  timeout: 15m
  waves:
  - approval: false
    clusterSelector:
      matchLabels: {ring: canary}
    maxUpdating: 10%
    name: canary
    soak: 0s
  - {approval: true, maxUpdating: 100%, name: rest, soak: 0s}
status:
  approval: '1798541624.9084458'
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:44Z', message: 'app: wave rest is waiting for approval.', observedGeneration: 1,
    reason: AwaitingApproval, status: 'False', type: Ready}
  observedGeneration: 1
  wave: rest
  waves:
  - {addon: kapp-controller, clusters: 0, failed: 0, name: canary, new: 0, passedOver: 0, pending: 0, proven: 0,
    rejected: 0, updating: 0}
  - {addon: kapp-controller, clusters: 0, failed: 0, name: rest, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 0,
    updating: 0}
  - {addon: app, clusters: 1, failed: 0, name: canary, new: 0, passedOver: 0, pending: 0, proven: 1, rejected: 0,
    updating: 0}
  - {addon: app, clusters: 2, failed: 0, name: rest, new: 0, passedOver: 0, pending: 2, proven: 0, rejected: 0,
    updating: 0}
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata:
  annotations: {addons.internal/state: '{"released":false,"runs":{"app":{"era":1798541626.641599,"halted":false,"last_halt":0.0,"open":false,"rolling_back":false,"started":1798541626.641599,"wave":"rest"}},"uid":"70a72787-38b0-4f1d-8dbb-0687f8652836"}'}
  creationTimestamp: '2026-12-29T10:53:45Z'
  finalizers: [addons.internal/release-clusters]
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterSelector: {}
        f:maxFailures: {}
        f:onFailure: {}
        f:paused: {}
        f:settle: {}
        f:timeout: {}
        f:waves:
          .: {}
          k:{"name":"canary"}:
            .: {}
            f:approval: {}
            f:clusterSelector: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
          k:{"name":"rest"}:
            .: {}
            f:approval: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/state: {}
        f:finalizers:
          .: {}
          v:"addons.internal/release-clusters": {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:47Z'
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
        f:observedGeneration: {}
        f:waves: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: finished
  resourceVersion: '564'
  uid: 70a72787-38b0-4f1d-8dbb-0687f8652836
spec:
  clusterSelector:
    matchLabels: {fleet: finished}
  maxFailures: 0
  onFailure: Halt
  paused: false
  settle: 0s
  timeout: 15m
  waves:
  - approval: false
    clusterSelector:
      matchLabels: {ring: canary}
    maxUpdating: 10%
    name: canary
    soak: 0s
  - {approval: false, maxUpdating: 100%, name: rest, soak: 0s}
status:
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:47Z', message: 'kapp-controller: nothing is left to take.', observedGeneration: 1,
    reason: Complete, status: 'True', type: Ready}
  observedGeneration: 1
  waves:
  - {addon: kapp-controller, clusters: 0, failed: 0, name: canary, new: 0, passedOver: 0, pending: 0, proven: 0,
    rejected: 0, updating: 0}
  - {addon: kapp-controller, clusters: 0, failed: 0, name: rest, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 0,
    updating: 0}
  - {addon: app, clusters: 1, failed: 0, name: canary, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 0,
    updating: 0}
  - {addon: app, clusters: 2, failed: 0, name: rest, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 0,
    updating: 0}
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata:
  annotations: {addons.internal/state: '{"released":false,"runs":{"app":{"era":1798541623.022775,"halted":true,"last_halt":1798541623.376893,"open":true,"rolling_back":false,"started":1798541623.022775,"wave":"canary"}},"uid":"366d7bb4-5ae6-495b-9ef5-e8d2dfc13db1"}'}
  creationTimestamp: '2026-12-29T10:53:41Z'
  finalizers: [addons.internal/release-clusters]
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:clusterSelector: {}
        f:maxFailures: {}
        f:onFailure: {}
        f:paused: {}
        f:settle: {}
        f:timeout: {}
        f:waves:
          .: {}
          k:{"name":"canary"}:
            .: {}
            f:approval: {}
            f:clusterSelector: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
          k:{"name":"rest"}:
            .: {}
            f:approval: {}
            f:maxUpdating: {}
            f:name: {}
            f:soak: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:41Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/state: {}
        f:finalizers:
          .: {}
          v:"addons.internal/release-clusters": {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:43Z'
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
        f:failures: {}
        f:observedGeneration: {}
        f:wave: {}
        f:waves: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: halted
  resourceVersion: '391'
  uid: 366d7bb4-5ae6-495b-9ef5-e8d2dfc13db1
spec:
  clusterSelector:
    matchLabels: {fleet: halted}
  maxFailures: 0
  onFailure: Halt
  paused: false
  settle: 0s
  timeout: 15m
  waves:
  - approval: false
    clusterSelector:
      matchLabels: {ring: canary}
    maxUpdating: 10%
    name: canary
    soak: 0s
  - {approval: false, maxUpdating: 100%, name: rest, soak: 0s}
status:
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:43Z', message: 'app: halted because halted/canary failed: revision a18f0431db
      failed: see the status of App halted/canary-app-addon, at its generation 2. Revert or correct the change,
      or resume.', observedGeneration: 1, reason: Halted, status: 'False', type: Ready}
  failures:
  - {addon: app, cause: 'revision a18f0431db failed: see the status of App halted/canary-app-addon, at its generation
      2', cluster: halted/canary}
  observedGeneration: 1
  wave: canary
  waves:
  - {addon: kapp-controller, clusters: 0, failed: 0, name: canary, new: 0, passedOver: 0, pending: 0, proven: 0,
    rejected: 0, updating: 0}
  - {addon: kapp-controller, clusters: 0, failed: 0, name: rest, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 0,
    updating: 0}
  - {addon: app, clusters: 1, failed: 1, name: canary, new: 0, passedOver: 0, pending: 0, proven: 0, rejected: 1,
    updating: 0}
  - {addon: app, clusters: 2, failed: 0, name: rest, new: 0, passedOver: 0, pending: 2, proven: 0, rejected: 2,
    updating: 0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {fleet: awaiting, ring: a}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: a
  namespace: awaiting
  resourceVersion: '364'
  uid: 22dcf151-8de6-4565-a625-596dfdc17e41
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {fleet: awaiting, ring: b}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: b
  namespace: awaiting
  resourceVersion: '366'
  uid: 87c2935b-7817-477e-aab0-9eb2ce73cf2d
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {fleet: awaiting, ring: canary}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: canary
  namespace: awaiting
  resourceVersion: '362'
  uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  labels: {fleet: finished, ring: a}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: a
  namespace: finished
  resourceVersion: '454'
  uid: e6a43e7c-9bd5-47d3-8893-753b780e685b
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  labels: {fleet: finished, ring: b}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: b
  namespace: finished
  resourceVersion: '456'
  uid: acaaad0a-3921-4259-8040-4d74d11bcdec
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  labels: {fleet: finished, ring: canary}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: canary
  namespace: finished
  resourceVersion: '452'
  uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {fleet: halted, ring: a}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:40Z'
  name: a
  namespace: halted
  resourceVersion: '270'
  uid: e0ddd122-7b1a-49fc-afcc-5d583f8be54d
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {fleet: halted, ring: b}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:40Z'
  name: b
  namespace: halted
  resourceVersion: '272'
  uid: de18f369-3728-418e-9136-283893c98ad4
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {fleet: halted, ring: canary}
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleet: {}
          f:ring: {}
      f:spec:
        .: {}
        f:clusterNetwork:
          .: {}
          f:services:
            .: {}
            f:cidrBlocks: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:40Z'
  name: canary
  namespace: halted
  resourceVersion: '268'
  uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: 22dcf151-8de6-4565-a625-596dfdc17e41/awaiting}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: a}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"22dcf151-8de6-4565-a625-596dfdc17e41"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:44Z'
  name: a-app
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: 22dcf151-8de6-4565-a625-596dfdc17e41}
  resourceVersion: '425'
  uid: ef577a54-3936-49ee-abd9-4a0591018888
spec: {addon: app}
status:
  clusterName: a
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:44Z', message: 'The Secret keeps its values: revision 6b38d8f5e3 is held
      by AddonRollout awaiting, wave rest.', observedGeneration: 1, reason: Held, status: 'False', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:43Z', message: 'App awaiting/a-app-addon has applied revision 35286aae48,
      at its generation 1', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 35286aae48
  observedGeneration: 1
  revision: 35286aae48
  secretRef: a-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: 87c2935b-7817-477e-aab0-9eb2ce73cf2d/awaiting}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"87c2935b-7817-477e-aab0-9eb2ce73cf2d"}: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:values:
          .: {}
          f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:44Z'
  name: b-app
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: 87c2935b-7817-477e-aab0-9eb2ce73cf2d}
  resourceVersion: '428'
  uid: 402886cf-29fd-45ea-878a-f42370df35b8
spec:
  addon: app
  values: {replicas: 3}
status:
  clusterName: b
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:44Z', message: 'The Secret keeps its values: revision d5b6264d78 is held
      by AddonRollout awaiting, wave rest.', observedGeneration: 1, reason: Held, status: 'False', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:43Z', message: 'App awaiting/b-app-addon has applied revision 24c9f82648,
      at its generation 1', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 24c9f82648
  observedGeneration: 1
  revision: 24c9f82648
  secretRef: b-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926/awaiting}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: canary}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"31c6b3db-e7ae-49bb-92a2-1e3f36be0926"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:43Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: canary-app
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926}
  resourceVersion: '445'
  uid: f5a60989-fc68-4419-ac43-180122f37b19
spec: {addon: app}
status:
  clusterName: canary
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:45Z', message: The Secret holds the current values., observedGeneration: 1,
    reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:45Z', message: 'App awaiting/canary-app-addon has applied revision 231f40c693,
      at its generation 2', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 231f40c693
  observedGeneration: 1
  revision: 231f40c693
  secretRef: canary-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: e6a43e7c-9bd5-47d3-8893-753b780e685b/finished}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: a}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e6a43e7c-9bd5-47d3-8893-753b780e685b"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: a-app
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e6a43e7c-9bd5-47d3-8893-753b780e685b}
  resourceVersion: '551'
  uid: fb6bda30-ee5b-48f1-8573-010cfe7369a3
spec: {addon: app}
status:
  clusterName: a
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:47Z', message: The Secret holds the current values., observedGeneration: 1,
    reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:47Z', message: 'App finished/a-app-addon has applied revision 75f2648c52,
      at its generation 2', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 75f2648c52
  observedGeneration: 1
  revision: 75f2648c52
  secretRef: a-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: acaaad0a-3921-4259-8040-4d74d11bcdec/finished}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"acaaad0a-3921-4259-8040-4d74d11bcdec"}: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:values:
          .: {}
          f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: b-app
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: acaaad0a-3921-4259-8040-4d74d11bcdec}
  resourceVersion: '559'
  uid: f1348ead-2ef9-4cd5-bfee-379f9d62a48f
spec:
  addon: app
  values: {replicas: 3}
status:
  clusterName: b
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:47Z', message: The Secret holds the current values., observedGeneration: 1,
    reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:47Z', message: 'App finished/b-app-addon has applied revision a03b3c9ffb,
      at its generation 2', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: a03b3c9ffb
  observedGeneration: 1
  revision: a03b3c9ffb
  secretRef: b-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b/finished}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: canary}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"36feb36f-915d-4e1f-8bae-24fb7ed4e79b"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:45Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:46Z'
  name: canary-app
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b}
  resourceVersion: '531'
  uid: b5036c39-efa5-461b-9280-5c533c8ecfc7
spec: {addon: app}
status:
  clusterName: canary
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:46Z', message: The Secret holds the current values., observedGeneration: 1,
    reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:46Z', message: 'App finished/canary-app-addon has applied revision e69db032a3,
      at its generation 2', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: e69db032a3
  observedGeneration: 1
  revision: e69db032a3
  secretRef: canary-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: e0ddd122-7b1a-49fc-afcc-5d583f8be54d/halted}
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: a}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e0ddd122-7b1a-49fc-afcc-5d583f8be54d"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: a-app
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e0ddd122-7b1a-49fc-afcc-5d583f8be54d}
  resourceVersion: '355'
  uid: 9b2f0c42-566f-46ec-8dc1-fa147d086f3d
spec: {addon: app}
status:
  clusterName: a
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:42Z', message: 'The Secret keeps its values: revision 6ec988718b is held
      by AddonRollout halted, wave rest, and was rejected at a halt.', observedGeneration: 1, reason: Held, status: 'False',
    type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:41Z', message: 'App halted/a-app-addon has applied revision 8ee39a5654,
      at its generation 1', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 8ee39a5654
  observedGeneration: 1
  revision: 8ee39a5654
  secretRef: a-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: de18f369-3728-418e-9136-283893c98ad4/halted}
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"de18f369-3728-418e-9136-283893c98ad4"}: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:addon: {}
        f:values:
          .: {}
          f:replicas: {}
    manager: sandbox
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: b-app
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: de18f369-3728-418e-9136-283893c98ad4}
  resourceVersion: '356'
  uid: 4fc135d3-7f66-4734-9139-0a6df669efb7
spec:
  addon: app
  values: {replicas: 3}
status:
  clusterName: b
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:42Z', message: 'The Secret keeps its values: revision e74dc09328 is held
      by AddonRollout halted, wave rest, and was rejected at a halt.', observedGeneration: 1, reason: Held, status: 'False',
    type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:41Z', message: 'App halted/b-app-addon has applied revision 3917e07fea,
      at its generation 1', observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Installed}
  installedRevision: 3917e07fea
  observedGeneration: 1
  revision: 3917e07fea
  secretRef: b-app-data-values
  version: 1.0.0
---
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  annotations: {addons.internal/profiles: d9a12a67-9a79-40fd-967f-cd59e9fb163a/halted}
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {addons.internal/generated: 'true', cluster.x-k8s.io/cluster-name: canary}
  managedFields:
  - apiVersion: addons.internal/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/profiles: {}
        f:labels:
          .: {}
          f:addons.internal/generated: {}
          f:cluster.x-k8s.io/cluster-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9a12a67-9a79-40fd-967f-cd59e9fb163a"}: {}
      f:spec:
        .: {}
        f:addon: {}
    manager: addons
    operation: Update
    time: '2026-12-29T10:53:40Z'
  - apiVersion: addons.internal/v1alpha1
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
        f:installedRevision: {}
        f:observedGeneration: {}
        f:revision: {}
        f:secretRef: {}
        f:version: {}
    manager: addons
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: canary-app
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a}
  resourceVersion: '348'
  uid: 08ecd9ae-764a-4f1d-9811-6885ae351428
spec: {addon: app}
status:
  clusterName: canary
  conditions:
  - {lastTransitionTime: '2026-12-29T10:53:43Z', message: The Secret holds the current values., observedGeneration: 1,
    reason: Rendered, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-29T10:53:43Z', message: 'revision a18f0431db failed: see the status of App halted/canary-app-addon,
      at its generation 2', observedGeneration: 1, reason: InstallFailed, status: 'False', type: Installed}
  installedRevision: 964b6f8300
  observedGeneration: 1
  revision: a18f0431db
  secretRef: canary-app-data-values
  version: 1.0.0
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-35286aae48
  namespace: awaiting
  uid: ab9ab519-fa32-42cc-981b-4a11d6c6ce79
  resourceVersion: '424'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"bb4de0c41eb5e34f89ef44bf7135b0db573253d49f76894dde2d5dcf69bf54c1","install":["app","1.0.0",false],"sequence":1,"since":1798541623.499743,"good":true,"gate":{"rollout":"awaiting","pending":"6b38d8f5e3","pending_since":1798541624.86174,"wave":"rest"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: 22dcf151-8de6-4565-a625-596dfdc17e41}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:44Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"22dcf151-8de6-4565-a625-596dfdc17e41"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogYXdhaXRpbmc6MQpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-data-values
  namespace: awaiting
  uid: a2cc2ea0-ba23-4113-8334-fbf67775c2a3
  resourceVersion: '383'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:43Z', addons.internal/revision: 35286aae48}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: 22dcf151-8de6-4565-a625-596dfdc17e41}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"22dcf151-8de6-4565-a625-596dfdc17e41"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogYXdhaXRpbmc6MQpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-kubeconfig
  namespace: awaiting
  uid: 3e91718e-24c6-41d6-8dd1-c4e1b9d22170
  resourceVersion: '365'
  creationTimestamp: '2026-12-29T10:53:43Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-24c9f82648
  namespace: awaiting
  uid: 21476298-6648-41c3-b98d-fc3037de7306
  resourceVersion: '426'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"30ffacad90e0eab4a6d731ef55b896f1893d91704d3fdb875e8b7b6eda924406","install":["app","1.0.0",false],"sequence":1,"since":1798541623.504155,"good":true,"gate":{"rollout":"awaiting","pending":"d5b6264d78","pending_since":1798541624.859289,"wave":"rest"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: 87c2935b-7817-477e-aab0-9eb2ce73cf2d}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:44Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"87c2935b-7817-477e-aab0-9eb2ce73cf2d"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogYXdhaXRpbmc6MQpyZXBsaWNhczogMwo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-data-values
  namespace: awaiting
  uid: aa8e43f1-9f9b-4c0e-8ef8-856ef43d048c
  resourceVersion: '377'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:43Z', addons.internal/changed-fields: 'cluster,image,install.package,install.version',
    addons.internal/revision: 24c9f82648}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: 87c2935b-7817-477e-aab0-9eb2ce73cf2d}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"87c2935b-7817-477e-aab0-9eb2ce73cf2d"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogYXdhaXRpbmc6MQpyZXBsaWNhczogMwo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-kubeconfig
  namespace: awaiting
  uid: cea02508-de8f-4991-8802-74c8f67f451a
  resourceVersion: '367'
  creationTimestamp: '2026-12-29T10:53:43Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-231f40c693
  namespace: awaiting
  uid: c2e02517-9fb3-4846-91dd-e3bb5e8ff64a
  resourceVersion: '446'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"0c0c6cead9fd3a26be92f7d2c773ece5dc83b4c6031d4dabbb4cf7561048d4f8","install":["app","1.0.0",false],"sequence":2,"since":1798541625.046065,"good":true,"gate":{"rollout":"awaiting","run":1798541624.907446,"before":"6f674ca26a"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"31c6b3db-e7ae-49bb-92a2-1e3f36be0926"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBhd2FpdGluZzoyCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-6f674ca26a
  namespace: awaiting
  uid: 553db8c4-f989-4209-adb8-c9d34d20dd0a
  resourceVersion: '423'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"8c6ab27d12ea637926c24fb88f977d521304868d0571616c9b0877a395034a05","install":["app","1.0.0",false],"sequence":1,"since":1798541623.50203,"good":true,"gate":{"rollout":"awaiting","pending":"231f40c693","pending_since":1798541624.857612,"wave":"canary"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:44Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"31c6b3db-e7ae-49bb-92a2-1e3f36be0926"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBhd2FpdGluZzoxCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-data-values
  namespace: awaiting
  uid: 89a0fc66-01ca-42c7-80b9-86f0ba015bf0
  resourceVersion: '436'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:45Z', addons.internal/changed-fields: image, addons.internal/revision: 231f40c693}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"31c6b3db-e7ae-49bb-92a2-1e3f36be0926"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBhd2FpdGluZzoyCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-kubeconfig
  namespace: awaiting
  uid: 5cbf243d-4a7b-4a1f-af29-2cdf2e32cebe
  resourceVersion: '363'
  creationTimestamp: '2026-12-29T10:53:43Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-75f2648c52
  namespace: finished
  uid: b60c1d42-0a21-463d-9591-f9626d809a14
  resourceVersion: '552'
  creationTimestamp: '2026-12-29T10:53:47Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"60f3dd0220b78355a93bfdae6fbb6f943cb44e6ec5482b4ea0fe9fae17cc7305","install":["app","1.0.0",false],"sequence":2,"since":1798541627.020589,"good":true,"gate":{"rollout":"finished","run":1798541626.641599,"before":"bf8fbea03c"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e6a43e7c-9bd5-47d3-8893-753b780e685b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:47Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e6a43e7c-9bd5-47d3-8893-753b780e685b"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogZmluaXNoZWQ6MgpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-bf8fbea03c
  namespace: finished
  uid: 0bb1ce32-7b4a-43a6-9f54-a73fe80b6c3d
  resourceVersion: '513'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"db782fdc0246c01578608a1291d68dfe8b4e9d91f62861da7683ece3a0a5ab5f","install":["app","1.0.0",false],"sequence":1,"since":1798541625.242072,"good":true,"gate":{"rollout":"finished","pending":"75f2648c52","pending_since":1798541626.59017,"wave":"rest"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e6a43e7c-9bd5-47d3-8893-753b780e685b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:46Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e6a43e7c-9bd5-47d3-8893-753b780e685b"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogZmluaXNoZWQ6MQpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-data-values
  namespace: finished
  uid: d280b36b-859a-4847-951e-6fb20b77cb83
  resourceVersion: '539'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:47Z', addons.internal/changed-fields: image, addons.internal/revision: 75f2648c52}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e6a43e7c-9bd5-47d3-8893-753b780e685b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:47Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e6a43e7c-9bd5-47d3-8893-753b780e685b"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogZmluaXNoZWQ6MgpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-kubeconfig
  namespace: finished
  uid: ae050571-d177-4f61-b08e-6773a0a15187
  resourceVersion: '455'
  creationTimestamp: '2026-12-29T10:53:45Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-4fb6f14618
  namespace: finished
  uid: fea85858-5af4-4a2f-9053-d824c065aedd
  resourceVersion: '510'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"1443d7908460e4d9734629e20b73e7c1e6ef7fa9eee0679766860e9334f1f032","install":["app","1.0.0",false],"sequence":1,"since":1798541625.221028,"good":true,"gate":{"rollout":"finished","pending":"a03b3c9ffb","pending_since":1798541626.58857,"wave":"rest"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: acaaad0a-3921-4259-8040-4d74d11bcdec}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:46Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"acaaad0a-3921-4259-8040-4d74d11bcdec"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogZmluaXNoZWQ6MQpyZXBsaWNhczogMwo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-a03b3c9ffb
  namespace: finished
  uid: fed18f90-a052-408b-8371-180ae8003396
  resourceVersion: '560'
  creationTimestamp: '2026-12-29T10:53:47Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"73b94221af447fa6d38de20e3af0fc8a279eac837b40d19bd10dbe4bef9d2cd8","install":["app","1.0.0",false],"sequence":2,"since":1798541627.02229,"good":true,"gate":{"rollout":"finished","run":1798541626.641599,"before":"4fb6f14618"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: acaaad0a-3921-4259-8040-4d74d11bcdec}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:47Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"acaaad0a-3921-4259-8040-4d74d11bcdec"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogZmluaXNoZWQ6MgpyZXBsaWNhczogMwo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-data-values
  namespace: finished
  uid: 7cc01be6-849d-45a5-b8b9-1cda37c10140
  resourceVersion: '540'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:47Z', addons.internal/changed-fields: image, addons.internal/revision: a03b3c9ffb}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: acaaad0a-3921-4259-8040-4d74d11bcdec}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:47Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"acaaad0a-3921-4259-8040-4d74d11bcdec"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogZmluaXNoZWQ6MgpyZXBsaWNhczogMwo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-kubeconfig
  namespace: finished
  uid: 6a1697b3-14c5-4fd5-847f-6f1e9c94dd72
  resourceVersion: '457'
  creationTimestamp: '2026-12-29T10:53:45Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-8ab4f8dfad
  namespace: finished
  uid: 47f4b2dd-aa43-436f-a7e9-e30762d44a60
  resourceVersion: '512'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"05bca5b35380cc748bc9a494d6305c279c4eb2063294a8e162cf09702334ce3c","install":["app","1.0.0",false],"sequence":1,"since":1798541625.234228,"good":true,"gate":{"rollout":"finished","pending":"e69db032a3","pending_since":1798541626.591335,"wave":"canary"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:46Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"36feb36f-915d-4e1f-8bae-24fb7ed4e79b"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBmaW5pc2hlZDoxCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-data-values
  namespace: finished
  uid: 5fae6fa2-4081-4c01-b7ce-aa25a7f63d5a
  resourceVersion: '523'
  creationTimestamp: '2026-12-29T10:53:45Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:46Z', addons.internal/changed-fields: image, addons.internal/revision: e69db032a3}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:46Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"36feb36f-915d-4e1f-8bae-24fb7ed4e79b"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBmaW5pc2hlZDoyCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-e69db032a3
  namespace: finished
  uid: b464bb8f-a384-45c5-948e-dc07d21ab99b
  resourceVersion: '533'
  creationTimestamp: '2026-12-29T10:53:46Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"98d94b98bf4e371857c507019620e8267a15038788096832213bee77e3cd87c8","install":["app","1.0.0",false],"sequence":2,"since":1798541626.777465,"good":true,"gate":{"rollout":"finished","run":1798541626.641599,"before":"8ab4f8dfad"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:46Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"36feb36f-915d-4e1f-8bae-24fb7ed4e79b"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBmaW5pc2hlZDoyCnJlcGxpY2FzOiAxCg==}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-kubeconfig
  namespace: finished
  uid: 946addb4-5326-4b48-a1ca-7d2df8f17735
  resourceVersion: '453'
  creationTimestamp: '2026-12-29T10:53:45Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:45Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-8ee39a5654
  namespace: halted
  uid: 3c633a5e-14a4-4daf-869d-5a6a76b99108
  resourceVersion: '353'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"d24ccf055ae3fafefb2d949a0951d3114b3fabe6f3bee0bb629a1f4a1962e5be","install":["app","1.0.0",false],"sequence":1,"since":1798541620.893102,"good":true,"gate":{"rollout":"halted","pending":"6ec988718b","pending_since":1798541622.910872,"wave":"rest","rejected":["6ec988718b"],"era":1798541623.022775}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e0ddd122-7b1a-49fc-afcc-5d583f8be54d}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e0ddd122-7b1a-49fc-afcc-5d583f8be54d"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogaGFsdGVkOjEKcmVwbGljYXM6IDEK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-app-data-values
  namespace: halted
  uid: b520a099-070a-44b5-9009-d7b491b0a238
  resourceVersion: '286'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:40Z', addons.internal/revision: 8ee39a5654}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e0ddd122-7b1a-49fc-afcc-5d583f8be54d}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e0ddd122-7b1a-49fc-afcc-5d583f8be54d"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYQppbWFnZTogaGFsdGVkOjEKcmVwbGljYXM6IDEK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: a-kubeconfig
  namespace: halted
  uid: 801d08f1-0a88-4cab-a1c0-339b0c14617b
  resourceVersion: '271'
  creationTimestamp: '2026-12-29T10:53:40Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-3917e07fea
  namespace: halted
  uid: cd96eafd-76ab-4f18-9d85-25502a479e26
  resourceVersion: '352'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"074a383138b717d578c3c34ca6abcba4c80364c0757519bb084942533dd6f32b","install":["app","1.0.0",false],"sequence":1,"since":1798541620.839574,"good":true,"gate":{"rollout":"halted","pending":"e74dc09328","pending_since":1798541622.909642,"wave":"rest","rejected":["e74dc09328"],"era":1798541623.022775}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: de18f369-3728-418e-9136-283893c98ad4}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"de18f369-3728-418e-9136-283893c98ad4"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogaGFsdGVkOjEKcmVwbGljYXM6IDMK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-app-data-values
  namespace: halted
  uid: 331ab3c1-9700-4f2a-9c25-b9091ac643af
  resourceVersion: '281'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:40Z', addons.internal/revision: 3917e07fea}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: de18f369-3728-418e-9136-283893c98ad4}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"de18f369-3728-418e-9136-283893c98ad4"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogYgppbWFnZTogaGFsdGVkOjEKcmVwbGljYXM6IDMK}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: b-kubeconfig
  namespace: halted
  uid: d00deef4-9d62-4bc3-aa72-97577ee52977
  resourceVersion: '273'
  creationTimestamp: '2026-12-29T10:53:40Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-964b6f8300
  namespace: halted
  uid: f52a2573-d92d-4e80-b1c8-1000eb22972a
  resourceVersion: '326'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"8f51568c19e8629d7eb864d4d5e8ab628c07ae99e5e1cbe571ece48fafd0b10d","install":["app","1.0.0",false],"sequence":1,"since":1798541620.892741,"good":true,"gate":{"rollout":"halted","pending":"a18f0431db","pending_since":1798541622.908058,"wave":"canary"}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:42Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9a12a67-9a79-40fd-967f-cd59e9fb163a"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBoYWx0ZWQ6MQpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-a18f0431db
  namespace: halted
  uid: 0e1e7b00-573d-47f5-a84e-92f4731ad3d9
  resourceVersion: '354'
  creationTimestamp: '2026-12-29T10:53:43Z'
  labels: {addons.internal/revision-of: app}
  annotations: {addons.internal/record: '{"values":"851a0dd654a335ebbaf2a846a7e6e6a47f4acb100b3e8928ce22cf67f48b8353","install":["app","1.0.0",false],"sequence":2,"since":1798541623.158139,"gate":{"rollout":"halted","run":1798541623.022775,"before":"964b6f8300","failed":"a18f0431db","cause":"revision
      a18f0431db failed: see the status of App halted/canary-app-addon, at its generation 2","rejected":["a18f0431db"],"era":1798541623.022775}}'}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:immutable: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/record: {}
        f:labels:
          .: {}
          f:addons.internal/revision-of: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9a12a67-9a79-40fd-967f-cd59e9fb163a"}: {}
      f:type: {}
immutable: true
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBoYWx0ZWQ6MgpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-app-data-values
  namespace: halted
  uid: d91d1538-333a-4293-a5aa-8d85eb6d5672
  resourceVersion: '338'
  creationTimestamp: '2026-12-29T10:53:40Z'
  labels: {addons.internal/addon: app}
  annotations: {addons.internal/changed-at: '2026-12-29T10:53:43Z', addons.internal/changed-fields: image, addons.internal/revision: a18f0431db}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a}
  managedFields:
  - manager: addons
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:43Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:values.yaml: {}
      f:metadata:
        f:annotations:
          .: {}
          f:addons.internal/changed-at: {}
          f:addons.internal/changed-fields: {}
          f:addons.internal/revision: {}
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9a12a67-9a79-40fd-967f-cd59e9fb163a"}: {}
      f:type: {}
data: {values.yaml: Y2x1c3RlcjogY2FuYXJ5CmltYWdlOiBoYWx0ZWQ6MgpyZXBsaWNhczogMQo=}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: canary-kubeconfig
  namespace: halted
  uid: 3a6377d6-316c-4e2b-88c5-9043e65b44b5
  resourceVersion: '269'
  creationTimestamp: '2026-12-29T10:53:40Z'
  managedFields:
  - manager: sandbox
    operation: Update
    apiVersion: v1
    time: '2026-12-29T10:53:40Z'
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:type: {}
data: {value: dW51c2Vk}
type: Opaque
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"22dcf151-8de6-4565-a625-596dfdc17e41"}: {}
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
    time: '2026-12-29T10:53:43Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: a-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: 22dcf151-8de6-4565-a625-596dfdc17e41}
  resourceVersion: '396'
  uid: d71c559a-3281-4f67-bc26-b53ddbfda1b9
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: a-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: a-app-35286aae48}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 1
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"87c2935b-7817-477e-aab0-9eb2ce73cf2d"}: {}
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
    time: '2026-12-29T10:53:43Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: b-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: 87c2935b-7817-477e-aab0-9eb2ce73cf2d}
  resourceVersion: '403'
  uid: e90efbe2-cc3b-498c-ab00-d829e31e3cc2
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: b-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: b-app-24c9f82648}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 1
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 2
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"31c6b3db-e7ae-49bb-92a2-1e3f36be0926"}: {}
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
    time: '2026-12-29T10:53:45Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: canary-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 31c6b3db-e7ae-49bb-92a2-1e3f36be0926}
  resourceVersion: '444'
  uid: 49ff4777-32c8-4fcb-acf8-82f010ece5b4
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: canary-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: canary-app-231f40c693}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 2
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e6a43e7c-9bd5-47d3-8893-753b780e685b"}: {}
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
    time: '2026-12-29T10:53:47Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: a-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e6a43e7c-9bd5-47d3-8893-753b780e685b}
  resourceVersion: '550'
  uid: dbae18df-62e6-4b22-be59-8b8ee036b6c6
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: a-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: a-app-75f2648c52}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 2
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"acaaad0a-3921-4259-8040-4d74d11bcdec"}: {}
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
    time: '2026-12-29T10:53:47Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: b-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: acaaad0a-3921-4259-8040-4d74d11bcdec}
  resourceVersion: '558'
  uid: 3e83c926-6e30-4a37-b097-735204ec1b16
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: b-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: b-app-a03b3c9ffb}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 2
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"36feb36f-915d-4e1f-8bae-24fb7ed4e79b"}: {}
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
    time: '2026-12-29T10:53:46Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:46Z'
  name: canary-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: 36feb36f-915d-4e1f-8bae-24fb7ed4e79b}
  resourceVersion: '532'
  uid: 6a349e9a-fb76-4df5-8d3a-ad81557b3fe1
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: canary-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: canary-app-e69db032a3}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 2
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e0ddd122-7b1a-49fc-afcc-5d583f8be54d"}: {}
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
    time: '2026-12-29T10:53:40Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:41Z'
  name: a-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: a, uid: e0ddd122-7b1a-49fc-afcc-5d583f8be54d}
  resourceVersion: '305'
  uid: d111be64-0f52-482f-80a8-7701b5dd73ac
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: a-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: a-app-8ee39a5654}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 1
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"de18f369-3728-418e-9136-283893c98ad4"}: {}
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
    time: '2026-12-29T10:53:40Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:41Z'
  name: b-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: b, uid: de18f369-3728-418e-9136-283893c98ad4}
  resourceVersion: '299'
  uid: 65cd1be2-feb9-4b4f-8d4d-609e5787ec8a
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: b-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: b-app-3917e07fea}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 1
  version: 1.0.0
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
metadata:
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 2
  labels: {addons.internal/addon: app}
  managedFields:
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:addons.internal/addon: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"d9a12a67-9a79-40fd-967f-cd59e9fb163a"}: {}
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
    time: '2026-12-29T10:53:43Z'
  - apiVersion: packaging.carvel.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:lastAttemptedVersion: {}
        f:observedGeneration: {}
        f:version: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: canary-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: canary, uid: d9a12a67-9a79-40fd-967f-cd59e9fb163a}
  resourceVersion: '346'
  uid: 83074248-f757-4269-9f53-00ba30537d4b
spec:
  cluster:
    kubeconfigSecretRef: {key: value, name: canary-kubeconfig}
  noopDelete: true
  packageRef:
    refName: app
    versionSelection: {constraints: 1.0.0}
  values:
  - secretRef: {name: canary-app-a18f0431db}
status:
  conditions:
  - {status: 'True', type: ReconcileFailed}
  lastAttemptedVersion: 1.0.0
  observedGeneration: 2
  version: 1.0.0
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"d71c559a-3281-4f67-bc26-b53ddbfda1b9"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:43Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: a-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: a-app-addon, uid: d71c559a-3281-4f67-bc26-b53ddbfda1b9}
  resourceVersion: '395'
  uid: 8338e28b-b240-4917-a586-4fe370466ffa
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: a-app-35286aae48}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 1
  observedGeneration: 1
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 1
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"e90efbe2-cc3b-498c-ab00-d829e31e3cc2"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:43Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: b-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: b-app-addon, uid: e90efbe2-cc3b-498c-ab00-d829e31e3cc2}
  resourceVersion: '402'
  uid: f6545259-72a8-4593-936c-f3afedd3fd8a
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: b-app-24c9f82648}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 1
  observedGeneration: 1
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:43Z'
  generation: 2
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"49ff4777-32c8-4fcb-acf8-82f010ece5b4"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:45Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:45Z'
  name: canary-app-addon
  namespace: awaiting
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: canary-app-addon,
    uid: 49ff4777-32c8-4fcb-acf8-82f010ece5b4}
  resourceVersion: '443'
  uid: fce96486-d31b-46b8-8af2-656ec16aa2f1
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: canary-app-231f40c693}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 2
  observedGeneration: 2
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"dbae18df-62e6-4b22-be59-8b8ee036b6c6"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:47Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: a-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: a-app-addon, uid: dbae18df-62e6-4b22-be59-8b8ee036b6c6}
  resourceVersion: '549'
  uid: 3de457c3-8792-40c4-ab2b-4eb973f1be79
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: a-app-75f2648c52}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 2
  observedGeneration: 2
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"3e83c926-6e30-4a37-b097-735204ec1b16"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:47Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:47Z'
  name: b-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: b-app-addon, uid: 3e83c926-6e30-4a37-b097-735204ec1b16}
  resourceVersion: '557'
  uid: c2922f29-8346-45bb-bc3f-a57d9661e6f0
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: b-app-a03b3c9ffb}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 2
  observedGeneration: 2
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:45Z'
  generation: 2
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"6a349e9a-fb76-4df5-8d3a-ad81557b3fe1"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:46Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:46Z'
  name: canary-app-addon
  namespace: finished
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: canary-app-addon,
    uid: 6a349e9a-fb76-4df5-8d3a-ad81557b3fe1}
  resourceVersion: '530'
  uid: 7b3fe63e-9e14-4069-9027-d8174bd7e510
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: canary-app-e69db032a3}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 2
  observedGeneration: 2
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:41Z'
  generation: 1
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"d111be64-0f52-482f-80a8-7701b5dd73ac"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:41Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:41Z'
  name: a-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: a-app-addon, uid: d111be64-0f52-482f-80a8-7701b5dd73ac}
  resourceVersion: '304'
  uid: ff158fb2-a2fc-481f-b29d-7b5c67dbd84e
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: a-app-8ee39a5654}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 1
  observedGeneration: 1
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:40Z'
  generation: 1
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"65cd1be2-feb9-4b4f-8d4d-609e5787ec8a"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:40Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileSuccesses: {}
        f:observedGeneration: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:40Z'
  name: b-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: b-app-addon, uid: 65cd1be2-feb9-4b4f-8d4d-609e5787ec8a}
  resourceVersion: '297'
  uid: ca9819d4-403d-4848-bfc6-41a5558f1055
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: b-app-3917e07fea}
status:
  conditions:
  - {status: 'True', type: ReconcileSucceeded}
  consecutiveReconcileSuccesses: 1
  observedGeneration: 1
---
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
metadata:
  annotations: {packaging.carvel.dev/package-version: 1.0.0}
  creationTimestamp: '2026-12-29T10:53:41Z'
  generation: 2
  managedFields:
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:packaging.carvel.dev/package-version: {}
        f:ownerReferences:
          k:{"uid":"83074248-f757-4269-9f53-00ba30537d4b"}: {}
      f:spec:
        .: {}
        f:fetch: {}
        f:template: {}
    manager: sandbox
    operation: Apply
    time: '2026-12-29T10:53:43Z'
  - apiVersion: kappctrl.k14s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:consecutiveReconcileFailures: {}
        f:observedGeneration: {}
        f:usefulErrorMessage: {}
    manager: sandbox
    operation: Update
    subresource: status
    time: '2026-12-29T10:53:43Z'
  name: canary-app-addon
  namespace: halted
  ownerReferences:
  - {apiVersion: packaging.carvel.dev/v1alpha1, controller: true, kind: PackageInstall, name: canary-app-addon,
    uid: 83074248-f757-4269-9f53-00ba30537d4b}
  resourceVersion: '345'
  uid: 1b28ccd5-acc2-4408-b8c1-cacdb9110869
spec:
  fetch:
  - imgpkgBundle: {image: 'kc:1.0.0'}
  template:
  - ytt:
      valuesFrom:
      - secretRef: {name: canary-app-a18f0431db}
status:
  conditions:
  - {status: 'True', type: ReconcileFailed}
  consecutiveReconcileFailures: 1
  observedGeneration: 2
  usefulErrorMessage: 'Deploying: Error (see .status.usefulErrorMessage for details)'
