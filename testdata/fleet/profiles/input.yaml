apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: one
  namespace: fleet
  labels:
    site: dc1
spec:
  clusterNetwork:
    services:
      cidrBlocks:
      - 100.64.0.0/13
---
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata:
  name: base
spec:
  clusterSelector: {}
  template:
    namespace: kapp
    kappController:
      deployment:
        concurrency: 2
        tolerations:
        - operator: Exists
---
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata:
  name: dc1
spec:
  clusterSelector:
    matchLabels:
      site: dc1
  template:
    kappController:
      deployment:
        concurrency: 8
  priority: 10
