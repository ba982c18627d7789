{{- if not .Values.agones.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.deployment.replicas }}
  # A draining pod keeps its node's ports, so its successor may have to wait for them.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  selector:
    matchLabels:
      {{- include "hantei.labels" . | nindent 6 }}
  template:
    {{- include "hantei.pod" . | nindent 4 }}
---
# Its name resolves to the servers that are ready for new matches. A match's tokens must all come from one.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-admin
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector:
    {{- include "hantei.labels" . | nindent 4 }}
  ports:
    - { name: admin, port: 40000, targetPort: admin }
{{- end }}
