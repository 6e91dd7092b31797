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
    - name: proxy
      value:
        httpProxy: http://proxy.example:3128
        httpsProxy: http://proxy.example:3129
        noProxy:
        - localhost
        - .svc
    - name: trust
      value:
        additionalTrustedCAs:
        - name: proxy
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJtakNDQVQrZ0F3SUJBZ0lVR3FzV3BaSUc2UnpnZVBMZEN3ZTBhdWJKakRzd0NnWUlLb1pJemowRUF3SXcKR1RFWE1CVUdBMVVFQXd3T1JYaGhiWEJzWlNCU2IyOTBJRUV3SUJjTk1qWXhNakkwTVRNeE16UXhXaGdQTWpBMgpOakF4TURFd01EQXdNREJhTUJreEZ6QVZCZ05WQkFNTURrVjRZVzF3YkdVZ1VtOXZkQ0JCTUZrd0V3WUhLb1pJCnpqMENBUVlJS29aSXpqMERBUWNEUWdBRWZCMDhYTVEvYmdtSHRzNjJsUENIUnhieGgwbWk1VFkxNTZlc2hoQUEKNnoxdDNHdUZFd2VCakZyMU10L0MzTnpBTGhxczBRN3FISWRqaHBKVDQyc2VacU5qTUdFd0hRWURWUjBPQkJZRQpGRTFyOWpDNjlMV1JwVndpYTRsSXREVHU0a2N0TUE4R0ExVWRFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvCkJBUURBZ0dHTUI4R0ExVWRJd1FZTUJhQUZFMXI5akM2OUxXUnBWd2lhNGxJdERUdTRrY3RNQW9HQ0NxR1NNNDkKQkFNQ0Ewa0FNRVlDSVFDQU1JOTVUTmxPamJpMk42TkN0RkFUOEdFNURsVisxSG1DVTMwbEM0NjN0d0loQU5FbgpjQVpWYjUrOW0rb0xMbGRocC9UeXZESUFFZlFNQjE1a1pCQStaNWFTCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    - name: additionalImageRegistries
      value:
      - host: a.example
        skipTlsVerify: true
      - host: b.example
        caCert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJtRENDQVQrZ0F3SUJBZ0lVRjRpcTh0bFNqd1NWVitZWWtrcXh6d1k3bnQwd0NnWUlLb1pJemowRUF3SXcKR1RFWE1CVUdBMVVFQXd3T1JYaGhiWEJzWlNCU2IyOTBJRUl3SUJjTk1qWXhNakkwTVRNeE16UXhXaGdQTWpBMgpOakF4TURFd01EQXdNREJhTUJreEZ6QVZCZ05WQkFNTURrVjRZVzF3YkdVZ1VtOXZkQ0JDTUZrd0V3WUhLb1pJCnpqMENBUVlJS29aSXpqMERBUWNEUWdBRUttTkRva1BtM1lsbjVYcjFKdjU1UVV6dTBCSnJZZUZCZGY1akhkeGsKaWI2c21mQWUwQzZOZFkvQzVhbmdwODhQSVlXcDRpY1RqV1FmSTA2M05mYjcyNk5qTUdFd0hRWURWUjBPQkJZRQpGRHhuSElBOE4zR0QvUWwvRCtyaGwzRmEyQXdGTUE4R0ExVWRFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvCkJBUURBZ0dHTUI4R0ExVWRJd1FZTUJhQUZEeG5ISUE4TjNHRC9RbC9EK3JobDNGYTJBd0ZNQW9HQ0NxR1NNNDkKQkFNQ0EwY0FNRVFDSUdMZHgrM3YwQmpTS1dIT3h5ZWpEUFdkZFVlaHgyem1IUkt5a0d5aXBraldBaUFkQnJtNgpoTzBWS21FVC9qQ2ZIOVp5dVRRMEoveWV1ckYwYXpFSEhLeThkUT09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    - name: imageRepository
      value:
        host: c.example/tkg
        tlsCertificateValidation: false
    - name: skipTLSVerify
      value:
      - d.example
---
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: one-kapp-controller-package
  namespace: fleet
spec:
  sources:
    topology: true
