{{- if eq .Values.mode "agones" }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "hearsay.labels" . | nindent 4 }}
spec:
  scheduling: Packed
  template:
    spec:
      ports:
        - { name: game, containerPort: 4433, protocol: UDP, portPolicy: Dynamic }
      health: { initialDelaySeconds: 60, periodSeconds: 5, failureThreshold: 3 }
      counters:
        players: { count: 0, capacity: {{ int .Values.maxPlayers }} }
      template:
        metadata:
          labels: {{- include "hearsay.labels" . | nindent 12 }}
        spec:
          {{- include "hearsay.pod" . | nindent 10 }}
            - { name: data, emptyDir: {} }
          containers:
            - ports:
                - { name: http, containerPort: 4480 }
              {{- include "hearsay.container" . | nindent 14 }}
                - { name: HEARSAY_AGONES, value: "true" }
                - { name: HEARSAY_AGONES_EMPTY_SECONDS, value: {{ int .Values.agones.emptySeconds | quote }} }
                # An allocation returns this name, so a token opens only the realm that was allocated.
                - name: HEARSAY_REALM
                  valueFrom: { fieldRef: { fieldPath: metadata.name } }
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "hearsay.labels" . | nindent 4 }}
spec:
  fleetName: {{ .Release.Name | quote }}
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: {{ int .Values.agones.spareSeats }}
      minCapacity: {{ int .Values.agones.minSeats }}
      maxCapacity: {{ int .Values.agones.maxSeats }}
{{- end }}
