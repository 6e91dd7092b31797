ipam:
  mode: cluster-pool
  operator:
    clusterPoolIPv4PodCIDRList:
      - "10.245.0.0/16"
k8sServiceHost: stub.invalid
k8sServicePort: 6443
kubeProxyReplacement: true
