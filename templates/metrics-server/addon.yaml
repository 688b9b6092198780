apiVersion: genmanifests/v1
kind: Addon
description: metrics-server, which gives kubectl top and the autoscalers the CPU and memory that nodes and pods use.
workload: true

options:
  properties:
    image:
      x-default: the newest release that upstream supports on the cluster's minor
    priorityClassName:
      default: system-cluster-critical
    resources:
      default:
        requests: {cpu: 100m, memory: 200Mi}
    kubeletCertificates:
      description: >-
        With signed, the kubelets' serving certificates must come from the cluster's CA, which needs serverTLSBootstrap
        and something that approves the kubelets' certificate requests. With unverified, any certificate is accepted.
      x-default: signed, with a warning until you choose
      type: string
      title: a way to treat the kubelets' certificates
      enum: [signed, unverified]
    replicas:
      description: >-
        The number of pods. With more than one, each runs on a different node, and a PodDisruptionBudget is added.
      default: 1
      type: integer
      minimum: 1
      maximum: 2147483647
    metricResolution:
      description: How often metrics-server scrapes the kubelets.
      default: 15s
      type: string
      format: duration
    addressTypes:
      description: The types of Node address at which to reach a kubelet. The first type that the Node has is used.
      default: [InternalIP, ExternalIP, Hostname]
      type: array
      minItems: 1
      uniqueItems: true
      items:
        type: string
        title: a type of a Node's address
        enum: [InternalIP, ExternalIP, Hostname, InternalDNS, ExternalDNS]
    port:
      description: The port on which the pods listen, and which the API servers must be able to reach.
      default: 10250
      type: integer
      minimum: 1024
      maximum: 65535

rules:
  kubelet-certificates:
    severity: warning
    description: metrics-server verifies the kubelets' certificates, and nothing in the config shows that they are signed.
  self-signed-kubelet:
    severity: error
    description: The config says that the kubelets' certificates are signed, but a pool's kubelets use self-signed ones.

releases:
  program: metrics-server
  byKubernetes: {"1.17": v0.5.2, "1.25": v0.6.4, "1.27": v0.7.2, "1.31": v0.8.1, "1.34": v0.9.0}
  features:
    readsSummaries: {before: "0.6"}
    fileCapability: {since: 0.5.0, before: 0.5.2}
    nodeSelector: {since: "0.7"}
    requestTimeout: {since: "0.7"}

derived:
  image: options.image or "registry.k8s.io/metrics-server/metrics-server:" ~ release.default
  labels: {k8s-app: metrics-server}
  extraArgs: options.extraArgs | flags
  timeout: >-
    (extraArgs | select("matching", "--kubelet-request-timeout=.+") | list or ["=10s"]) | last | find_all("[^=]+$") | first
  skipsFakeNodes: >-
    release.has.nodeSelector and pools | selectattr("fake") | list | length > 0
    and "node-selector" not in extraArgs | map("flag_name")
  realPools: pools | rejectattr("fake") | list
  selfSigned: load("self-signed.yaml.j2") or []
  needsControlPlane: load("open-pools.yaml.j2") is none and realPools | length > 0
  signing: >-
    'set ' ~ ('addons.kubelet.config.serverTLSBootstrap: true' if cluster.minor >= 30
    else 'addons.kubelet.extraArgs: {rotate-server-certificates: true}')
    ~ " and run an approver for the kubelets' certificate requests"

checks:
  - at: options.kubeletCertificates
    firstOf:
      - when: options.kubeletCertificates is none and (selfSigned or not realPools)
        rule: kubelet-certificates
        message: >-
          metrics-server verifies the kubelets' certificates, which are self-signed by default: it would never be
          ready, and Namespaces cannot finish deleting while it is not
        hint: "choose kubeletCertificates: unverified, or choose signed, {{ signing }}"
      - when: options.kubeletCertificates is none
        rule: kubelet-certificates
        message: metrics-server needs the kubelets' certificates signed, and Kubernetes approves no request for one
        hint: "run an approver, and say so with kubeletCertificates: signed"
      # Only then are all of a kubelet's settings ours.
      - when: options.kubeletCertificates == "signed" and selfSigned and "kubeadm" in addons and "kubelet" in addons
        rule: self-signed-kubelet
        message: the kubelets of {{ selfSigned | join(", ") }} sign their own certificates, which metrics-server refuses
        hint: "{{ signing }}"
      - when: options.kubeletCertificates == "signed" and selfSigned
        rule: kubelet-certificates
        message: nothing here gives the kubelets of {{ selfSigned | join(", ") }} a signed certificate
        hint: "{{ signing }}, or waive this if their own config file does it"
  - at: options.metricResolution
    firstOf:
      - when: options.metricResolution | seconds < 10
        rule: out-of-range
        message: metrics-server exits on a resolution below 10s
      - when: release.has.requestTimeout and timeout is valid("duration") and options.metricResolution | seconds * 9 < timeout | seconds * 10
        rule: out-of-range
        message: metrics-server exits unless its timeout for a kubelet, {{ timeout }}, fits in nine tenths of the resolution
        hint: raise this, or lower kubelet-request-timeout in extraArgs

reservedFlags:
  - flags:
      kubelet-insecure-tls: kubeletCertificates
      kubelet-preferred-address-types: addressTypes
      metric-resolution: metricResolution
      secure-port: port

outputs:
  - template: manifests.yaml.j2
  - template: rights.yaml.j2
