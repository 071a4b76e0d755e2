{{- if not .Values.nats.urlSecret }}
{{- $it := list $ "nats" }}
{{- if gt (int .Values.nats.streamReplicas) 1 }}
{{- fail "The built-in NATS is one server, and cannot hold replicas of a stream; set nats.urlSecret, or leave nats.streamReplicas at 1." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  {{- /* Two at once would each have half of the services. */}}
  strategy: { type: Recreate }
  selector:
    matchLabels:
      {{- include "yardmaster.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "yardmaster.selector" $it | nindent 8 }}
        yardmaster/role: store
    spec:
      {{- include "yardmaster.pod" (list $ 10001) | nindent 6 }}
      containers:
        - name: nats
          image: {{ quote .Values.nats.builtIn.image }}
          args: [--config, /etc/yardmaster/nats.conf]
          {{- include "yardmaster.confined" dict | nindent 10 }}
          ports:
            - { name: store, containerPort: 4222 }
          readinessProbe:
            httpGet: { path: /healthz, port: 8222 }
          resources: {{ toJson .Values.nats.builtIn.resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: settings, mountPath: /etc/yardmaster, readOnly: true }
      volumes:
        {{- /* Postgres holds the truth, and the services send again whatever NATS loses. */}}
        - { name: data, emptyDir: {} }
        - name: settings
          secret:
            secretName: {{ include "yardmaster.name" . }}-generated
            items: [{ key: nats.conf, path: nats.conf }]
---
apiVersion: v1
kind: Service
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  selector:
    {{- include "yardmaster.selector" $it | nindent 4 }}
  ports:
    - { name: nats, port: 4222, targetPort: store }
{{- end }}
