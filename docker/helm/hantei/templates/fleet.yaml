{{- if .Values.agones.enabled }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
spec:
  scheduling: Packed
  # An update cannot delete a server that has matches. Allocations pass over this label, so that it empties.
  allocationOverflow:
    labels:
      hantei-retiring: "true"
  template:
    spec:
      ports:
        {{- range $shard := until (int .Values.threads) }}
        - { name: hantei-{{ $shard }}, portPolicy: Dynamic, containerPort: {{ add 40000 $shard }}, protocol: UDP }
        {{- end }}
      counters:
        rooms: { count: 0, capacity: {{ mul .Values.threads .Values.matchesPerShard }} }
      template:
        {{- include "hantei.pod" . | nindent 8 }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
spec:
  fleetName: {{ .Release.Name }}
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: {{ int .Values.agones.buffer }}
      maxCapacity: {{ int .Values.agones.maxCapacity }}
{{- end }}
