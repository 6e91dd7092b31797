apiVersion: v1
kind: ConfigMap
metadata: {name: site, namespace: fleet}
data: {datacenter: dc-1}
