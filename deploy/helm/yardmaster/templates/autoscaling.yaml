{{- range $name, $pool := include "yardmaster.pools" . | fromJson }}
{{- if $pool.autoscaling.enabled }}
{{- $prometheus := required (printf "The pool %s scales on the queue, which KEDA reads from Prometheus; set monitoring.prometheusUrl." $name) $.Values.monitoring.prometheusUrl }}
{{- if gt (int $pool.autoscaling.minReplicas) (int $pool.autoscaling.maxReplicas) }}
{{- fail (printf "The pool %s has a minReplicas above its maxReplicas; lower the one or raise the other." $name) }}
{{- end }}
{{- $offered := list }}
{{- range prepend $pool.tags $name | uniq }}{{ $offered = append $offered (regexQuoteMeta .) }}{{ end }}
{{- /* The jobs that require no tag but those that the pool offers. */}}
{{- $tags := printf "((%[1]s)(,(%[1]s))*)?" (join "|" $offered) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "yardmaster.metadata" (list $ (print "pool-" $name)) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "yardmaster.name" $ }}-pool-{{ $name }}
  minReplicaCount: {{ int $pool.autoscaling.minReplicas }}
  maxReplicaCount: {{ int $pool.autoscaling.maxReplicas }}
  triggers:
    {{- range $kinds, $slots := dict "round" $pool.slots "check|deploy" $pool.checkSlots "demo" $pool.demoSlots }}
    {{- if $slots }}
    {{- $jobs := printf "namespace=%q,kind=~%q,tags=~%q" $.Release.Namespace $kinds $tags }}
    - type: prometheus
      metadata:
        serverAddress: {{ quote $prometheus }}
        {{- /* Every dispatcher reports the whole queue. Running jobs count, or busy pods would go. */}}
        query: {{ printf "sum(max by (tags, kind) (yardmaster_queue_jobs{%[1]s,waits_for=\"runner\"})) + sum(max by (tags, kind) (yardmaster_running_jobs{%[1]s}))" $jobs | quote }}
        threshold: {{ int $slots | quote }}
        ignoreNullValues: 'false'
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}
