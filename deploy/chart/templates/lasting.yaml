{{- if eq .Values.mode "lasting" }}
{{- $scheme := ternary "HTTPS" "HTTP" (ne .Values.tlsSecret "") }}
{{- range .Values.realms }}
{{- $name := printf "%s-%s" $.Release.Name .name }}
{{- $labels := printf "%s\napp.kubernetes.io/component: %q" (include "hearsay.labels" $) .name }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  # One process is one realm. For more players, add realms.
  replicas: 1
  serviceName: {{ $name }}-http
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "hearsay.pod" $ | nindent 6 }}
      containers:
        - ports:
            - { name: game, containerPort: 4433, protocol: UDP }
            - { name: http, containerPort: 4480 }
          # The port opens once the world has loaded.
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
          readinessProbe:
            httpGet: { path: /readyz, port: http, scheme: {{ $scheme }} }
            periodSeconds: 2
          {{- include "hearsay.container" $ | nindent 10 }}
            - { name: HEARSAY_REALM, value: {{ quote .name }} }
            {{- if .advertise }}
            - { name: HEARSAY_ADVERTISE, value: {{ quote .advertise }} }
            {{- end }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- if $.Values.storage.className }}
        storageClassName: {{ quote $.Values.storage.className }}
        {{- end }}
        resources:
          requests: { storage: {{ quote $.Values.storage.size }} }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{ toJson $.Values.service.annotations }}
spec:
  type: {{ $.Values.service.type }}
  {{- if ne $.Values.service.type "ClusterIP" }}
  # Keeps players' own addresses, which the limit on connections per address goes by.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: game, port: 4433, targetPort: game, protocol: UDP }
---
# HTTP stays inside the cluster.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-http
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: 4480, targetPort: http }
{{- end }}
{{- end }}
