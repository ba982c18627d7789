groups:
  - name: hantei
    rules:
      - alert: HanteiDown
        # Under any other job name, a target is Hantei's if it has shown Hantei's metrics.
        expr: up{job="hantei"} == 0 or (up == 0 and on (job, instance) last_over_time(hantei_build_info[1d]))
        for: 1m
        labels: { severity: page }
        annotations:
          summary: The server is gone, or one of its shards is stuck.

      - alert: HanteiVerdictsSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(hantei_verdict_latency_seconds_bucket[5m]))) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: One verdict in a hundred spends over 10 ms in the server.

      - alert: HanteiShardBusy
        expr: rate(hantei_shard_cpu_seconds_total[5m]) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A shard uses over 80 % of a core. Add shards or servers.

      - alert: HanteiNearlyFull
        expr: hantei_matches / hantei_matches_limit > 0.9 or hantei_sessions / hantei_sessions_limit > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A shard is within a tenth of its limit of matches or sessions.

      - alert: HanteiSocketOverflows
        expr: rate(hantei_drops_total{reason="socket_overflow"}[5m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The kernel drops datagrams. The shard is overloaded, or net.core.rmem_max is too low.

      - alert: HanteiManyRefused
        expr: >-
          sum by (instance) (rate(hantei_verdicts_total{outcome="refused"}[10m]))
          / sum by (instance) (rate(hantei_verdicts_total[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5 % of attacks are refused. The reasons tell a stalling host from cheaters.

      - alert: HanteiReloadFailed
        expr: increase(hantei_reload_failures_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A reload changed nothing. The log names the file.

      - alert: HanteiRecordingLoses
        expr: increase(hantei_recording_chunks_lost_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: The disk for recordings is full or too slow.

      - alert: HanteiRecordingsShortLived
        expr: hantei_recording_retention_seconds / 3600 < 24
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Recordings last under a day. Raise --record-max-mb, enlarge the disk, or download them sooner.

      - alert: HanteiMatchesUnrecorded
        expr: increase(hantei_matches_unrecorded_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Matches are played without a recording. Raise ulimit -n.
