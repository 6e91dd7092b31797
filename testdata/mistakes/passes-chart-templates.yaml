# Expected: written as typed, with no warning. These are for the chart, for Prometheus and for the agent itself.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  labels: {env: prod}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
---
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata:
  name: web
spec:
  addon: web
  clusterSelector: {}
  template:
    values:
      serviceName: "{{ .Release.Name }}-web"
      summary: "{{ $labels.cluster }} is down"
      listen: ${env:POD_IP}:4317
      schema: {$ref: "#/defs/a", $schema: x}
