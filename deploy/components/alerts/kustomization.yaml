# Scrapes each replica and alerts on its metrics. Needs the Prometheus Operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- pod-monitor.yaml
- rules.yaml
