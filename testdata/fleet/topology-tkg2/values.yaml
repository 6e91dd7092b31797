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
      MIIBmjCCAT+gAwIBAgIUGqsWpZIG6RzgePLdCwe0aubJjDswCgYIKoZIzj0EAwIw
      GTEXMBUGA1UEAwwORXhhbXBsZSBSb290IEEwIBcNMjYxMjI0MTMxMzQxWhgPMjA2
      NjAxMDEwMDAwMDBaMBkxFzAVBgNVBAMMDkV4YW1wbGUgUm9vdCBBMFkwEwYHKoZI
      zj0CAQYIKoZIzj0DAQcDQgAEfB08XMQ/bgmHts62lPCHRxbxh0mi5TY156eshhAA
      6z1t3GuFEweBjFr1Mt/C3NzALhqs0Q7qHIdjhpJT42seZqNjMGEwHQYDVR0OBBYE
      FE1r9jC69LWRpVwia4lItDTu4kctMA8GA1UdEwEB/wQFMAMBAf8wDgYDVR0PAQH/
      BAQDAgGGMB8GA1UdIwQYMBaAFE1r9jC69LWRpVwia4lItDTu4kctMAoGCCqGSM49
      BAMCA0kAMEYCIQCAMI95TNlOjbi2N6NCtFAT8GE5DlV+1HmCU30lC463twIhANEn
      cAZVb5+9m+oLLldhp/TyvDIAEfQMB15kZBA+Z5aS
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBmDCCAT+gAwIBAgIUF4iq8tlSjwSVV+YYkkqxzwY7nt0wCgYIKoZIzj0EAwIw
      GTEXMBUGA1UEAwwORXhhbXBsZSBSb290IEIwIBcNMjYxMjI0MTMxMzQxWhgPMjA2
      NjAxMDEwMDAwMDBaMBkxFzAVBgNVBAMMDkV4YW1wbGUgUm9vdCBCMFkwEwYHKoZI
      zj0CAQYIKoZIzj0DAQcDQgAEKmNDokPm3Yln5Xr1Jv55QUzu0BJrYeFBdf5jHdxk
      ib6smfAe0C6NdY/C5angp88PIYWp4icTjWQfI063Nfb726NjMGEwHQYDVR0OBBYE
      FDxnHIA8N3GD/Ql/D+rhl3Fa2AwFMA8GA1UdEwEB/wQFMAMBAf8wDgYDVR0PAQH/
      BAQDAgGGMB8GA1UdIwQYMBaAFDxnHIA8N3GD/Ql/D+rhl3Fa2AwFMAoGCCqGSM49
      BAMCA0cAMEQCIGLdx+3v0BjSKWHOxyejDPWddUehx2zmHRKykGyipkjWAiAdBrm6
      hO0VKmET/jCfH9ZyuTQ0J/yeurF0azEHHKy8dQ==
      -----END CERTIFICATE-----
    httpProxy: http://proxy.example:3128
    httpsProxy: http://proxy.example:3129
    noProxy: localhost,.svc
    dangerousSkipTLSVerify: a.example,c.example,d.example
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
