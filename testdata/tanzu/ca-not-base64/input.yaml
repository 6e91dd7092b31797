apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ca-not-base64
  namespace: fleet
  annotations:
    tkg.tanzu.vmware.com/tkg-proxy-ca-cert: |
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
  name: ca-not-base64-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
