apiVersion: v1
kind: Service
metadata:
  name: addons-webhook
  namespace: addons-system
spec:
  selector:
    app.kubernetes.io/name: addons
  ports:
  - {name: webhook, port: 443, targetPort: webhook}
