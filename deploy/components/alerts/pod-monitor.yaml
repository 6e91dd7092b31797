apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: addons
  namespace: addons-system
spec:
  # Gives job="addons". The rules need it: other controllers use the same metric names.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: addons
  podMetricsEndpoints:
  - port: metrics
