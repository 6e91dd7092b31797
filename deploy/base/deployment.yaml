apiVersion: apps/v1
kind: Deployment
metadata:
  name: addons
  namespace: addons-system
  labels:
    app.kubernetes.io/name: addons
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: addons
  template:
    metadata:
      labels:
        app.kubernetes.io/name: addons
    spec:
      serviceAccountName: addons
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      # A management cluster may have no other nodes. The second is the older name of the first.
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      # A preference only, so that a one-node management cluster still runs both.
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: addons
      containers:
      - name: addons
        image: addons:0.2.0
        args:
        - run
        - --leader-elect
        - --health-addr=:18316
        - --metrics-bind-addr=:18317
        - --log-format=json
        ports:
        - {name: health, containerPort: 18316}
        - {name: metrics, containerPort: 18317}
        startupProbe:
          httpGet: {path: /healthz, port: health}
          periodSeconds: 2
          timeoutSeconds: 5
          failureThreshold: 60
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          periodSeconds: 20
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          limits: {memory: 768Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        terminationMessagePolicy: FallbackToLogsOnError
