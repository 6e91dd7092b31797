apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: addons
  namespace: addons-system
spec:
  maxUnavailable: 1
  # A replica that never becomes ready must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: addons
