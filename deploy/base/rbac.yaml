apiVersion: v1
kind: ServiceAccount
metadata:
  name: addons
  namespace: addons-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: addons
rules:
# Profiles create configs. Changing an object's owners takes the right to delete it.
- apiGroups: [run.tanzu.vmware.com]
  resources: [kappcontrollerconfigs]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [run.tanzu.vmware.com]
  resources: [kappcontrollerconfigs/status]
  verbs: [patch]
- apiGroups: [addons.internal]
  resources: [addonconfigs]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [addons.internal]
  resources: [addonprofiles, kappcontrollerprofiles]
  verbs: [get, list, watch]
- apiGroups: [addons.internal]
  resources: [addonconfigs/status, addonprofiles/status, addonrollouts/status, kappcontrollerprofiles/status]
  verbs: [patch]
- apiGroups: [addons.internal]
  resources: [addonrollouts]
  verbs: [get, list, watch, patch]
# It publishes its settings there, for the commands.
- apiGroups: [addons.internal]
  resources: [addoncontrollers]
  verbs: [get, list, watch, create, patch]
# For charts. Nothing watches these until a profile names one.
- apiGroups: [helm.toolkit.fluxcd.io]
  resources: [helmreleases]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [source.toolkit.fluxcd.io]
  resources: [helmcharts, helmrepositories, ocirepositories]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [run.tanzu.vmware.com]
  resources: [clusterbootstraps]
  verbs: [list, watch]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [configmaps, namespaces]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
# For expressions. A kind is watched only once one reads it.
- apiGroups: [infrastructure.cluster.x-k8s.io, controlplane.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [get, list, watch]
# To notice when a kind is installed, changed or removed, and to learn which version a provider's has.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: addons
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: addons}
subjects:
- {kind: ServiceAccount, name: addons, namespace: addons-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: addons-leader-election
  namespace: addons-system
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: addons-leader-election
  namespace: addons-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: addons-leader-election}
subjects:
- {kind: ServiceAccount, name: addons, namespace: addons-system}
