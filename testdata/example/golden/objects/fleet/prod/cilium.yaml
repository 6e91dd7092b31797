apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: cilium-1-19-6-0bf2e9855e
  namespace: fleet
  labels:
    addons.internal/chart-source: "true"
spec:
  url: https://helm.cilium.io
  interval: 10m
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata:
  name: cilium-1-19-6-0bf2e9855e
  namespace: fleet
  labels:
    addons.internal/chart-source: "true"
spec:
  chart: cilium
  version: 1.19.6
  sourceRef:
    kind: HelmRepository
    name: cilium-1-19-6-0bf2e9855e
  interval: 10m
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: prod-cilium
  namespace: fleet
  labels:
    addons.internal/addon: cilium
  annotations:
    addons.internal/install: '{"version": "1.19.6", "repository": "https://helm.cilium.io", "name": "cilium", "namespace": "kube-system"}'
spec:
  chartRef:
    kind: HelmChart
    name: cilium-1-19-6-0bf2e9855e
  valuesFrom:
  - kind: Secret
    name: prod-cilium-data-values
    valuesKey: values.yaml
  kubeConfig:
    secretRef:
      name: prod-kubeconfig
      key: value
  releaseName: cilium
  targetNamespace: kube-system
  storageNamespace: kube-system
  install:
    strategy:
      name: RetryOnFailure
      retryInterval: 1m
    crds: CreateReplace
    createNamespace: true
  upgrade:
    strategy:
      name: RetryOnFailure
      retryInterval: 1m
    crds: CreateReplace
  interval: 10m
  timeout: 5m
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-cilium-data-values
  namespace: fleet
  labels:
    addons.internal/addon: cilium
type: Opaque
data:
  values.yaml: aXBhbToKICBtb2RlOiBjbHVzdGVyLXBvb2wKICBvcGVyYXRvcjoKICAgIGNsdXN0ZXJQb29sSVB2NFBvZENJRFJMaXN0OgogICAgICAtICIxMC4yNDQuMC4wLzE2IgprOHNTZXJ2aWNlSG9zdDogIjE5Mi4wLjIuMTAiCms4c1NlcnZpY2VQb3J0OiA2NDQzCmt1YmVQcm94eVJlcGxhY2VtZW50OiB0cnVlCg==
