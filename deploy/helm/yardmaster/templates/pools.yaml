{{- $tls := .Values.internalTls.enabled }}
{{- range $name, $pool := include "yardmaster.pools" . | fromJson }}
{{- $it := list $ (print "pool-" $name) }}
{{- $image := $pool.image | default (print $.Values.images.runner ":" ($.Values.images.tag | default $.Chart.AppVersion)) }}
{{- if not $pool.withoutSandbox }}
{{- fail (printf "The pool %s does not say what to do where the sandbox cannot start, as under Pod Security `restricted`; set pools.%s.withoutSandbox to refuse, ask or allow." $name $name) }}
{{- end }}
{{- $settings := pick $pool "slots" "checkSlots" "programs" "drainSeconds" }}
{{- $_ := set $settings "url" (print (include "yardmaster.host" (list $ "grpc")) ":7401") }}
{{- $_ := set $settings "tags" (prepend $pool.tags $name | uniq) }}
{{- $_ := set $settings "demos" (dict "maxConcurrent" $pool.demoSlots) }}
{{- /* The runner makes room well before Kubernetes would evict it. */}}
{{- $_ := set $settings "disk" (dict "limitGb" (mulf $pool.diskGb 0.8)) }}
{{- $_ := set $settings "ephemeral" true }}
{{- $_ := set $settings "unsandboxed" (eq $pool.withoutSandbox "ask") }}
{{- $_ := set $settings "disposable" (eq $pool.withoutSandbox "allow") }}
{{- $_ := set $settings ($tls | ternary "ca" "insecure") ($tls | ternary "/etc/yardmaster/tls/ca.crt" true) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
data:
  runner.json: {{ toJson $settings | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  {{- if not $pool.autoscaling.enabled }}
  replicas: {{ int $pool.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "yardmaster.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "yardmaster.selector" $it | nindent 8 }}
        yardmaster/role: runner
      annotations:
        yardmaster/settings: {{ list $settings $pool.projects $pool.tokenKey | toJson | sha256sum | quote }}
        {{- range $key, $value := $pool.annotations }}
        {{ quote $key }}: {{ quote $value }}
        {{- end }}
    spec:
      {{- include "yardmaster.pod" (list $ 10001) | nindent 6 }}
      {{- include "yardmaster.placement" $pool | nindent 6 }}
      {{- with $pool.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      {{- /* After the drain, a runner takes up to 90 seconds to save its work. */}}
      terminationGracePeriodSeconds: {{ add $pool.drainSeconds 120 }}
      {{- $variables := mergeOverwrite (include "yardmaster.telemetry" $ | fromYaml) $pool.env }}
      initContainers:
        {{- range $pool.agents }}
        - name: install-{{ . }}
          args: [agent, install, {{ . }}]
          {{- include "yardmaster.runner" (list $ $pool $image) | nindent 10 }}
          env:
            {{- include "yardmaster.proxy" (list $ $pool.env) | indent 12 }}
            {{- include "yardmaster.variables" $variables | indent 12 }}
        {{- end }}
      containers:
        - name: runner
          args: [runner, start]
          {{- include "yardmaster.runner" (list $ $pool $image) | nindent 10 }}
          {{- include "yardmaster.probes" $ | nindent 10 }}
          env:
            - name: YARDMASTER_ENROLMENT_TOKEN
              {{- include "yardmaster.fromSecret" (list $ $pool.tokenSecret "token" $pool.tokenKey) | nindent 14 }}
            {{- include "yardmaster.proxy" (list $ $pool.env) | indent 12 }}
            {{- include "yardmaster.variables" $variables | indent 12 }}
          ports:
            - { name: monitor, containerPort: 7490 }
      volumes:
        - name: home
          emptyDir: { sizeLimit: {{ int $pool.diskGb }}G }
        - { name: tmp, emptyDir: {} }
        - name: settings
          configMap: { name: {{ include "yardmaster.name" $ }}-pool-{{ $name }} }
        {{- if $tls }}
        {{- /* Not the key, with which an agent could pass for a service. */}}
        - name: tls
          secret:
            secretName: {{ include "yardmaster.tlsSecret" $ | quote }}
            items: [{ key: ca.crt, path: ca.crt }]
        {{- end }}
        {{- range $pool.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}

{{/* What a pool's containers share. Takes (list $ POOL IMAGE). */}}
{{- define "yardmaster.runner" -}}
{{- $values := (first .).Values }}
{{- $pool := index . 1 -}}
image: {{ last . | quote }}
imagePullPolicy: {{ $values.images.pullPolicy }}
{{ include "yardmaster.confined" $pool.securityContext }}
{{ include "yardmaster.envFrom" $pool }}
resources: {{ toJson $pool.resources }}
volumeMounts:
  - { name: home, mountPath: /var/lib/yardmaster }
  - { name: tmp, mountPath: /tmp }
  - { name: settings, mountPath: /var/lib/yardmaster/runner.json, subPath: runner.json }
  {{- if $values.internalTls.enabled }}
  - { name: tls, mountPath: /etc/yardmaster/tls, readOnly: true }
  {{- end }}
  {{- range $pool.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
