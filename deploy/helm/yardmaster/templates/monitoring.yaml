{{- with .Values.monitoring }}
{{- if .podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "yardmaster.metadata" (list $ "pods") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "yardmaster.release" $ | nindent 6 }}
  podMetricsEndpoints:
    - port: monitor
      {{- /* A job for each service, so that the alert on one that is down can tell them apart. */}}
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: job
          replacement: yardmaster-$1
{{- end }}
{{- if .rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "yardmaster.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "yardmaster.metadata" (list $ "dashboard") | nindent 2 }}
    grafana_dashboard: '1'
data:
  yardmaster.json: {{ $.Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
