apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: staging
  namespace: fleet
  labels: {cni: cilium, cloud: vsphere}
spec:
  # Cluster API fills in controlPlaneEndpoint. Until then Cilium waits, and golden/ has a stub.
  clusterNetwork:
    pods: {cidrBlocks: [10.245.0.0/16]}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: staging}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: staging}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereCluster
metadata: {name: staging, namespace: fleet}
spec:
  controlPlaneEndpoint: {host: 192.0.2.20, port: 6443}
  server: vcenter.example.com
  thumbprint: "01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67"
  identityRef: {kind: Secret, name: staging-vcenter}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: staging, namespace: fleet}
spec:
  version: v1.35.0
