# Expected: taken, or refused in words with an example, such as `90s`. A bare regular expression is no message.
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
kind: AddonRollout
metadata:
  name: fleet
spec:
  clusterSelector: {}
  settle: 90
