{{- define "hearsay.labels" -}}
app.kubernetes.io/name: hearsay
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "hearsay.secret" -}}
{{ .Values.existingSecret | default .Release.Name }}
{{- end }}

{{/* What the pods of both modes share. A pod goes on to list its `data` volume if it has no claim. */}}
{{- define "hearsay.pod" -}}
# Kubernetes would otherwise set HEARSAY_* variables for a service of that name.
enableServiceLinks: false
terminationGracePeriodSeconds: 30
securityContext:
  fsGroup: 65534
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
volumes:
  - name: secrets
    secret: { secretName: {{ include "hearsay.secret" . | quote }}, defaultMode: 288 }
  {{- if .Values.tlsSecret }}
  - name: tls
    secret: { secretName: {{ quote .Values.tlsSecret }}, defaultMode: 288 }
  {{- end }}
  {{- if .Values.worldFile }}
  - name: world
    configMap: { name: {{ .Release.Name | quote }} }
  {{- end }}
{{- end }}

{{/* What their containers share. A container goes on to list more of `env`. */}}
{{- define "hearsay.container" -}}
name: hearsay
image: {{ required "set `image` to the one that you built from deploy/Dockerfile" .Values.image | quote }}
resources: {{ toJson .Values.resources }}
securityContext:
  runAsNonRoot: true
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
volumeMounts:
  - { name: data, mountPath: /data }
  - { name: secrets, mountPath: /secrets, readOnly: true }
  {{- if .Values.tlsSecret }}
  - { name: tls, mountPath: /tls, readOnly: true }
  {{- end }}
  {{- if .Values.worldFile }}
  - { name: world, mountPath: /world, readOnly: true }
  {{- end }}
env:
  - { name: HEARSAY_WORLD, value: {{ ternary "/world/world.toml" .Values.world (ne .Values.worldFile "") | quote }} }
  - { name: HEARSAY_MAX_PLAYERS, value: {{ int .Values.maxPlayers | quote }} }
  - { name: HEARSAY_GUESTS, value: {{ quote .Values.guests }} }
  - { name: HEARSAY_TOKEN_KEY, value: /secrets/token-key }
  - { name: HEARSAY_ADMIN_TOKEN, value: /secrets/admin-token }
  - { name: HEARSAY_METRICS_TOKEN, value: /secrets/metrics-token }
  {{- if .Values.tlsSecret }}
  - { name: HEARSAY_CERT, value: /tls/tls.crt }
  - { name: HEARSAY_KEY, value: /tls/tls.key }
  {{- end }}
  {{- range $name, $value := .Values.env }}
  - { name: {{ quote $name }}, value: {{ quote $value }} }
  {{- end }}
{{- end }}
