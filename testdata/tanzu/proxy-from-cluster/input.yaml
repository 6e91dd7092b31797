apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: proxy-from-cluster
  namespace: fleet
  annotations:
    tkg.tanzu.vmware.com/tkg-http-proxy: http://proxy.example:3128
    tkg.tanzu.vmware.com/tkg-https-proxy: http://proxy.example:3129
    tkg.tanzu.vmware.com/tkg-no-proxy: 100.64.0.0/13,.svc,.svc.cluster.local,localhost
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
  name: proxy-from-cluster-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
