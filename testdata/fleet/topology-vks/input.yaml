apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: one
  namespace: fleet
spec:
  clusterNetwork:
    services:
      cidrBlocks:
      - 100.64.0.0/13
  topology:
    variables:
    - name: osConfiguration
      value:
        systemProxy:
          http: http://proxy.example:3128
          https: http://proxy.example:3129
          noProxy:
          - localhost
          - .svc
        trust:
          additionalTrustedCAs:
          - caCert:
              content: |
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
          - caCert:
              secretRef:
                name: more
                key: b
---
apiVersion: v1
kind: Secret
metadata:
  name: more
  namespace: fleet
stringData:
  b: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJtRENDQVQrZ0F3SUJBZ0lVRjRpcTh0bFNqd1NWVitZWWtrcXh6d1k3bnQwd0NnWUlLb1pJemowRUF3SXcKR1RFWE1CVUdBMVVFQXd3T1JYaGhiWEJzWlNCU2IyOTBJRUl3SUJjTk1qWXhNakkwTVRNeE16UXhXaGdQTWpBMgpOakF4TURFd01EQXdNREJhTUJreEZ6QVZCZ05WQkFNTURrVjRZVzF3YkdVZ1VtOXZkQ0JDTUZrd0V3WUhLb1pJCnpqMENBUVlJS29aSXpqMERBUWNEUWdBRUttTkRva1BtM1lsbjVYcjFKdjU1UVV6dTBCSnJZZUZCZGY1akhkeGsKaWI2c21mQWUwQzZOZFkvQzVhbmdwODhQSVlXcDRpY1RqV1FmSTA2M05mYjcyNk5qTUdFd0hRWURWUjBPQkJZRQpGRHhuSElBOE4zR0QvUWwvRCtyaGwzRmEyQXdGTUE4R0ExVWRFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvCkJBUURBZ0dHTUI4R0ExVWRJd1FZTUJhQUZEeG5ISUE4TjNHRC9RbC9EK3JobDNGYTJBd0ZNQW9HQ0NxR1NNNDkKQkFNQ0EwY0FNRVFDSUdMZHgrM3YwQmpTS1dIT3h5ZWpEUFdkZFVlaHgyem1IUkt5a0d5aXBraldBaUFkQnJtNgpoTzBWS21FVC9qQ2ZIOVp5dVRRMEoveWV1ckYwYXpFSEhLeThkUT09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: one-kapp-controller-package
  namespace: fleet
spec:
  sources:
    topology: true
