namespace: tkg-system
kappController:
  globalNamespace: tkg-system
  deployment:
    coreDNSIP: 100.64.0.10
    hostNetwork: true
    priorityClassName: system-cluster-critical
    concurrency: 4
    tolerations:
    - key: CriticalAddonsOnly
      operator: Exists
    - effect: NoSchedule
      key: node-role.kubernetes.io/control-plane
    - effect: NoSchedule
      key: node-role.kubernetes.io/master
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
    - effect: NoSchedule
      key: node.cloudprovider.kubernetes.io/uninitialized
      value: "true"
    apiPort: 10100
    metricsBindAddress: "0"
  config:
    caCerts: |
      -----BEGIN CERTIFICATE-----
      MIIBhzCCAS2gAwIBAgIUT9zv6uhi+7xJyEtZQHwfyaEKoRwwCgYIKoZIzj0EAwIw
      GTEXMBUGA1UEAwwORXhhbXBsZSBSb290IEIwHhcNMjYxMjI1MTEyMzQyWhcNNDYx
      MjIwMTEyMzQyWjAZMRcwFQYDVQQDDA5FeGFtcGxlIFJvb3QgQjBZMBMGByqGSM49
      AgEGCCqGSM49AwEHA0IABHlHAxEuKO6SlwRZv7e5i+8UIIW9XMZATvNWZwyszDwD
      fmeGCcHvV/EQIHg3D1SWkdybe81PT2nwfjJ11/ew+yyjUzBRMB0GA1UdDgQWBBSO
      6pWUMVH1LP8F/XsF417ubgOnMTAfBgNVHSMEGDAWgBSO6pWUMVH1LP8F/XsF417u
      bgOnMTAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCICTtzHuuwfiD
      9weZaxrEMICpUN7Eca0HQpF7f7E6OfiaAiEAohQFlanItZXtibZ/4tRj5Z0kuAKM
      S3TFzd4zmVRAi0g=
      -----END CERTIFICATE-----
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
