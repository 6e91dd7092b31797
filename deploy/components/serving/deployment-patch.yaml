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
        ports:
        - {name: webhook, containerPort: 9865}
        volumeMounts:
        - {name: serving, mountPath: /etc/addons/serving, readOnly: true}
      volumes:
      - name: serving
        secret: {secretName: addons-serving}
