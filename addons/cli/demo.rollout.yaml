# What `addons demo` stages changes over. It adds the Clusters, with the labels `site` and `ring`.
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata: {name: edge-proxy}
spec:
  clusterSelector: {matchLabels: {site: edge}}
  template:
    kappController:
      config: {httpsProxy: "http://old-proxy.example:3128"}
      deployment: {hostNetwork: false}
---
apiVersion: addons.internal/v1alpha1
kind: AddonRollout
metadata: {name: edge}
spec:
  clusterSelector: {matchLabels: {site: edge}}
  waves:
  - {name: canary, clusterSelector: {matchLabels: {ring: canary}}, soak: 3s}
  - {name: early, clusterSelector: {matchLabels: {ring: early}}, maxUpdating: 1}
  - {name: rest, maxUpdating: 50%, approval: true}
  checks:
  - cluster: {condition: ProxyReachable}
  settle: 0s
  stableFor: 1s
  timeout: 3s
  onFailure: Rollback
