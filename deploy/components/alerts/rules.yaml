# docs/monitoring.md says what to do about each. Every replica reports the whole fleet, hence `max`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: addons
  namespace: addons-system
spec:
  groups:
  - name: addons
    rules:
    - alert: AddonsDown
      expr: absent(up{job="addons"} == 1)
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: No replica of addons answers, so no Secret is being kept right.
    - alert: AddonsNoLeader
      expr: max by (name) (leader_election_master_status{job="addons"}) == 0
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: No replica holds the Lease {{ $labels.name }}, so nothing is being written.
    - alert: AddonsConfigsNotReady
      expr: max by (addon, reason) (addons_configs{job="addons", reason!~"Rendered|Paused|Held|WaitingForCluster"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: >-
          {{ $value }} configs of {{ or $labels.addon "addons with no profile" }} have the reason
          {{ $labels.reason }}.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
    - alert: AddonsConfigsWaiting
      expr: max by (addon) (addons_configs{job="addons", reason="WaitingForCluster"}) > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: >-
          Some config of {{ or $labels.addon "addons with no profile" }} has waited for Cluster API at every
          moment of the last hour.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
    - alert: AddonsProfilesFailing
      expr: max by (addon, reason) (addons_profile_failures{job="addons"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: >-
          {{ $value }} Clusters get no usable config of {{ or $labels.addon "addons with no profile" }}:
          {{ $labels.reason }}.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
    - alert: AddonsInstallsFailing
      expr: max by (addon, reason) (addons_installs{job="addons", reason!~"InstallSucceeded|Uninstalled|Installing|Uninstalling|WaitingForCluster"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: >-
          {{ $value }} installs of {{ or $labels.addon "addons with no profile" }} have the reason
          {{ $labels.reason }}.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
    - alert: AddonsInstallsStuck
      expr: max by (addon, reason) (addons_installs{job="addons", reason=~"Installing|Uninstalling|WaitingForCluster"}) > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: >-
          Some install of {{ or $labels.addon "addons with no profile" }} has had the reason
          {{ $labels.reason }} at every moment of the last hour.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
    - alert: AddonsRolloutHalted
      expr: max by (rollout, addon, reason) (addons_rollouts{job="addons", reason=~"Halted|RolledBack|NoCanary|Unsupported"}) > 0
      for: 1m
      labels: {severity: warning}
      annotations:
        summary: >-
          Rollout {{ $labels.rollout }}{{ with $labels.addon }} of {{ . }}{{ end }} has the reason
          {{ $labels.reason }}, so changes are held.
          Run: addons rollout status {{ $labels.rollout }}
    - alert: AddonsRolloutStuck
      expr: max by (rollout, addon) (addons_rollouts_blocked{job="addons"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: >-
          Rollout {{ $labels.rollout }}{{ with $labels.addon }} of {{ . }}{{ end }} is waiting for something
          that no timeout will end.
          Run: addons rollout status {{ $labels.rollout }}
    - alert: AddonsRolloutWaiting
      expr: max by (rollout, addon, reason) (addons_rollouts{job="addons", reason=~"AwaitingApproval|Paused|ClustersHeld"}) > 0
      for: 24h
      labels: {severity: info}
      annotations:
        summary: >-
          Rollout {{ $labels.rollout }}{{ with $labels.addon }} of {{ . }}{{ end }} has had the reason
          {{ $labels.reason }} for a day.
          Run: addons rollout status {{ $labels.rollout }}
    - alert: AddonsDrift
      expr: max by (controller) (addons_drifted_objects{job="addons"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: >-
          {{ $value }} objects of {{ $labels.controller }} need a write that has not been made.
          Run: addons diff -A
    - alert: AddonsReconcilesFailing
      expr: sum by (controller) (rate(workqueue_retries_total{job="addons"}[10m])) > 0
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: The controller {{ $labels.controller }} keeps retrying.
    - alert: AddonsQueueBacklog
      expr: max by (controller) (min_over_time(workqueue_depth{job="addons"}[15m])) > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: The queue of {{ $labels.controller }} does not empty.
    - alert: AddonsRepeatedRepairs
      expr: sum by (controller) (increase(addons_repairs_total{job="addons"}[10m])) > 10
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: Something keeps undoing the work of {{ $labels.controller }}.
    - alert: AddonsCAExpiring
      expr: min by (addon) (addons_ca_expiry_timestamp_seconds{job="addons"}) - time() < 30 * 24 * 3600
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: >-
          A CA in some cluster's values of {{ or $labels.addon "addons with no profile" }} expires within 30
          days, has just expired, or was its last.
          Run: addons status -A{{ with $labels.addon }} --addon {{ . }}{{ end }}
