watches:
- {group: rbac.authorization.k8s.io, version: v1, kind: Role}
- {group: rbac.authorization.k8s.io, version: v1, kind: RoleBinding}
- {version: v1, kind: Secret}
- {version: v1, kind: ResourceQuota}
propagateLabelKeyExcludes: ["*kubernetes.io/*"]
propagateAnnotationKeyExcludes: ["*kubernetes.io/*"]
labelKeys: [team]
annotationKeys: [contact]
subNamespaceLabelKeys: [stage]
subNamespaceAnnotationKeys: [purpose]
namingPolicies:
- {root: "^org$", match: "^org-"}
