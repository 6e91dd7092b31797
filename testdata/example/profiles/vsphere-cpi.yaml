# The chart and its values. The version is in vsphere-cpi-versions.yaml.
apiVersion: addons.internal/v1alpha1
kind: AddonProfile
metadata: {name: vsphere-cpi}
spec:
  addon: vsphere-cpi
  clusterSelector:
    matchLabels: {cloud: vsphere}
  template:
    install:
      chart: {repository: "https://kubernetes.github.io/cloud-provider-vsphere", name: vsphere-cpi}
      namespace: kube-system
    values:
      config:
        enabled: true
        vcenter: {$cel: infrastructure.spec.server}
        # Without one, the chart would not check vCenter's certificate.
        thumbprint: {$cel: infrastructure.spec.thumbprint}
        datacenter: {$cel: 'configMap("site").datacenter'}
        username: {$cel: 'secret(infrastructure.spec.identityRef.name).username'}
        password: {$cel: 'secret(infrastructure.spec.identityRef.name).password'}
        # The chart's defaults name tag categories, which this vCenter does not have.
        region: ""
        zone: ""
