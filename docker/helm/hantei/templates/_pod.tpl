{{- define "hantei.labels" -}}
app.kubernetes.io/name: hantei
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{/* To the server a deadline of 0 is none, but Kubernetes needs a number. */}}
{{- define "hantei.gracePeriod" -}}
{{ add (int .Values.drainDeadlineSeconds | default 604800) 10 }}
{{- end }}

{{/* The pod of both the Fleet and the Deployment. */}}
{{- define "hantei.pod" -}}
metadata:
  labels:
    {{- include "hantei.labels" . | nindent 4 }}
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "40000"
spec:
  terminationGracePeriodSeconds: {{ include "hantei.gracePeriod" . }}
  enableServiceLinks: false
  {{- /* Agones' sidecar needs the token, and Agones hides it from the game server's container. */}}
  {{- if not .Values.agones.enabled }}
  automountServiceAccountToken: false
  {{- end }}
  securityContext:
    fsGroup: 10001
  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
  nodeSelector: {{ toJson .Values.nodeSelector }}
  tolerations: {{ toJson .Values.tolerations }}
  {{- $mounts := dict "secrets" (dict "secret" (dict "secretName" .Values.secretName "defaultMode" 288)) }}
  {{- $env := dict
    "HANTEI_THREADS" (int .Values.threads)
    "HANTEI_MAX_MATCHES" (int .Values.matchesPerShard)
    "HANTEI_DRAIN_DEADLINE" (int .Values.drainDeadlineSeconds)
    "HANTEI_KEY_FILE" "/var/lib/hantei/secrets/key"
    "HANTEI_ADMIN_TOKEN_FILE" "/var/lib/hantei/secrets/admin-token" }}
  {{- with .Values.gamesVolume }}
  {{- $_ := set $mounts "games" . }}
  {{- $_ := set $env "HANTEI_GAME" "/var/lib/hantei/games" }}
  {{- end }}
  {{- with .Values.recordingsVolume }}
  {{- $_ := set $mounts "recordings" . }}
  {{- $_ := set $env "HANTEI_RECORD_DIR" "/var/lib/hantei/recordings" }}
  {{- end }}
  {{- $ipv6 := .Values.ipv6 }}
  {{- if .Values.agones.enabled }}
  {{- $_ := set $env "HANTEI_AGONES" "true" }}
  {{- $_ := set $env "HANTEI_AGONES_WHEN_EMPTY" .Values.agones.whenEmpty }}
  {{- else }}
  {{- $host := required "deployment.advertiseHost must say where players reach a node: a name such as $(NODE_NAME).nodes.example.com, or $(NODE_IP) if they can reach the nodes' own addresses, which are private on managed clouds" .Values.deployment.advertiseHost }}
  {{- $ipv6 = or $ipv6 (hasPrefix "[" $host) }}
  {{- $_ := set $env "HANTEI_ADVERTISE" (printf "%s:%d" $host (int .Values.deployment.hostPort)) }}
  {{- end }}
  {{- if $ipv6 }}
  {{- $_ := set $env "HANTEI_LISTEN" "[::]:40000" }}
  {{- $_ := set $env "HANTEI_ADMIN" "[::]:40000" }}
  {{- end }}
  volumes:
    {{- range $name, $source := $mounts }}
    - name: {{ $name }}
      {{- toYaml $source | nindent 6 }}
    {{- end }}
  containers:
    - name: hantei
      image: {{ .Values.image | quote }}
      resources: {{ toJson .Values.resources }}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
        seccompProfile: { type: RuntimeDefault }
      volumeMounts:
        {{- range $name, $_ := $mounts }}
        - { name: {{ $name }}, mountPath: /var/lib/hantei/{{ $name }} }
        {{- end }}
      env:
        - name: NODE_IP
          valueFrom: { fieldRef: { fieldPath: status.hostIP } }
        - name: NODE_NAME
          valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
        {{- range $name, $value := mergeOverwrite $env .Values.env }}
        - { name: {{ $name }}, value: {{ $value | quote }} }
        {{- end }}
      ports:
        - { name: admin, containerPort: 40000, protocol: TCP }
      {{- /* Agones adds the UDP ports and a probe of its own. */}}
      {{- if not .Values.agones.enabled }}
        {{- range $shard := until (int .Values.threads) }}
        - name: hantei-{{ $shard }}
          containerPort: {{ add 40000 $shard }}
          hostPort: {{ add $.Values.deployment.hostPort $shard }}
          protocol: UDP
        {{- end }}
      livenessProbe:
        httpGet: { path: /livez, port: admin }
      readinessProbe:
        httpGet: { path: /readyz, port: admin }
        periodSeconds: 2
      {{- end }}
{{- end }}
