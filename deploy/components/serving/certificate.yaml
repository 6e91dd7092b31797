apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: addons-self-signed
  namespace: addons-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: addons-serving
  namespace: addons-system
spec:
  secretName: addons-serving
  issuerRef: {kind: Issuer, name: addons-self-signed}
  dnsNames:
  - addons-webhook.addons-system.svc
