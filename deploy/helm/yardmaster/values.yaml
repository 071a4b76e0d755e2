# docs/kubernetes.md explains these. Every `…Secret` is the name of a Secret that you have made.

# Built from deploy/Dockerfile. Without a tag, the chart's appVersion is used.
images:
  server: yardmaster
  runner: yardmaster-runner
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# The address in links. Unset, it is the web ingress's, or else that of a port-forward.
publicUrl: ''
logLevel: info
# Addresses or CIDR ranges of the proxies whose X-Forwarded-For is believed.
trustedProxies: []

# A company's proxy, for the calls that leave the cluster. Names that end in .svc or .cluster.local never use it.
# Runners reach a proxy on a private address only through `networkPolicy.runnerEgress`.
proxy:
  # As in http://proxy.example.com:3128.
  url: ''
  # Holds `url`, for a proxy that asks for a password. It replaces the one above.
  urlSecret: ''
  # Hosts, domains and CIDR ranges that are reached directly.
  noProxy: []

# Holds `key`. Unset, a key is generated, and kept through upgrades and an uninstall.
encryptionKeySecret: ''

postgres:
  # Holds `url`. Unset, the built-in Postgres runs.
  urlSecret: ''
  # Holds `ca.crt`. Name it in the URL: ?sslmode=verify-full&sslrootcert=/etc/yardmaster/postgres/ca.crt
  caSecret: ''
  # Connections for each pod.
  poolSize: 10
  builtIn:
    image: postgres:17-bookworm
    storage: 20Gi
    storageClass: ''
    resources:
      requests: { cpu: 250m, memory: 512Mi }
      limits: { memory: 2Gi }

nats:
  # Holds `url`, which may list several servers. Unset, the built-in NATS runs.
  urlSecret: ''
  # Holds `ca.crt`.
  caSecret: ''
  # Holds `tls.crt` and `tls.key`, for a server that asks for a client certificate.
  certificateSecret: ''
  # Holds `creds`.
  credsSecret: ''
  prefix: yardmaster
  streamReplicas: 1
  builtIn:
    image: nats:2.11-alpine
    resources:
      requests: { cpu: 50m, memory: 64Mi }
      limits: { memory: 512Mi }

# Mutual TLS between the services, and TLS from runners and the ingress to the gateway.
internalTls:
  enabled: false
  # Holds `tls.crt`, `tls.key` and `ca.crt`. Unset, they are generated, and last ten years.
  certificateSecret: ''

oidc:
  # Unset, people sign in by one-time links.
  issuer: ''
  clientId: ''
  # Holds `client-secret`. Unset, the client is a public one.
  credentialSecret: ''
  scopes: []
  groupsClaim: ''
  # By group, as in { ops: admin, web: ['SHOP:member'] }.
  roles: {}
  # Lets in everyone with a verified e-mail address at one of these, as in [example.com].
  domains: []

# Each ingress exists if it has a host.
ingress:
  className: ''
  web:
    host: ''
    tlsSecret: ''
    annotations: {}
    serviceAnnotations: {}
  grpc:
    host: ''
    tlsSecret: ''
    annotations: {}
    serviceAnnotations: {}

networkPolicy:
  enabled: true
  # Who may reach the gateway, beside the pools. Empty, anybody.
  gatewayFrom: []
  # Who may read metrics.
  monitoringFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # Where runners may go, beside DNS and the gateway. Add a forge or a registry on a private address.
  runnerEgress: []
  # Public addresses: not the cluster, your own networks or the cloud's metadata service.
  runnersReachInternet: true

monitoring:
  # These two need the Prometheus Operator.
  podMonitor: false
  rules: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # What your Prometheus selects monitors and rules by.
  labels: {}
  # Where KEDA asks for the queue's length.
  prometheusUrl: ''
  # Where traces go.
  otlpEndpoint: ''

# For every service. `services.NAME` overrides any of it; maps are merged, and lists replaced.
serviceDefaults:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  # Any setting of docs/reference/settings.md, by name.
  env: {}
  envFromSecrets: []
  volumes: []
  volumeMounts: []
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
services: {}

# For every pool. `pools.NAME` overrides any of it, in the same way.
poolDefaults:
  replicas: 1
  # Unset, the runner image. Build your own on that, with your projects' tools.
  image: ''
  # Its runners offer these and the pool's name.
  tags: []
  # Empty, all.
  projects: []
  slots: 2
  checkSlots: 1
  demoSlots: 1
  # Installed when a pod starts: claude, codex, gemini, opencode.
  agents: []
  # Further ACP programs, as in runner.json.
  programs: {}
  # How long a pod that is told to stop lets its jobs run.
  drainSeconds: 7200
  diskGb: 50
  # Holds `token`, of at least 32 characters. Unset, one is generated.
  tokenSecret: ''
  # Raise it to replace a generated token, or after you have changed your own.
  tokenVersion: 1
  # Needs KEDA and `monitoring.prometheusUrl`, and replaces `replicas`.
  autoscaling: { enabled: false, minReplicas: 0, maxReplicas: 10 }
  runtimeClassName: ''
  # Laid over the container's. Loosening it leaves Pod Security `restricted`.
  securityContext: {}
  resources:
    requests: { cpu: '1', memory: 2Gi }
    limits: { memory: 8Gi }
  env: {}
  # For the agents' keys, such as ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN. See docs/model-keys.md.
  envFromSecrets: []
  volumes: []
  volumeMounts: []
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Each pool must say what its runners do where the sandbox cannot start, as under `restricted`:
# `refuse` jobs, have agents `ask` before each command, or `allow` them to work unattended.
#
#   pools:
#     general: { withoutSandbox: ask, agents: [claude], envFromSecrets: [agent-keys] }
pools: {}
