ipam:
  mode: cluster-pool
  operator:
    clusterPoolIPv4PodCIDRList:
      - "10.244.0.0/16"
k8sServiceHost: "192.0.2.10"
k8sServicePort: 6443
kubeProxyReplacement: true
