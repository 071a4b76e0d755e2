{{/* Takes (list $ ROLE). */}}
{{- define "yardmaster.podsOfRole" -}}
podSelector:
  matchLabels:
    {{- include "yardmaster.release" (first .) | nindent 4 }}
    yardmaster/role: {{ last . }}
{{- end }}

{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
{{- /* Selecting every pod shuts them all; the policies below open what is needed. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "yardmaster.metadata" (list $ "all") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "yardmaster.release" $ | nindent 6 }}
  policyTypes: [Ingress]
  {{- with .monitoringFrom }}
  ingress:
    - from: {{ toJson . }}
      ports: [{ port: 7490 }]
  {{- end }}
{{- range $role, $ports := dict "service" (list 7410) "store" (list 5432 4222) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "yardmaster.metadata" (list $ (print $role "s")) | nindent 2 }}
spec:
  {{- include "yardmaster.podsOfRole" (list $ $role) | nindent 2 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - {{ include "yardmaster.podsOfRole" (list $ "service") | fromYaml | toJson }}
      ports:
        {{- range $ports }}
        - port: {{ . }}
        {{- end }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "yardmaster.metadata" (list $ "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "yardmaster.selector" (list $ "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 7400 }, { port: 7401 }]
      {{- with .gatewayFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{ port: 7401 }]
      from:
        - {{ include "yardmaster.podsOfRole" (list $ "runner") | fromYaml | toJson }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "yardmaster.metadata" (list $ "runners") | nindent 2 }}
spec:
  {{- include "yardmaster.podsOfRole" (list $ "runner") | nindent 2 }}
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - ports: [{ port: 7401 }]
      to:
        - podSelector:
            matchLabels:
              {{- include "yardmaster.selector" (list $ "gateway") | nindent 14 }}
    {{- if .runnersReachInternet }}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
    {{- end }}
    {{- range .runnerEgress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
