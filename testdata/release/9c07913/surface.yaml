# What users of the release may rely on. Later releases may add to it, and never drop.

# Each command's flags, with a value that it takes, or null if it takes none.
flags:
  run:
    --kubeconfig: absent-kubeconfig
    --context: management
    --honor-skip-tls-verify: null
    --install-packages: a.example.com,b.example.com
    --health-addr: "127.0.0.1:0"
    --metrics-bind-addr: "0"
    --webhook-cert-dir: .
    --webhook-server-host: 127.0.0.1
    --webhook-server-port: "9865"
    --log-format: json
    --leader-elect: null
    --leader-elect-id: lease
    --leader-elect-namespace: addons-system
    --leader-elect-lease-duration: 1m30s
    --leader-elect-renew-deadline: 10s
    --leader-elect-retry-period: 500ms
    --cluster-concurrency: "8"
    --sync-period: 1h
    --watch-timeout: 75s
    --kube-api-qps: "2.5"
    --kube-api-burst: "10"
    --tenancy-config: tenancy.yaml
    --webhook-allow-cascading-deletion: "false"
    --namespace: fleet
    --watch-filter: shard-1
  render:
    -n: fleet
    --namespace: fleet
    -o: json
    --output: yaml
    --values: null
    --honor-skip-tls-verify: null
    --install-packages: a.example.com,b.example.com
  status:
    <<: &live
      --kubeconfig: absent-kubeconfig
      --context: management
      -n: fleet
      --namespace: fleet
      -A: null
      --all-namespaces: null
      -l: site=dc1
      --selector: site in (dc1,dc2)
      -o: json
      --output: yaml
      --honor-skip-tls-verify: null
      --install-packages: a.example.com,b.example.com
    --wait: null
    --timeout: 30s
  diff: &with-files
    <<: *live
    -f: stored.yaml
    --filename: stored.yaml
  explain: *with-files
  demo:
    --keep: null
  completion: {}

# Under the page of docs/ that explains them.
reasons:
  operations.md: [Rendered, NoCluster, Conflict, InvalidInput, MissingReference, WriteFailed, Paused, Repaired,
    InstallSucceeded, Installing, InstallFailed, NotAllowed, MissingCRD, ManagedByTanzu]
  commands.md: [Pending, NoConfig, Ignored]
  fleet.md: [Applied, InvalidInput, WriteFailed, Conflict]
  tenancy.md: [Conflict, Refused, InvalidInput, HoldsClusters, WriteFailed, Repaired]

