# For RoleBindings in tenants' namespaces. The editor also joins Kubernetes' admin, and the viewer view.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-subnamespace-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups: [accurate.cybozu.com]
  resources: [subnamespaces]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-subnamespace-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [accurate.cybozu.com]
  resources: [subnamespaces]
  verbs: [get, list, watch]
---
# Bound in a template, it lets someone make their own namespace an instance of it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-template-user
rules:
- apiGroups: [""]
  resources: [namespaces]
  verbs: [use]
