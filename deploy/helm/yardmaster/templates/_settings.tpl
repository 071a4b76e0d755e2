{{/* A service's plain variables, as a map. Takes (list $ SERVICE). */}}
{{- define "yardmaster.settings" -}}
{{- $ := first . }}
{{- $service := last . }}
{{- $values := $.Values }}
{{ include "yardmaster.telemetry" $ }}
YARDMASTER_PUBLIC_URL: {{ include "yardmaster.publicUrl" $ | quote }}
{{- /* It serves on while its peers and the ingress learn that it is going. */}}
YARDMASTER_SHUTDOWN_DELAY_MS: '5000'
YARDMASTER_SHUTDOWN_GRACE_MS: '15000'
YARDMASTER_{{ upper $service }}_LISTEN: 0.0.0.0:7410
{{- range include "yardmaster.services" $ | splitList " " }}
YARDMASTER_{{ upper . }}_ADDRESS: {{ include "yardmaster.host" (list $ .) }}:7410
{{- end }}
YARDMASTER_DATABASE_POOL_SIZE: {{ quote $values.postgres.poolSize }}
YARDMASTER_NATS_PREFIX: {{ quote $values.nats.prefix }}
YARDMASTER_NATS_REPLICAS: {{ quote $values.nats.streamReplicas }}
{{- if $values.nats.caSecret }}
YARDMASTER_NATS_CA: /etc/yardmaster/nats-ca/ca.crt
{{- end }}
{{- if $values.nats.certificateSecret }}
YARDMASTER_NATS_CERT: /etc/yardmaster/nats-client/tls.crt
YARDMASTER_NATS_KEY: /etc/yardmaster/nats-client/tls.key
{{- end }}
{{- if $values.nats.credsSecret }}
YARDMASTER_NATS_CREDS: /etc/yardmaster/nats-creds/creds
{{- end }}
{{- if $values.internalTls.enabled }}
YARDMASTER_INTERNAL_TLS_CERT: /etc/yardmaster/tls/tls.crt
YARDMASTER_INTERNAL_TLS_KEY: /etc/yardmaster/tls/tls.key
YARDMASTER_INTERNAL_TLS_CA: /etc/yardmaster/tls/ca.crt
{{- end }}

{{- if eq $service "gateway" }}
YARDMASTER_HTTP_LISTEN: 0.0.0.0:7400
YARDMASTER_GRPC_LISTEN: 0.0.0.0:7401
YARDMASTER_TRUSTED_PROXIES: {{ join "," $values.trustedProxies | quote }}
{{- with $values.ingress.grpc.host }}
YARDMASTER_PUBLIC_GRPC_ADDRESS: {{ . }}:443
{{- end }}
{{- if $values.internalTls.enabled }}
YARDMASTER_TLS_CERT: /etc/yardmaster/tls/tls.crt
YARDMASTER_TLS_KEY: /etc/yardmaster/tls/tls.key
{{- end }}
{{- with $values.oidc }}
YARDMASTER_OIDC_ISSUER: {{ quote .issuer }}
YARDMASTER_OIDC_CLIENT_ID: {{ quote .clientId }}
YARDMASTER_OIDC_SCOPES: {{ join " " .scopes | quote }}
YARDMASTER_OIDC_GROUPS_CLAIM: {{ quote .groupsClaim }}
YARDMASTER_OIDC_DOMAINS: {{ join "," .domains | quote }}
{{- with .roles }}
YARDMASTER_OIDC_ROLES: {{ toJson . | quote }}
{{- end }}
{{- end }}
{{- end }}

{{- if eq $service "fleet" }}
{{- $pools := dict }}
{{- range $name, $pool := include "yardmaster.pools" $ | fromJson }}
{{- $_ := set $pools $name (pick $pool "tags" "projects") }}
{{- end }}
YARDMASTER_RUNNER_POOLS: {{ toJson $pools | quote }}
{{- end }}
{{- end }}

{{/* A service's variables that come from Secrets. Takes (list $ SERVICE). */}}
{{- define "yardmaster.secretSettings" -}}
{{- $ := first . -}}
- name: YARDMASTER_ENCRYPTION_KEY
  {{- include "yardmaster.fromSecret" (list $ $.Values.encryptionKeySecret "key" "encryption-key") | nindent 2 }}
- name: YARDMASTER_DATABASE_URL
  {{- include "yardmaster.fromSecret" (list $ $.Values.postgres.urlSecret "url" "postgres-url") | nindent 2 }}
- name: YARDMASTER_NATS_URL
  {{- include "yardmaster.fromSecret" (list $ $.Values.nats.urlSecret "url" "nats-url") | nindent 2 }}
{{- if and (eq (last .) "gateway") $.Values.oidc.credentialSecret }}
- name: YARDMASTER_OIDC_CLIENT_SECRET
  {{- include "yardmaster.fromSecret" (list $ $.Values.oidc.credentialSecret "client-secret" "") | nindent 2 }}
{{- end }}
{{- if eq (last .) "fleet" }}
{{- range $name, $pool := include "yardmaster.pools" $ | fromJson }}
- name: YARDMASTER_POOL_{{ upper $name | replace "-" "_" }}_TOKEN
  {{- include "yardmaster.fromSecret" (list $ $pool.tokenSecret "token" $pool.tokenKey) | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* The Secrets that services read as files, by their folder in /etc/yardmaster. */}}
{{- define "yardmaster.secretFolders" -}}
postgres: {{ quote .Values.postgres.caSecret }}
nats-ca: {{ quote .Values.nats.caSecret }}
nats-client: {{ quote .Values.nats.certificateSecret }}
nats-creds: {{ quote .Values.nats.credsSecret }}
{{- if .Values.internalTls.enabled }}
tls: {{ include "yardmaster.tlsSecret" . | quote }}
{{- end }}
{{- end }}
