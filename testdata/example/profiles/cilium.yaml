apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata: {name: cilium}
spec:
  addon: cilium
  clusterSelector:
    matchLabels: {cni: cilium}
  template:
    install:
      chart: {repository: "https://helm.cilium.io", name: cilium}
      version: 1.19.6
      namespace: kube-system
    values:
      # Without kube-proxy, Cilium cannot reach the API server through its Service.
      kubeProxyReplacement: true
      k8sServiceHost: {$cel: cluster.spec.controlPlaneEndpoint.host}
      k8sServicePort: {$cel: cluster.spec.controlPlaneEndpoint.port}
      ipam:
        mode: cluster-pool
        operator:
          clusterPoolIPv4PodCIDRList: {$cel: network.podRanges}
