# Namespace trees. Needs ../serving, without which the controller refuses to start.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- crd
- rbac.yaml
- tenant-roles.yaml
- webhooks.yaml
# The name gets a hash of the content, so a new config restarts the Pods.
configMapGenerator:
- name: addons-tenancy
  namespace: addons-system
  files: [config.yaml]
patches:
- target: {kind: Deployment, name: addons}
  patch: |-
    - op: add
      path: /spec/template/spec/containers/0/args/-
      value: --tenancy-config=/etc/addons/tenancy/config.yaml
- path: deployment-patch.yaml
