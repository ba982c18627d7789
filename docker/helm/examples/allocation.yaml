# Takes room for one match from the fleet `hantei`: kubectl create -f allocation.yaml -o yaml
# For the match's tokens, take status.ports, and the ExternalIP from status.addresses. status.address may be a DNS
# name, which inside a cloud's network resolves to a private address.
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
      matchExpressions:
        - { key: hantei-retiring, operator: DoesNotExist }
      counters:
        rooms: { minAvailable: 1 }
  counters:
    rooms: { action: Increment, amount: 1 }
