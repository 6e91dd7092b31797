apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: addons-tenancy
  annotations:
    cert-manager.io/inject-ca-from: addons-system/addons-serving
webhooks:
- name: subnamespaces.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /mutate-accurate-cybozu-com-v2-subnamespace
  rules:
  - apiGroups: [accurate.cybozu.com]
    apiVersions: [v2]
    resources: [subnamespaces]
    operations: [CREATE, UPDATE]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: addons-tenancy
  annotations:
    cert-manager.io/inject-ca-from: addons-system/addons-serving
webhooks:
- name: subnamespaces.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /validate-accurate-cybozu-com-v2-subnamespace
  rules:
  - apiGroups: [accurate.cybozu.com]
    apiVersions: [v2]
    resources: [subnamespaces]
    operations: [CREATE, DELETE]
- name: namespaces.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /validate-v1-namespace
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [namespaces, namespaces/status, namespaces/finalize]
    operations: [CREATE, UPDATE, DELETE]
  matchConditions:
  # So an outage of ours blocks no namespace outside a tree. An objectSelector cannot match a prefix.
  - name: has-an-accurate-label
    expression: >-
      [object, oldObject].exists(o, o != null && has(o.metadata.labels)
      && o.metadata.labels.exists(key, key.startsWith("accurate.cybozu.com/")))
  # Labels can be changed through the subresources too, though Kubernetes' own writes there never do.
  - name: not-a-subresource-or-relabelled
    expression: >-
      request.?subResource.orValue("") == "" || object.metadata.?labels != oldObject.metadata.?labels
