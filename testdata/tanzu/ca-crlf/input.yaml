apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ca-crlf
  namespace: fleet
  annotations:
    tkg.tanzu.vmware.com/tkg-proxy-ca-cert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tDQpNSUlCaHpDQ0FTMmdBd0lCQWdJVU5NbzZ2NjAxRnZaTlhNMjJHblQ1bHdOUStaOHdDZ1lJS29aSXpqMEVBd0l3DQpHVEVYTUJVR0ExVUVBd3dPUlhoaGJYQnNaU0JTYjI5MElFRXdIaGNOTWpZeE1qSTFNVEV5TXpReVdoY05ORFl4DQpNakl3TVRFeU16UXlXakFaTVJjd0ZRWURWUVFEREE1RmVHRnRjR3hsSUZKdmIzUWdRVEJaTUJNR0J5cUdTTTQ5DQpBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJLcUFsZDJHTDUzcVBMalNkYXVzTHF5bHBob0QzdE5hTTJBVnRQWWRPc2xJDQoyeHdMS0xCR1lFdFhLeG4raGR5NlBuRnYwYjVBRWNZYmhRcXpCUXBlT0RhalV6QlJNQjBHQTFVZERnUVdCQlRIDQpLQnp4UjZtRnI4N2cxUXlCQXpaS1J6RHFpREFmQmdOVkhTTUVHREFXZ0JUSEtCenhSNm1Gcjg3ZzFReUJBelpLDQpSekRxaURBUEJnTlZIUk1CQWY4RUJUQURBUUgvTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSUNhc0hZYlhmeGt5DQphcTdyR0VmeGxxL2xJK1gzWTRuZGdEazdQZlhwdElPekFpRUE0cmxnVmVrTzNjNHYwV1ExQkM3a1NXSEZoNG9BDQpkRGorWEV2ZE9IQ1U1b009DQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tDQo=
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
  name: ca-crlf-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
