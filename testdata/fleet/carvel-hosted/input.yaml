apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: one
  namespace: fleet
spec:
  paused: false
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: one-kapp-controller-package
  namespace: fleet
spec:
  format: Carvel
  nodeSelector: {}
  kappController:
    deployment:
      hostNetwork: false
