# Hantei in one pod with a studio's own game server, which alone speaks to Agones and to players. The game server
# gets a host's token from POST http://127.0.0.1:40000/v1/tokens. Hantei stays on loopback, so it needs no key.
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  generateName: my-game-
spec:
  container: game
  ports:
    - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP }
  template:
    spec:
      volumes:
        - name: secrets
          secret:
            secretName: hantei
            items: [{ key: admin-token, path: admin-token }]
        - name: no-service-account
          emptyDir: {}
      # With restartPolicy Always (Kubernetes 1.29 and later), it is ready before the game starts and stops after it.
      initContainers:
        - name: hantei
          # From games.Dockerfile.
          image: my-hantei-server:latest
          restartPolicy: Always
          env:
            - { name: HANTEI_LISTEN, value: "127.0.0.1:40000" }
            - { name: HANTEI_ADMIN, value: "127.0.0.1:40000" }
            - { name: HANTEI_ADMIN_TOKEN_FILE, value: /var/lib/hantei/secrets/admin-token }
            - { name: HANTEI_DRAIN_DEADLINE, value: "5" }
          volumeMounts:
            - { name: secrets, mountPath: /var/lib/hantei/secrets }
            # The pod runs as Agones' service account, and Agones hides its token from the game's container alone.
            - { name: no-service-account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
          startupProbe:
            exec: { command: [hantei-server, --health] }
            initialDelaySeconds: 2
            periodSeconds: 1
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
      containers:
        - name: game
          image: my-game-server:latest
          volumeMounts:
            - { name: secrets, mountPath: /var/lib/hantei/secrets }
