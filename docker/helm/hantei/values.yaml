# Build docker/Dockerfile, and push it to a registry of your own.
image: hantei-server:0.1.0
imagePullSecrets: []

# A Secret that you make, with the entries `key` and `admin-token`.
secretName: hantei
# A volume of baked games, such as {configMap: {name: games}}. Without one, the built-in game is served.
gamesVolume: {}
# A volume to record into, such as {emptyDir: {}}. Without one, nothing is recorded.
recordingsVolume: {}

# Shards in each server. Each has a UDP port, and should have a core.
threads: 1
# Matches in each shard. `hantei-sim --ramp` finds what your game and machines hold.
matchesPerShard: 100
# How long matches may go on once their pod is told to stop.
drainDeadlineSeconds: 1800
# More of the server's settings, such as {HANTEI_LOG_LEVEL: debug}.
env: {}
resources:
  requests: { cpu: "1", memory: 256Mi }
nodeSelector: {}
tolerations: []

agones:
  # False gives the Deployment below.
  enabled: true
  # After its last match, a server goes back to `ready`, or does a `shutdown`.
  whenEmpty: ready
  # In matches, over the whole fleet: how many more there is always room for, and the most.
  buffer: 50
  maxCapacity: 10000

deployment:
  # At most one runs on a node, since each takes the node's ports.
  replicas: 2
  hostPort: 40000
  # The address at which players reach the node. An IPv6 one goes in brackets.
  advertiseHost: $(NODE_IP)
