namespace: tkg-system
createNamespace: false
packagingGlobalNamespace: tkg-system
apiPort: 10100
hostNetwork: false
priorityClassName: system-cluster-critical
concurrency: 4
metricsBindAddress: "0"
