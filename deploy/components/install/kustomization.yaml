# Lets configs ask for a PackageInstall, of the packages named here and no others.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- rbac.yaml
patches:
- target: {kind: Deployment, name: addons}
  patch: |-
    - op: add
      path: /spec/template/spec/containers/0/args/-
      value: --install-packages=kapp-controller.carvel.dev
