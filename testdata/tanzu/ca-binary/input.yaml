apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ca-binary
  namespace: fleet
  annotations:
    tkg.tanzu.vmware.com/tkg-proxy-ca-cert: eHl6e3x9fn+AgYKDhIWGh4iJiouMjY6PkJGSk5SVlpeYmZqbnJ2en6ChoqOkpaanqKmqq6ytrq+wsbKztLW2t7i5uru8vb6/wMHCw8TFxsfIycrLzM3Oz9DR0tPU1dbX2Nna29zd3t/g4eLj5OXm5+jp6uvs7e7v8PHy8/T19vf4+Q==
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
  name: ca-binary-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
