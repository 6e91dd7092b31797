apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: cidr-comma
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks:
      - 10.96.0.0/12,fd00:10:96::/112
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: cidr-comma-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
