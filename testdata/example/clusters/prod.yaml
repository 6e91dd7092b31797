apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: fleet
  labels: {cni: cilium, cloud: vsphere}
spec:
  controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}
  clusterNetwork:
    pods: {cidrBlocks: [10.244.0.0/16]}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: prod}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: prod}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereCluster
metadata: {name: prod, namespace: fleet}
spec:
  controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}
  server: vcenter.example.com
  thumbprint: "01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67"
  identityRef: {kind: Secret, name: prod-vcenter}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: prod, namespace: fleet}
spec:
  version: v1.34.2
