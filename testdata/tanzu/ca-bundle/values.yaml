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
    caCerts: |+
      -----BEGIN CERTIFICATE-----
      MIIBhzCCAS2gAwIBAgIUNMo6v601FvZNXM22GnT5lwNQ+Z8wCgYIKoZIzj0EAwIw
      GTEXMBUGA1UEAwwORXhhbXBsZSBSb290IEEwHhcNMjYxMjI1MTEyMzQyWhcNNDYx
      MjIwMTEyMzQyWjAZMRcwFQYDVQQDDA5FeGFtcGxlIFJvb3QgQTBZMBMGByqGSM49
      AgEGCCqGSM49AwEHA0IABKqAld2GL53qPLjSdausLqylphoD3tNaM2AVtPYdOslI
      2xwLKLBGYEtXKxn+hdy6PnFv0b5AEcYbhQqzBQpeODajUzBRMB0GA1UdDgQWBBTH
      KBzxR6mFr87g1QyBAzZKRzDqiDAfBgNVHSMEGDAWgBTHKBzxR6mFr87g1QyBAzZK
      RzDqiDAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCICasHYbXfxky
      aq7rGEfxlq/lI+X3Y4ndgDk7PfXptIOzAiEA4rlgVekO3c4v0WQ1BC7kSWHFh4oA
      dDj+XEvdOHCU5oM=
      -----END CERTIFICATE-----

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
