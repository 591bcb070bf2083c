groups:
  - name: hearsay
    rules:
      - alert: HearsayDown
        expr: up{job="hearsay"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The realm does not answer.
      - alert: HearsayTicksStopped
        expr: rate(hearsay_tick_seconds_count[1m]) == 0 and hearsay_paused == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The world is not paused, and no tick has run for a minute.
      - alert: HearsayTicksLate
        expr: rate(hearsay_late_ticks_total[5m]) / rate(hearsay_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of ticks are late. Give the realm more CPU or fewer players.
      - alert: HearsaySaveLag
        expr: hearsay_save_lag_seconds > 5 and hearsay_paused == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The disk is over 5 s behind, which a power cut would lose.
      - alert: HearsaySnapshotsStopped
        expr: hearsay_snapshot_age_seconds > 120 and hearsay_paused == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: No snapshot for two minutes, so a restart will replay for longer.
      - alert: HearsayNearlyFull
        expr: hearsay_players / hearsay_max_players > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The realm is over 90% full.
      - alert: HearsayTurningAway
        expr: rate(hearsay_turned_away_total[5m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Clients are being turned away before a handshake.
      - alert: HearsayPacketLoss
        expr: rate(hearsay_lost_packets_total[5m]) / rate(hearsay_sent_packets_total[5m]) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of packets to players are lost.
