# Expected: the values hold `cpu: null`, which tells Helm to remove the chart's default.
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
      resources:
        limits:
          cpu: null
          memory: 512Mi
