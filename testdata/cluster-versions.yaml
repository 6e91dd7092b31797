# One Cluster's spec as each version of Cluster API has it, with every field that only that version has.
v1beta1:
  controlPlaneEndpoint: {host: "", port: 0}
  clusterNetwork: {apiServerPort: 0, services: {cidrBlocks: [10.96.0.0/12]}, pods: {cidrBlocks: []}}
  controlPlaneRef: &ref {apiVersion: x.example/v1, kind: X, name: x, namespace: fleet, uid: u, resourceVersion: "1", fieldPath: f}
  infrastructureRef: *ref
  topology:
    class: quick
    classNamespace: classes
    version: v1.33.0
    rolloutAfter: "2030-01-01T00:00:00Z"
    variables: &variables
    - {name: blanks, value: {text: "", map: {}, port: 0, paused: false}, definitionFrom: inline}
    - {name: "off", value: false}
    controlPlane:
      <<: &machines
        metadata: {}
        replicas: 0
        variables: {overrides: *variables}
        nodeDrainTimeout: 90m
        nodeDeletionTimeout: 0s
        nodeVolumeDetachTimeout: 1m1.9s
      rollout: {after: "2030-01-01T02:00:00+02:00"}
      machineHealthCheck: &check
        enable: false
        maxUnhealthy: 0
        unhealthyRange: "[1-2]"
        nodeStartupTimeout: 10m
        remediationTemplate: *ref
        unhealthyConditions: [{type: Ready, status: "False", timeout: 300s}]
        unhealthyMachineConditions: [{type: UpToDate, status: Unknown, timeout: 0s}]
    workers:
      machineDeployments:
      - <<: *machines
        name: md
        class: worker
        failureDomain: ""
        machineHealthCheck: *check
        strategy:
          type: RollingUpdate
          remediation: {maxInFlight: 20%}
          rollingUpdate: {maxSurge: 1, maxUnavailable: 0, deletePolicy: Oldest}
      - {name: bare, class: worker, metadata: {labels: {blank: ""}}, machineHealthCheck: {}}
      machinePools:
      - {<<: *machines, name: mp, class: pool}
v1beta2:
  paused: false
  clusterNetwork: {services: {cidrBlocks: [10.96.0.0/12]}}
  controlPlaneRef: &ref2 {apiGroup: x.example, kind: X, name: x}
  infrastructureRef: *ref2
  topology:
    classRef: {name: quick, namespace: classes}
    version: v1.33.0
    variables: &variables2
    - {name: blanks, value: {text: "", map: {}, port: 0, paused: false}}
    - {name: "off", value: false}
    controlPlane:
      <<: &machines2
        replicas: 0
        variables: {overrides: *variables2}
        deletion: &deletion {nodeDrainTimeoutSeconds: 5400, nodeDeletionTimeoutSeconds: 0, nodeVolumeDetachTimeoutSeconds: 61}
      rollout: {after: "2030-01-01T00:00:00Z"}
      healthCheck: &check2
        enabled: false
        checks:
          nodeStartupTimeoutSeconds: 600
          unhealthyNodeConditions: [{type: Ready, status: "False", timeoutSeconds: 300}]
          unhealthyMachineConditions: [{type: UpToDate, status: Unknown, timeoutSeconds: 0}]
        remediation: &remediation
          templateRef: {apiVersion: x.example/v1, kind: X, name: x}
          triggerIf: {unhealthyLessThanOrEqualTo: 0, unhealthyInRange: "[1-2]"}
    workers:
      machineDeployments:
      - <<: *machines2
        name: md
        class: worker
        deletion: {<<: *deletion, order: Oldest}
        healthCheck: {<<: *check2, remediation: {<<: *remediation, maxInFlight: 20%}}
        rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
      - {name: bare, class: worker, metadata: {labels: {blank: ""}}}
      machinePools:
      - {<<: *machines2, name: mp, class: pool}
