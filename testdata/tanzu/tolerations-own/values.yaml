namespace: tkg-system
kappController:
  globalNamespace: tkg-system
  deployment:
    coreDNSIP: 100.64.0.10
    hostNetwork: true
    priorityClassName: system-cluster-critical
    concurrency: 4
    tolerations:
    - effect: NoExecute
      key: dedicated
      operator: Equal
      value: infra
    - effect: NoSchedule
      key: node-role.kubernetes.io/control-plane
    apiPort: 10100
    metricsBindAddress: "0"
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
