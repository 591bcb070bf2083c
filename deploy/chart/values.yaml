# The image that you built from deploy/Dockerfile and pushed. There is no default.
image: ""
imagePullSecrets: []

# `lasting`: each of `realms` has a volume and an address of its own.
# `agones`: a fleet of realms that last while they have players.
mode: lasting

# A shipped world's name. For your own: --set-file worldFile=my-world.toml
world: vale
worldFile: ""

maxPlayers: 1000
guests: false
# Any other setting, such as HEARSAY_ALLOW_ORIGIN.
env: {}

# A Secret with the keys token-key, admin-token and metrics-token, each 32 characters or more.
# If empty, `helm install` makes one and upgrades keep it. Set this if you deploy by `helm template`.
existingSecret: ""
# A kubernetes.io/tls Secret. If empty, each realm makes its own certificate and clients pin its key.
tlsSecret: ""

# Threads follow the CPU limit.
resources:
  requests: { cpu: "1", memory: 256Mi }
  limits: { cpu: "2", memory: 512Mi }
nodeSelector: {}
tolerations: []

# Lasting mode. `advertise` is the HOST:PORT that players dial, once you know it.
realms:
  - name: default
    advertise: ""
storage:
  size: 2Gi
  className: ""
service:
  type: LoadBalancer
  annotations: {}

# Agones mode. The autoscaler keeps `spareSeats` free, between the two totals.
agones:
  spareSeats: 1000
  minSeats: 1000
  maxSeats: 100000
  emptySeconds: 300
