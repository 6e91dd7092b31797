apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: one
  namespace: fleet
spec:
  clusterNetwork:
    services:
      cidrBlocks:
      - 100.64.0.0/13
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: one-kapp-controller-package
  namespace: fleet
spec:
  nodeSelector:
    pool: system
    kubernetes.io/os: linux