# The path and type of each field that `-o` gives.
output:
  render:
  - .apiVersion str
  - .items[].apiVersion str
  - .items[].data.tolerations.yaml str
  - .items[].data.values.yaml str
  - .items[].kind str
  - .items[].metadata.annotations.ext.packaging.carvel.dev/ytt-paths-from-secret-name.0 str
  - .items[].metadata.labels.addons.internal/addon str
  - .items[].metadata.labels.tkg.tanzu.vmware.com/cluster-name str
  - .items[].metadata.name str
  - .items[].metadata.namespace str
  - .items[].metadata.ownerReferences[].apiVersion str
  - .items[].metadata.ownerReferences[].kind str
  - .items[].metadata.ownerReferences[].name str
  - .items[].metadata.ownerReferences[].uid str
  - .items[].spec.cluster.kubeconfigSecretRef.key str
  - .items[].spec.cluster.kubeconfigSecretRef.name str
  - .items[].spec.noopDelete bool
  - .items[].spec.packageRef.refName str
  - .items[].spec.packageRef.versionSelection.constraints str
  - .items[].spec.values[].secretRef.name str
  - .items[].type str
  - .kind str
  status:
  - .items[].cluster null
  - .items[].cluster str
  - .items[].config null
  - .items[].config str
  - .items[].drift str
  - .items[].message str
  - .items[].namespace str
  - .items[].ready bool
  - .items[].ready null
  - .items[].reason str
  - .totals.drifted int
  - .totals.noConfig int
  - .totals.notReady int
  - .totals.ready int
  diff:
  - .clusters[].changes[].action str
  - .clusters[].changes[].metadata[].field str
  - .clusters[].changes[].metadata[].new any
  - .clusters[].changes[].metadata[].note str
  - .clusters[].changes[].metadata[].old any
  - .clusters[].changes[].object str
  - .clusters[].changes[].values[].field str
  - .clusters[].changes[].values[].new any
  - .clusters[].changes[].values[].note str
  - .clusters[].changes[].values[].old any
  - .clusters[].cluster str
  - .clusters[].namespace str
  - .clusters[].valuesChange bool
  - .notRendered[] str
  - .paused[] str
  - .summary.clusters int
  - .summary.metadataOnly int
  - .summary.values int
  explain NAME:
  - .candidates[].link str
  - .candidates[].name str
  - .candidates[].verdict str
  - .changes[].action str
  - .changes[].metadata[].field str
  - .changes[].metadata[].new any
  - .changes[].metadata[].note str
  - .changes[].metadata[].old any
  - .changes[].object str
  - .changes[].values[].field str
  - .changes[].values[].new any
  - .changes[].values[].note str
  - .changes[].values[].old any
  - .cluster str
  - .conditions[].message str
  - .conditions[].reason str
  - .conditions[].status str
  - .conditions[].type str
  - .config str
  - .decision.action str
  - .decision.reason str
  - .namespace str
  - .profiles[].name str
  - .profiles[].priority int
  - .profiles[].used bool
  - .values[].field str
  - .values[].note str
  - .values[].overrode[].source str
  - .values[].overrode[].value any
  - .values[].source str
  - .values[].value any
  explain -l:
  - .items[].candidates[].link str
  - .items[].candidates[].name str
  - .items[].candidates[].verdict str
  - .items[].changes[].action str
  - .items[].changes[].metadata[].field str
  - .items[].changes[].metadata[].new any
  - .items[].changes[].metadata[].note str
  - .items[].changes[].metadata[].old any
  - .items[].changes[].object str
  - .items[].changes[].values[].field str
  - .items[].changes[].values[].new any
  - .items[].changes[].values[].note str
  - .items[].changes[].values[].old any
  - .items[].cluster str
  - .items[].conditions[].message str
  - .items[].conditions[].reason str
  - .items[].conditions[].status str
  - .items[].conditions[].type str
  - .items[].config null
  - .items[].config str
  - .items[].decision null
  - .items[].decision.action str
  - .items[].decision.reason str
  - .items[].errors[] str
  - .items[].namespace str
  - .items[].profiles[].name str
  - .items[].profiles[].priority int
  - .items[].profiles[].used bool
  - .items[].values[].field str
  - .items[].values[].note str
  - .items[].values[].overrode[].source str
  - .items[].values[].overrode[].value any
  - .items[].values[].source str
  - .items[].values[].value any
  - .items[].warnings[] str

# Each sample's name with its labels, and then the values of three labels.
metrics:
  names:
  - addons_ca_expiry_timestamp_seconds
  - addons_configs reason
  - addons_drifted_objects controller
  - addons_profile_failures reason
  - addons_repairs_total controller
  - controller_runtime_active_workers controller
  - controller_runtime_max_concurrent_reconciles controller
  - controller_runtime_reconcile_errors_total controller
  - controller_runtime_reconcile_panics_total controller
  - controller_runtime_reconcile_time_seconds_bucket controller le
  - controller_runtime_reconcile_time_seconds_count controller
  - controller_runtime_reconcile_time_seconds_sum controller
  - controller_runtime_reconcile_total controller result
  - controller_runtime_terminal_reconcile_errors_total controller
  - leader_election_master_status name
  - rest_client_requests_total code host method
  - workqueue_adds_total controller name
  - workqueue_depth controller name
  - workqueue_longest_running_processor_seconds controller name
  - workqueue_queue_duration_seconds_bucket controller le name
  - workqueue_queue_duration_seconds_count controller name
  - workqueue_queue_duration_seconds_sum controller name
  - workqueue_retries_total controller name
  - workqueue_unfinished_work_seconds controller name
  - workqueue_work_duration_seconds_bucket controller le name
  - workqueue_work_duration_seconds_count controller name
  - workqueue_work_duration_seconds_sum controller name
  controller:
  - kappcontrollerconfig
  - kappcontrollerprofile
  - kappcontrollerprofile-status
  - namespace
  - propagate-resourcequota
  - propagate-role.rbac.authorization.k8s.io
  - propagate-rolebinding.rbac.authorization.k8s.io
  - propagate-secret
  - subnamespace
  reason:
  - Conflict
  - InvalidInput
  - MissingReference
  - NoCluster
  - Paused
  - Rendered
  - WriteFailed
  result:
  - error
  - requeue
  - requeue_after
  - success
