# Expected: it stays unevaluated, with a warning that `$cel` has no meaning in an AddonConfig.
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
apiVersion: addons.internal/v1alpha1
kind: AddonConfig
metadata:
  name: prod-web
spec:
  addon: web
  values:
    siteName: {$cel: cluster.metadata.name}
