# Kubernetes' edit takes in view, and admin takes in edit. SubNamespaces have their roles in ../tenancy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-config-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [run.tanzu.vmware.com]
  resources: [kappcontrollerconfigs]
  verbs: [get, list, watch]
- apiGroups: [addons.internal]
  resources: [addonconfigs]
  verbs: [get, list, watch]
---
# Not status: only the controller may say that a config is ready.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-config-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [run.tanzu.vmware.com]
  resources: [kappcontrollerconfigs]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [addons.internal]
  resources: [addonconfigs]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
# A team's `addons diff` needs the controller's settings, and no RoleBinding can grant a cluster-scoped kind.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons-settings-viewer
rules:
- apiGroups: [addons.internal]
  resources: [addoncontrollers]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: addons-settings-viewer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: addons-settings-viewer}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: system:authenticated}
