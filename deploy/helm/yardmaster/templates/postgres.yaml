{{- if not .Values.postgres.urlSecret }}
{{- $it := list $ "postgres" }}
{{- with .Values.postgres.builtIn }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  serviceName: {{ include "yardmaster.name" $ }}-postgres
  selector:
    matchLabels:
      {{- include "yardmaster.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "yardmaster.selector" $it | nindent 8 }}
        yardmaster/role: store
    spec:
      {{- include "yardmaster.pod" (list $ 999) | nindent 6 }}
      containers:
        - name: postgres
          image: {{ quote .image }}
          {{- /* Seven services, each twice over during an upgrade, pass the default of 100. */}}
          args: [-c, max_connections=400]
          {{- include "yardmaster.confined" dict | nindent 10 }}
          env:
            - { name: PGDATA, value: /data/postgres }
            - { name: POSTGRES_USER, value: yardmaster }
            - name: POSTGRES_PASSWORD
              {{- include "yardmaster.fromSecret" (list $ "" "" "postgres-password") | nindent 14 }}
          ports:
            - { name: store, containerPort: 5432 }
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=yardmaster]
            timeoutSeconds: 5
          resources: {{ toJson .resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: sockets, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: sockets, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ .storage }} }
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "yardmaster.metadata" $it | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "yardmaster.selector" $it | nindent 4 }}
  ports:
    - { name: postgres, port: 5432, targetPort: store }
{{- end }}
