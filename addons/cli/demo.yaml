# The fleet of `addons demo`.
apiVersion: v1
kind: Namespace
metadata: {name: demo}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod, namespace: demo}
spec:
  clusterNetwork: {services: {cidrBlocks: [100.64.0.0/13]}}
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata: {name: prod-kapp-controller-package, namespace: demo}
spec: {}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: dc1-east, namespace: demo, labels: {site: dc1}}
spec:
  clusterNetwork: {services: {cidrBlocks: [10.96.0.0/12]}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: dc1-west, namespace: demo, labels: {site: dc1}}
spec:
  clusterNetwork: {services: {cidrBlocks: ["fd00:10:96::/112"]}}
---
apiVersion: v1
kind: Secret
metadata: {name: corp-proxy, namespace: demo}
stringData:
  httpsProxy: http://svc:not-a-real-password@proxy.example:3128
  noProxy: .svc,.cluster.local,10.0.0.0/8
---
apiVersion: addons.internal/v1alpha1
kind: KappControllerProfile
metadata: {name: behind-proxy}
spec:
  clusterSelector: {matchLabels: {site: dc1}}
  template:
    sources:
      proxy: {secretRef: {name: corp-proxy}}
      caCerts:
      - secretKeyRef: {name: corp-ca, key: ca.crt}
