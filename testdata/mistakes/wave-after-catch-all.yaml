# Expected: an error or a warning that the wave `canary` can never have a Cluster, since the one before it takes all.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  labels: {env: prod}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: trial
  labels: {ring: canary}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
---
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata:
  name: web
spec:
  addon: web
  clusterSelector: {}
  template:
    values:
      replicas: 2
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata:
  name: fleet
spec:
  clusterSelector: {}
  waves:
  - {name: lab, soak: 5m}
  - {name: canary, clusterSelector: {matchLabels: {ring: canary}}, approval: true}
