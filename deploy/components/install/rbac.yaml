apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-install
rules:
- apiGroups: [packaging.carvel.dev]
  resources: [packageinstalls]
  verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: addons-install
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: addons-install}
subjects:
- {kind: ServiceAccount, name: addons, namespace: addons-system}
