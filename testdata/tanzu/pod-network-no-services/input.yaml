apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: pod-network-no-services
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: pod-network-no-services-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment:
      hostNetwork: false
