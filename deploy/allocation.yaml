# Finds a seat in the fleet named hearsay: in the fullest realm that has room, or else in a new one.
#   kubectl create -f deploy/allocation.yaml -o json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: { agones.dev/fleet: hearsay }
      gameServerState: Allocated
      # The margin is for players who have been sent there and have not joined yet.
      counters: { players: { minAvailable: 20 } }
    - matchLabels: { agones.dev/fleet: hearsay }
      gameServerState: Ready
  priorities:
    - { type: Counter, key: players, order: Ascending }
