{{- $name := include "yardmaster.name" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (print $name "-generated")).data | default dict }}
{{- $wanted := list }}
{{- if not .Values.encryptionKeySecret }}{{ $wanted = append $wanted "encryption-key" }}{{ end }}
{{- if not .Values.postgres.urlSecret }}{{ $wanted = append $wanted "postgres-password" }}{{ end }}
{{- if not .Values.nats.urlSecret }}{{ $wanted = append $wanted "nats-password" }}{{ end }}
{{- range include "yardmaster.pools" . | fromJson }}
{{- if not .tokenSecret }}{{ $wanted = append $wanted .tokenKey }}{{ end }}
{{- end }}

{{- /* Data outlives a change of values, and these two are the only way to it. */}}
{{- $data := pick $kept "encryption-key" "postgres-password" }}
{{- range $wanted }}
{{- $_ := set $data . (get $kept . | default (randAlphaNum 48 | b64enc)) }}
{{- end }}
{{- with get $data "postgres-password" | b64dec }}
{{- $_ := set $data "postgres-url" (printf "postgres://yardmaster:%s@%s:5432/yardmaster" . (include "yardmaster.host" (list $ "postgres")) | b64enc) }}
{{- end }}
{{- with get $data "nats-password" | b64dec }}
{{- $_ := set $data "nats-url" (printf "nats://yardmaster:%s@%s:4222" . (include "yardmaster.host" (list $ "nats")) | b64enc) }}
{{- $config := dict "http_port" 8222 "jetstream" (dict "store_dir" "/data") "authorization" (dict "user" "yardmaster" "password" .) }}
{{- $_ := set $data "nats.conf" (toPrettyJson $config | b64enc) }}
{{- end }}
{{- if $data }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "yardmaster.metadata" (list $ "generated") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
data: {{ toJson $data }}
{{- end }}

{{- if and .Values.internalTls.enabled (not .Values.internalTls.certificateSecret) }}
{{- $files := (lookup "v1" "Secret" .Release.Namespace (print $name "-tls")).data }}
{{- if not $files }}
{{- $hosts := list "localhost" }}
{{- range include "yardmaster.services" . | splitList " " | concat (list "web" "grpc") }}
{{- $hosts = append $hosts (include "yardmaster.host" (list $ .)) }}
{{- end }}
{{- $ca := genCA (print $name "-ca") 3650 }}
{{- $pair := genSignedCert $name nil $hosts 3650 $ca }}
{{- $files = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  {{- include "yardmaster.metadata" (list $ "tls") | nindent 2 }}
data: {{ toJson $files }}
{{- end }}
