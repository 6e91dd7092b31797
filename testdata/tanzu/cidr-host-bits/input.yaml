apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: cidr-host-bits
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks:
      - 198.52.100.0/12
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: cidr-host-bits-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
