apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ca-bundle
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 100.96.0.0/11
    services:
      cidrBlocks:
      - 100.64.0.0/13
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: ca-bundle-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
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

