apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: skip-tls-config-only
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks:
      - 100.64.0.0/13
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: skip-tls-config-only-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
    config:
      dangerousSkipTLSVerify: registry.example
