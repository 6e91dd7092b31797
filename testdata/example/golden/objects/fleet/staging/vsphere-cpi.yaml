apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: staging-vsphere-cpi
  namespace: fleet
  labels:
    addons.internal/addon: vsphere-cpi
  annotations:
    addons.internal/install: '{"version": "1.35.0", "repository": "https://kubernetes.github.io/cloud-provider-vsphere", "name": "vsphere-cpi", "namespace": "kube-system"}'
spec:
  chartRef:
    kind: HelmChart
    name: vsphere-cpi-1-35-0-69c36fea09
  valuesFrom:
  - kind: Secret
    name: staging-vsphere-cpi-data-values
    valuesKey: values.yaml
  kubeConfig:
    secretRef:
      name: staging-kubeconfig
      key: value
  releaseName: vsphere-cpi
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
  name: staging-vsphere-cpi-data-values
  namespace: fleet
  labels:
    addons.internal/addon: vsphere-cpi
type: Opaque
data:
  values.yaml: IyBDcmVkZW50aWFscyBhcmUgbWFza2VkLCBzbyBkbyBub3QgYXBwbHkgdGhpcy4KY29uZmlnOgogIGRhdGFjZW50ZXI6IGRjLTEKICBlbmFibGVkOiB0cnVlCiAgcGFzc3dvcmQ6ICIqKioiCiAgcmVnaW9uOiAiIgogIHRodW1icHJpbnQ6ICIwMToyMzo0NTo2Nzo4OTpBQjpDRDpFRjowMToyMzo0NTo2Nzo4OTpBQjpDRDpFRjowMToyMzo0NTo2NyIKICB1c2VybmFtZTogIioqKiIKICB2Y2VudGVyOiB2Y2VudGVyLmV4YW1wbGUuY29tCiAgem9uZTogIiIK
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: vsphere-cpi-1-35-0-69c36fea09
  namespace: fleet
  labels:
    addons.internal/chart-source: "true"
spec:
  url: https://kubernetes.github.io/cloud-provider-vsphere
  interval: 10m
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata:
  name: vsphere-cpi-1-35-0-69c36fea09
  namespace: fleet
  labels:
    addons.internal/chart-source: "true"
spec:
  chart: vsphere-cpi
  version: 1.35.0
  sourceRef:
    kind: HelmRepository
    name: vsphere-cpi-1-35-0-69c36fea09
  interval: 10m
