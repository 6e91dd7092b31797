# Expected: an error or a warning that an AddonRollout's `apiVersion` is addons.internal/v1alpha1. kubectl would refuse the file.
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
apiVersion: addons.cluster.x-k8s.io/v1alpha1
kind: AddonRollout
metadata:
  name: fleet
spec:
  clusterSelector: {}
  onFailure: Rollback
