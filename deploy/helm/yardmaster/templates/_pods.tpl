{{/* What Pod Security `restricted` asks of a pod. Takes (list $ USER_ID). */}}
{{- define "yardmaster.pod" -}}
automountServiceAccountToken: false
{{- /* Links would set variables that begin with YARDMASTER_. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- with (first .).Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{/* And of a container. Takes what to lay over it. */}}
{{- define "yardmaster.confined" -}}
{{- $context := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) -}}
securityContext: {{ mergeOverwrite $context . | toJson }}
{{- end }}

{{/* Takes a service's or a pool's values. */}}
{{- define "yardmaster.placement" -}}
nodeSelector: {{ toJson .nodeSelector }}
tolerations: {{ toJson .tolerations }}
affinity: {{ toJson .affinity }}
{{- end }}

{{/* Only readiness depends on Postgres and NATS: a restart would not bring them back. */}}
{{- define "yardmaster.probes" -}}
startupProbe:
  httpGet: { path: /healthz, port: monitor }
  periodSeconds: 2
  timeoutSeconds: 3
  failureThreshold: 60
livenessProbe:
  httpGet: { path: /healthz, port: monitor }
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: { path: /readyz, port: monitor }
  periodSeconds: 5
  timeoutSeconds: 3
{{- end }}

{{/* The variables that services and runners share. */}}
{{- define "yardmaster.telemetry" -}}
YARDMASTER_MONITOR_LISTEN: 0.0.0.0:7490
YARDMASTER_LOG_LEVEL: {{ .Values.logLevel }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote .Values.monitoring.otlpEndpoint }}
{{- end }}

{{/* The variables of a company's proxy. Takes (list $ OWN_VARIABLES), and leaves out those. */}}
{{- define "yardmaster.proxy" -}}
{{- $proxy := (first .).Values.proxy }}
{{- $own := last . }}
{{- range $name := list "HTTP_PROXY" "HTTPS_PROXY" }}
{{- if hasKey $own $name }}
{{- else if $proxy.urlSecret }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: { name: {{ quote $proxy.urlSecret }}, key: url }
{{- else if $proxy.url }}
- name: {{ $name }}
  value: {{ quote $proxy.url }}
{{- end }}
{{- end }}
{{- if and $proxy.noProxy (not (hasKey $own "NO_PROXY")) }}
- name: NO_PROXY
  value: {{ join "," $proxy.noProxy | quote }}
{{- end }}
{{- end }}

{{/* Takes a map of variables, and leaves out the empty ones. */}}
{{- define "yardmaster.variables" -}}
{{- range $name, $value := . }}
{{- if $value }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "yardmaster.envFrom" -}}
envFrom:
  {{- range .envFromSecrets }}
  - secretRef: { name: {{ quote . }} }
  {{- end }}
{{- end }}
