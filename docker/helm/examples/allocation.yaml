# Takes room for one match from the fleet `hantei`: kubectl create -f allocation.yaml -o yaml
# The answer has the server's address and ports, for the match's tokens.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    # A server that already has matches comes first, so that the others can be scaled away.
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: hantei
      matchExpressions:
        - { key: hantei-retiring, operator: DoesNotExist }
      counters:
        rooms: { minAvailable: 1 }
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: hantei
      counters:
        rooms: { minAvailable: 1 }
  counters:
    rooms: { action: Increment, amount: 1 }
