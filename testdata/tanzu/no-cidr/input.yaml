apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: no-cidr
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks: []
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: no-cidr-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
