{{- if .Values.agones.enabled }}
{{- $rooms := mul .Values.threads .Values.matchesPerShard }}
{{- /* An update deletes one Ready server before its successor has started, so there is one more than the buffer. */}}
{{- $spare := add1 (divf .Values.agones.buffer $rooms | ceil | int | max 1) }}
{{- $most := div .Values.agones.maxCapacity $rooms }}
{{- if lt $most $spare }}
{{- fail (printf "agones.maxCapacity must be at least %d, to hold %d empty servers of %d matches" (mul $spare $rooms) $spare $rooms) }}
{{- end }}
{{- /* The cluster autoscaler waits ten minutes for a pod, and a node upgrade commonly an hour. */}}
{{- $grace := int (include "hantei.gracePeriod" .) }}
{{- $eviction := .Values.agones.eviction | default (le $grace 600 | ternary "Always" (le $grace 3600 | ternary "OnUpgrade" "Never")) }}
{{- if not (has $eviction (list "Always" "OnUpgrade" "Never")) }}
{{- fail (printf "agones.eviction is %v, and must be Always, OnUpgrade or Never" $eviction) }}
{{- end }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
spec:
  scheduling: Packed
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 25%, maxUnavailable: 1 }
  # An update cannot delete a server that has matches. Allocations pass over this label, so that it empties.
  allocationOverflow:
    labels:
      hantei-retiring: "true"
  template:
    spec:
      eviction: { safe: {{ $eviction }} }
      ports:
        {{- range $shard := until (int .Values.threads) }}
        - { name: hantei-{{ $shard }}, portPolicy: Dynamic, containerPort: {{ add 40000 $shard }}, protocol: UDP }
        {{- end }}
      counters:
        rooms: { count: 0, capacity: {{ $rooms }} }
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
  sync:
    type: FixedInterval
    fixedInterval: { seconds: 5 }
  # A Counter policy would reckon that it can do without a full or retiring server. Since Agones cannot delete that
  # one, it would delete an empty one in its place, or retire one that has just taken its first match.
  policy:
    type: Buffer
    buffer:
      bufferSize: {{ $spare }}
      maxReplicas: {{ $most }}
{{- end }}
