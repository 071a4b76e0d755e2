{{- $tls := .Values.internalTls.enabled }}
{{- range $door, $port := dict "web" 7400 "grpc" 7401 }}
{{- $ingress := get $.Values.ingress $door }}
{{- $protocol := print (eq $door "web" | ternary "HTTP" "GRPC") ($tls | ternary "S" "") }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "yardmaster.metadata" (list $ $door) | nindent 2 }}
  annotations: {{ toJson $ingress.serviceAnnotations }}
spec:
  selector:
    {{- include "yardmaster.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - name: {{ $door }}
      port: {{ $port }}
      targetPort: {{ $door }}
      appProtocol: {{ $tls | ternary "https" (eq $door "web" | ternary "http" "kubernetes.io/h2c") }}
{{- if $ingress.host }}
{{- /* Streams stay open for as long as a runner or a page does, and a runner's has no size. */}}
{{- $annotations := dict }}
{{- range $key, $value := dict "backend-protocol" $protocol "proxy-read-timeout" "3600" "proxy-send-timeout" "3600" "proxy-body-size" "0" }}
{{- $_ := set $annotations (print "nginx.ingress.kubernetes.io/" $key) $value }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "yardmaster.metadata" (list $ $door) | nindent 2 }}
  annotations: {{ mergeOverwrite $annotations $ingress.annotations | toJson }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      {{- with $ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "yardmaster.name" $ }}-{{ $door }}
                port: { name: {{ $door }} }
{{- end }}
{{- end }}
