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
    caCerts: !!binary |
      eHl6e3x9fn+AgYKDhIWGh4iJiouMjY6PkJGSk5SVlpeYmZqbnJ2en6ChoqOkpaanqKmqq6
      ytrq+wsbKztLW2t7i5uru8vb6/wMHCw8TFxsfIycrLzM3Oz9DR0tPU1dbX2Nna29zd3t/g
      4eLj5OXm5+jp6uvs7e7v8PHy8/T19vf4+Q==
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
