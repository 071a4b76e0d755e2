{{/* Short enough to leave room for the longest suffix, that of a pool. */}}
{{- define "yardmaster.name" -}}
{{- contains "yardmaster" .Release.Name | ternary .Release.Name (print .Release.Name "-yardmaster") | trunc 32 | trimSuffix "-" -}}
{{- end }}

{{- define "yardmaster.services" -}}
gateway board dispatcher fleet release review demo
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "yardmaster.host" -}}
{{ include "yardmaster.name" (first .) }}-{{ last . }}.{{ (first .).Release.Namespace }}.svc
{{- end }}

{{- define "yardmaster.release" -}}
app.kubernetes.io/name: yardmaster
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "yardmaster.selector" -}}
{{ include "yardmaster.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes (list $ COMPONENT). It ends with the labels, so that more can follow. */}}
{{- define "yardmaster.metadata" -}}
{{- $ := first . -}}
name: {{ include "yardmaster.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "yardmaster.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end }}

{{- define "yardmaster.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl }}
{{- else if .Values.ingress.web.host }}https://{{ .Values.ingress.web.host }}
{{- else }}{{ .Values.internalTls.enabled | ternary "https" "http" }}://localhost:7400
{{- end }}
{{- end }}

{{- define "yardmaster.tlsSecret" -}}
{{ .Values.internalTls.certificateSecret | default (print (include "yardmaster.name" .) "-tls") }}
{{- end }}

{{/* Takes (list $ OWN_SECRET ITS_KEY GENERATED_KEY). */}}
{{- define "yardmaster.fromSecret" -}}
{{- $own := index . 1 -}}
valueFrom:
  secretKeyRef:
    name: {{ $own | default (print (include "yardmaster.name" (first .)) "-generated") | quote }}
    key: {{ empty $own | ternary (index . 3) (index . 2) }}
{{- end }}

{{/* The pools with their defaults filled in, as JSON. */}}
{{- define "yardmaster.pools" -}}
{{- $pools := dict }}
{{- range $name, $own := .Values.pools }}
{{- $pool := mergeOverwrite (deepCopy $.Values.poolDefaults) $own }}
{{- $_ := set $pool "tokenKey" (printf "pool-%s-%d" $name (int $pool.tokenVersion)) }}
{{- $_ := set $pools $name $pool }}
{{- end }}
{{- toJson $pools }}
{{- end }}
