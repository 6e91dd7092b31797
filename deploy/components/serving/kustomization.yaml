# The Service and certificate behind every webhook. List it once, beside the components that need it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- service.yaml
- certificate.yaml
patches:
- target: {kind: Deployment, name: addons}
  patch: |-
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --webhook-cert-dir=/etc/addons/serving}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --webhook-server-port=9865}
- path: deployment-patch.yaml
