{{- $folders := include "yardmaster.secretFolders" . | fromYaml }}
{{- range $name := include "yardmaster.services" . | splitList " " }}
{{- $service := mergeOverwrite (deepCopy $.Values.serviceDefaults) (get $.Values.services $name | default dict) }}
{{- $it := list $ $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  replicas: {{ $service.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "yardmaster.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "yardmaster.selector" $it | nindent 8 }}
        yardmaster/role: service
      annotations:
        {{- if eq $name "fleet" }}
        {{- range $pool, $values := include "yardmaster.pools" $ | fromJson }}
        yardmaster/token-of-{{ $pool }}: {{ $values.tokenKey }}
        {{- end }}
        {{- end }}
        {{- range $key, $value := $service.annotations }}
        {{ quote $key }}: {{ quote $value }}
        {{- end }}
    spec:
      {{- include "yardmaster.pod" (list $ 10001) | nindent 6 }}
      {{- include "yardmaster.placement" $service | nindent 6 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "yardmaster.selector" $it | nindent 14 }}
      terminationGracePeriodSeconds: 30
      containers:
        - name: {{ $name }}
          image: {{ $.Values.images.server }}:{{ $.Values.images.tag | default $.Chart.AppVersion }}
          imagePullPolicy: {{ $.Values.images.pullPolicy }}
          args: [serve, {{ $name }}]
          {{- include "yardmaster.confined" dict | nindent 10 }}
          {{- include "yardmaster.probes" $ | nindent 10 }}
          {{- include "yardmaster.envFrom" $service | nindent 10 }}
          env:
            {{- include "yardmaster.secretSettings" $it | nindent 12 }}
            {{- include "yardmaster.proxy" (list $ $service.env) | indent 12 }}
            {{- include "yardmaster.variables" (mergeOverwrite (include "yardmaster.settings" $it | fromYaml) $service.env) | indent 12 }}
          ports:
            - { name: internal, containerPort: 7410 }
            - { name: monitor, containerPort: 7490 }
            {{- if eq $name "gateway" }}
            - { name: web, containerPort: 7400 }
            - { name: grpc, containerPort: 7401 }
            {{- end }}
          resources: {{ toJson $service.resources }}
          volumeMounts:
            - { name: home, mountPath: /var/lib/yardmaster }
            - { name: tmp, mountPath: /tmp }
            {{- range $folder, $secret := $folders }}
            {{- if $secret }}
            - { name: {{ $folder }}, mountPath: /etc/yardmaster/{{ $folder }}, readOnly: true }
            {{- end }}
            {{- end }}
            {{- range $service.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        {{- range $folder, $secret := $folders }}
        {{- if $secret }}
        - name: {{ $folder }}
          secret: { secretName: {{ quote $secret }} }
        {{- end }}
        {{- end }}
        {{- range $service.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  {{- /* Headless, so that callers spread their calls over the replicas. */}}
  clusterIP: None
  selector:
    {{- include "yardmaster.selector" $it | nindent 4 }}
  ports:
    - { name: internal, port: 7410, targetPort: internal }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "yardmaster.selector" $it | nindent 6 }}
{{- end }}
