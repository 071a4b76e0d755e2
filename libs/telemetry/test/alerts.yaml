# Cases for `promtool test rules`. Each case has series that stay quiet.
rule_files: [../../../deploy/helm/yardmaster/files/alerts.yaml]
tests:
  - name: all replicas are down, and not merely one
    interval: 1m
    input_series:
      - { series: 'up{job="yardmaster-board",instance="a"}', values: 0x10 }
      - { series: 'up{job="yardmaster-fleet",instance="b"}', values: 0x10 }
      - { series: 'up{job="yardmaster-fleet",instance="c"}', values: 1x10 }
      - { series: 'up{job="other",instance="d"}', values: 0x10 }
    alert_rule_test:
      - { alertname: YardmasterDown, eval_time: 4m }
      - alertname: YardmasterDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, job: yardmaster-board }
            exp_annotations: { summary: No process of yardmaster-board answers. }

  - name: a reading fails for longer than a moment
    interval: 1m
    input_series:
      - { series: 'yardmaster_reading_success{service="board",reading="cards"}', values: 0x10 }
      - { series: 'yardmaster_reading_success{service="demo",reading="outbox"}', values: 1 0 0 1x7 }
    alert_rule_test:
      - alertname: YardmasterReadingFails
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, service: board, reading: cards }
            exp_annotations: { summary: The board service cannot read its cards metrics. }

  - name: calls fail, which a refusal does not
    interval: 1m
    input_series:
      - { series: 'yardmaster_door_calls_total{namespace="a",code="OK"}', values: 0+90x20 }
      - { series: 'yardmaster_door_calls_total{namespace="a",code="UNAVAILABLE"}', values: 0+10x20 }
      - { series: 'yardmaster_door_calls_total{namespace="b",code="NOT_FOUND"}', values: 0+90x20 }
      - { series: 'yardmaster_door_calls_total{namespace="b",code="INTERNAL"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: YardmasterCallsFail
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: a }
            exp_annotations: { summary: More than 5% of the calls to the gateway fail. }

  - name: events back up, and replicas are not added together
    interval: 1m
    input_series:
      - { series: 'yardmaster_outbox_lag_seconds{service="board"}', values: 0+60x15 }
      - { series: 'yardmaster_outbox_lag_seconds{service="demo"}', values: 1x15 }
      - {
          series: 'yardmaster_consumer_lag_events{service="board",topic="shipment"}',
          values: 150x15,
        }
      - { series: 'yardmaster_consumer_lag_events{service="demo",instance="a"}', values: 60x15 }
      - { series: 'yardmaster_consumer_lag_events{service="demo",instance="b"}', values: 60x15 }
      - { series: 'yardmaster_set_aside_events{service="board"}', values: 1x15 }
      - { series: 'yardmaster_set_aside_events{service="demo"}', values: 1 1 0x13 }
    alert_rule_test:
      - alertname: YardmasterOutboxStuck
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, service: board }
            exp_annotations: { summary: The board service cannot publish its events. }
      - alertname: YardmasterConsumerBehind
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, service: board, topic: shipment }
            exp_annotations: { summary: The board service is behind with shipment events. }
      - alertname: YardmasterEventsSetAside
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, service: board }
            exp_annotations: { summary: The board service has events that keep failing. }

  - name: a job lacks a runner, and not one that its project holds back
    interval: 1m
    input_series:
      - series: yardmaster_queue_oldest_seconds{tags="gpu",kind="round",waits_for="runner"}
        values: 0+60x40
      - series: yardmaster_queue_oldest_seconds{kind="round",waits_for="project_limit"}
        values: 0+60x40
    alert_rule_test:
      - { alertname: YardmasterJobsLackRunner, eval_time: 30m }
      - alertname: YardmasterJobsLackRunner
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, tags: gpu, kind: round }
            exp_annotations:
              summary: A round job with the tags [gpu] has waited half an hour for a runner.

  - name: attempts are lost again and again, and a restart is no loss
    interval: 1m
    input_series:
      - { series: 'yardmaster_lost_attempts_total{namespace="a"}', values: 0x20 1+1x10 }
      - { series: 'yardmaster_lost_attempts_total{namespace="b"}', values: 50x20 0 1x9 }
    alert_rule_test:
      - alertname: YardmasterAttemptsLost
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations: { summary: Runners keep losing their jobs. }

  - name: most rounds fail, and not a few of many or the only one
    interval: 1m
    input_series:
      - { series: 'yardmaster_rounds_total{namespace="a",outcome="failed"}', values: 0+1x20 }
      - { series: 'yardmaster_rounds_total{namespace="b",outcome="failed"}', values: 0+1x20 }
      - { series: 'yardmaster_rounds_total{namespace="b",outcome="rejected"}', values: 0+3x20 }
      - { series: 'yardmaster_rounds_total{namespace="c",outcome="failed"}', values: 0 1x19 }
    alert_rule_test:
      - alertname: YardmasterRoundsFail
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations: { summary: Most rounds of the last hour failed or left no outcome. }

  - name: a pull request is held up, and not merely open
    interval: 1m
    input_series:
      - { series: 'yardmaster_pull_requests{namespace="a",state="obstructed"}', values: 1x40 }
      - { series: 'yardmaster_pull_requests{namespace="b",state="open"}', values: 9x40 }
      - { series: 'yardmaster_pull_requests{namespace="b",state="refused"}', values: 1x10 0x29 }
    alert_rule_test:
      - alertname: YardmasterMergesHeldUp
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations: { summary: A pull request cannot be checked or merged. }
