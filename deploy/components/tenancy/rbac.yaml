apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-tenancy
rules:
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch, create, patch, delete]
# It creates none, but the namespace webhook asks for that right of whoever sets a parent.
- apiGroups: [accurate.cybozu.com]
  resources: [subnamespaces]
  verbs: [get, list, watch, create, patch]
- apiGroups: [accurate.cybozu.com]
  resources: [subnamespaces/status]
  verbs: [patch]
# To tell an uninstall from the deletion of one SubNamespace.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [subnamespaces.accurate.cybozu.com]
  verbs: [get]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
# The kinds in config.yaml.
- apiGroups: [""]
  resources: [secrets, resourcequotas]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, patch, delete]
# Copies of Roles and RoleBindings grant rights that the controller itself lacks.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles]
  verbs: [bind, escalate]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles]
  verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: addons-tenancy
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: addons-tenancy}
subjects:
- {kind: ServiceAccount, name: addons, namespace: addons-system}
