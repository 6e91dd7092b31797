apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: cidr-ipv6
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks:
      - FD00:100:64:0::/108
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: cidr-ipv6-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
