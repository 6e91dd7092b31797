apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ca-from-cluster
  namespace: fleet
  annotations:
    tkg.tanzu.vmware.com/tkg-proxy-ca-cert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lVTk1vNnY2MDFGdlpOWE0yMkduVDVsd05RK1o4d0NnWUlLb1pJemowRUF3SXcKR1RFWE1CVUdBMVVFQXd3T1JYaGhiWEJzWlNCU2IyOTBJRUV3SGhjTk1qWXhNakkxTVRFeU16UXlXaGNOTkRZeApNakl3TVRFeU16UXlXakFaTVJjd0ZRWURWUVFEREE1RmVHRnRjR3hsSUZKdmIzUWdRVEJaTUJNR0J5cUdTTTQ5CkFnRUdDQ3FHU000OUF3RUhBMElBQktxQWxkMkdMNTNxUExqU2RhdXNMcXlscGhvRDN0TmFNMkFWdFBZZE9zbEkKMnh3TEtMQkdZRXRYS3huK2hkeTZQbkZ2MGI1QUVjWWJoUXF6QlFwZU9EYWpVekJSTUIwR0ExVWREZ1FXQkJUSApLQnp4UjZtRnI4N2cxUXlCQXpaS1J6RHFpREFmQmdOVkhTTUVHREFXZ0JUSEtCenhSNm1Gcjg3ZzFReUJBelpLClJ6RHFpREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJQ2FzSFliWGZ4a3kKYXE3ckdFZnhscS9sSStYM1k0bmRnRGs3UGZYcHRJT3pBaUVBNHJsZ1Zla08zYzR2MFdRMUJDN2tTV0hGaDRvQQpkRGorWEV2ZE9IQ1U1b009Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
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
  name: ca-from-cluster-kapp-controller-package
  namespace: fleet
spec:
  kappController:
    deployment: {}
