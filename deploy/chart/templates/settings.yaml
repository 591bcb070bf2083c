{{- if not .Values.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace .Release.Name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "hearsay.labels" . | nindent 4 }}
  annotations:
    # The volumes outlast the release, and so must the key that their players' tokens are signed with.
    helm.sh/resource-policy: keep
data:
  {{- range list "token-key" "admin-token" "metrics-token" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 64 | b64enc) }}
  {{- end }}
{{- end }}
{{- if .Values.worldFile }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "hearsay.labels" . | nindent 4 }}
data:
  world.toml: {{ toJson .Values.worldFile }}
{{- end }}
