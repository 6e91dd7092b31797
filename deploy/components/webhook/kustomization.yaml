# Refuses a config that could never render. Needs ../serving.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- webhook.yaml
