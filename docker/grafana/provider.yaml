apiVersion: 1
providers:
  - name: hantei
    type: file
    options:
      path: /var/lib/grafana/dashboards
