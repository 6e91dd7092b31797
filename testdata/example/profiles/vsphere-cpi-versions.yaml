# A release of the cloud provider supports one minor of Kubernetes. Add the next before you upgrade a cluster:
# on a minor that is not here the addon has no version, which is an error, and the cluster keeps what it has.
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata: {name: vsphere-cpi-1-34}
spec:
  addon: vsphere-cpi
  clusterSelector:
    matchLabels: {cloud: vsphere}
  enabledIf: kubernetes.minor == 34
  template:
    install: {version: 1.34.0}
---
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata: {name: vsphere-cpi-1-35}
spec:
  addon: vsphere-cpi
  clusterSelector:
    matchLabels: {cloud: vsphere}
  enabledIf: kubernetes.minor == 35
  template:
    install: {version: 1.35.0}
