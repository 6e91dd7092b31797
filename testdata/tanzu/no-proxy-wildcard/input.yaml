apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: no-proxy-wildcard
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
  name: no-proxy-wildcard-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
    config:
      noProxy: '*.registry-0.corp.example, registry-1.corp.example, registry-2.corp.example, registry-3.corp.example, registry-4.corp.example, registry-5.corp.example, registry-6.corp.example, registry-7.corp.example, registry-8.corp.example'
