# The plain install. Its parts are in base/, because kustomize lets no overlay refer to a folder above it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- base
