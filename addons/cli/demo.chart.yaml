# The chart that `addons demo` upgrades. It adds the Clusters, with the labels `site` and `ring`.
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata: {name: ingress}
spec:
  addon: ingress
  clusterSelector: {matchLabels: {site: edge}}
  template:
    install:
      chart: {repository: "https://charts.example", name: ingress}
      version: 1.0.0
    values:
      domain: {$cel: 'cluster.metadata.name + ".example"'}
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata: {name: edge}
spec:
  clusterSelector: {matchLabels: {site: edge}}
  addons: [ingress]
  waves:
  - {name: canary, clusterSelector: {matchLabels: {ring: canary}}, soak: 2s}
  - {name: early, clusterSelector: {matchLabels: {ring: early}}, maxUpdating: 1}
  - {name: rest, maxUpdating: 50%, approval: true}
  checks:
  - cluster: {condition: Available}
  settle: 0s
  stableFor: 0s
  onFailure: Rollback
