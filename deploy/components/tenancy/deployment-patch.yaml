apiVersion: apps/v1
kind: Deployment
metadata:
  name: addons
  namespace: addons-system
spec:
  template:
    spec:
      containers:
      - name: addons
        volumeMounts:
        - {name: tenancy, mountPath: /etc/addons/tenancy, readOnly: true}
      volumes:
      - name: tenancy
        configMap: {name: addons-tenancy}
