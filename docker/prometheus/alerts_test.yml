# promtool test rules alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: HanteiDown fires under any job name, and for no other program
    interval: 1m
    input_series:
      - { series: 'up{job="hantei", instance="never-started"}', values: 0x60 }
      - { series: 'up{job="pods", instance="died"}', values: 1 1 0x58 }
      - { series: 'hantei_build_info{job="pods", instance="died", version="1"}', values: 1 1 stale }
      - { series: 'up{job="pods", instance="healthy"}', values: 1x60 }
      - { series: 'hantei_build_info{job="pods", instance="healthy", version="1"}', values: 1x60 }
      - { series: 'up{job="pods", instance="another-program"}', values: 1 1 0x58 }
    alert_rule_test:
      - eval_time: 1h
        alertname: HanteiDown
        exp_alerts:
          - exp_labels: { severity: page, job: hantei, instance: never-started }
            exp_annotations: &down
              summary: The server is gone, or one of its shards is stuck.
          - exp_labels: { severity: page, job: pods, instance: died }
            exp_annotations: *down
