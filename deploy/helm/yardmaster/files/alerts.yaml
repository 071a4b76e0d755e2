# Every replica reports the same gauges, hence `max`; each counts its own events, hence `sum`.
# `namespace` keeps installations apart, and may be absent. docs/monitoring.md says what to do.
groups:
  - name: yardmaster
    rules:
      - alert: YardmasterDown
        expr: max by (namespace, job) (up{job=~".*yardmaster.*"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No process of {{ $labels.job }} answers.

      - alert: YardmasterReadingFails
        expr: min by (namespace, service, reading) (yardmaster_reading_success) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} service cannot read its {{ $labels.reading }} metrics.

      - alert: YardmasterCallsFail
        expr: |
          sum by (namespace) (rate(yardmaster_door_calls_total{code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
            / sum by (namespace) (rate(yardmaster_door_calls_total[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: More than 5% of the calls to the gateway fail.

      - alert: YardmasterOutboxStuck
        expr: max by (namespace, service) (yardmaster_outbox_lag_seconds) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.service }} service cannot publish its events.

      - alert: YardmasterConsumerBehind
        expr: max by (namespace, service, topic) (yardmaster_consumer_lag_events) > 100
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} service is behind with {{ $labels.topic }} events.

      - alert: YardmasterEventsSetAside
        expr: max by (namespace, service) (yardmaster_set_aside_events) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} service has events that keep failing.

      - alert: YardmasterJobsLackRunner
        expr: max by (namespace, tags, kind) (yardmaster_queue_oldest_seconds{waits_for="runner"}) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.kind }} job with the tags [{{ $labels.tags }}] has waited half an hour for a runner.

      - alert: YardmasterAttemptsLost
        expr: sum by (namespace) (increase(yardmaster_lost_attempts_total[30m])) > 3
        labels: { severity: warning }
        annotations:
          summary: Runners keep losing their jobs.

      - alert: YardmasterRoundsFail
        expr: |
          sum by (namespace) (increase(yardmaster_rounds_total{outcome=~"failed|no_outcome"}[1h])) > 4
            and
          sum by (namespace) (increase(yardmaster_rounds_total{outcome=~"failed|no_outcome"}[1h]))
            / sum by (namespace) (increase(yardmaster_rounds_total[1h])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most rounds of the last hour failed or left no outcome.

      - alert: YardmasterMergesHeldUp
        expr: sum by (namespace) (max by (namespace, state) (yardmaster_pull_requests{state=~"obstructed|refused"})) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: A pull request cannot be checked or merged.
