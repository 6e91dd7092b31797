# Expected: a warning that a profile has no `namespace`, which names `namespaceSelector`.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: lab
  namespace: research
  labels: {env: dev}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: shop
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
  namespace: research
spec:
  addon: web
  clusterSelector: {}
  template:
    values:
      debug: true
