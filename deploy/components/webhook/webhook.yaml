apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: addons
  annotations:
    cert-manager.io/inject-ca-from: addons-system/addons-serving
webhooks:
- name: kappcontrollerconfigs.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  # Status reports the same faults later, so an outage of ours need not block cluster creation.
  failurePolicy: Ignore
  timeoutSeconds: 5
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /validate-run-tanzu-vmware-com-v1alpha3-kappcontrollerconfig
  rules:
  - apiGroups: [run.tanzu.vmware.com]
    apiVersions: [v1alpha3]
    resources: [kappcontrollerconfigs]
    operations: [CREATE, UPDATE]
  matchConditions:
  - name: spec-is-new-or-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
- name: addonprofiles.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 5
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /validate-addons-internal-v1alpha1-addonprofile
  rules:
  - apiGroups: [addons.internal]
    apiVersions: [v1alpha1]
    resources: [addonprofiles]
    operations: [CREATE, UPDATE]
- name: addonrollouts.addons.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 5
  clientConfig:
    service:
      name: addons-webhook
      namespace: addons-system
      path: /validate-addons-internal-v1alpha1-addonrollout
  rules:
  - apiGroups: [addons.internal]
    apiVersions: [v1alpha1]
    resources: [addonrollouts]
    operations: [CREATE, UPDATE]
  matchConditions:
  - name: spec-is-new-or-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
