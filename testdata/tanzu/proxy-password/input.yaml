apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: proxy-password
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
  name: proxy-password-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
    config:
      httpProxy: http://corp%5Csvc:p%40ss#word@proxy.example:3128
