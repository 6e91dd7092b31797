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
  resources: [kappcontrollerprofiles]
  verbs: [get, list, watch]
- apiGroups: [addons.internal]
  resources: [kappcontrollerprofiles/status]
  verbs: [patch]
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
  verbs: [create]
# To notice when one of these kinds is installed, changed or removed.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
  - clusterbootstraps.run.tanzu.vmware.com
  - kappcontrollerconfigs.run.tanzu.vmware.com
  - kappcontrollerprofiles.addons.internal
  - packageinstalls.packaging.carvel.dev
  verbs: [list, watch]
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
---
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
---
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
