global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: hearsay
    authorization:
      credentials_file: /share/metrics-token
    static_configs:
      - targets: ["realm:4480"]
