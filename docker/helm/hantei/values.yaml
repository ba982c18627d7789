# Build docker/Dockerfile, and push it to a registry of your own.
image: hantei-server:0.2.0
imagePullSecrets: []

# A Secret that you make, with the entries `key` and `admin-token`.
secretName: hantei
# A volume of baked games, such as {persistentVolumeClaim: {claimName: games}}. A ConfigMap holds only 1 MiB, which
# most levels exceed. Or put them in the image, as in ../examples/games.Dockerfile. With neither, the built-in game is
# served.
gamesVolume: {}
# A volume to record into, such as {emptyDir: {}}. Without one, nothing is recorded.
recordingsVolume: {}

# Shards in each server. Each has a UDP port, and should have a core.
threads: 1
# Matches in each shard. `hantei-sim --ramp` finds what your game and machines hold.
matchesPerShard: 100
# How long matches may go on once their pod is told to stop. With 0 they may take a week.
drainDeadlineSeconds: 1800
# Listens on IPv6 as well as IPv4. The pods must have IPv6.
ipv6: false
# More of the server's settings, such as {HANTEI_LOG_LEVEL: debug}.
env: {}
resources:
  requests: { cpu: "1", memory: 256Mi }
nodeSelector: {}
tolerations: []

agones:
  # It needs Agones 1.50 or later. False gives the Deployment below.
  enabled: true
  # After its last match, a server goes back to `ready`, or does a `shutdown`.
  whenEmpty: ready
  # In matches, over the whole fleet: how many more there is always room for, and the most. The room is kept in
  # empty servers, with one more for upgrades. Old servers count toward the most until their last match ends.
  buffer: 50
  maxCapacity: 10000
  # Agones' eviction.safe: Always, OnUpgrade or Never. If empty, it follows from drainDeadlineSeconds.
  eviction: ""

deployment:
  # At most one runs on a node, since each takes the node's ports.
  replicas: 2
  hostPort: 40000
  # Required: the address or name at which players reach a node. It may use $(NODE_NAME), as in
  # $(NODE_NAME).nodes.example.com, or be $(NODE_IP), which is private on managed clouds. An IPv6 address goes in
  # brackets, as in "[$(NODE_IP)]", and turns ipv6 on.
  advertiseHost: ""
