# Lets whoever may view or edit a namespace do the same to its configs, and every user read the controller's settings.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- roles.yaml
