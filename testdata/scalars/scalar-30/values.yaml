namespace: tkg-system
kappController:
  globalNamespace: tkg-system
  deployment:
    coreDNSIP: 100.64.0.10
    hostNetwork: true
    priorityClassName: system-cluster-critical
    concurrency: 4
    tolerations:
    - key: CriticalAddonsOnly
      operator: Exists
    - effect: NoSchedule
      key: node-role.kubernetes.io/control-plane
    - effect: NoSchedule
      key: node-role.kubernetes.io/master
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
    - effect: NoSchedule
      key: node.cloudprovider.kubernetes.io/uninitialized
      value: "true"
    apiPort: 10100
    metricsBindAddress: "0"
  config:
    noProxy: a\b
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
