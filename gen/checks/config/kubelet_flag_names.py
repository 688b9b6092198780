"""Which kubelet flag stands for which KubeletConfiguration field."""

# Most flags are their field's name with dashes. These are not.
_FLAGS = {
    "authentication.anonymous.enabled": "anonymous-auth",
    "authentication.webhook.cacheTTL": "authentication-token-webhook-cache-ttl",
    "authentication.webhook.enabled": "authentication-token-webhook",
    "authentication.x509.clientCAFile": "client-ca-file",
    "contentType": "kube-api-content-type",
    "enableContentionProfiling": "contention-profiling",
    "eventRecordQPS": "event-qps",
    "imageGCHighThresholdPercent": "image-gc-high-threshold",
    "imageGCLowThresholdPercent": "image-gc-low-threshold",
    "imageMinimumGCAge": "minimum-image-ttl-duration",
    "logging.verbosity": "v",
    "podPidsLimit": "pod-max-pids",
    "registryPullQPS": "registry-qps",
    "reservedSystemCPUs": "reserved-cpus",
    "serverTLSBootstrap": "rotate-server-certificates",
    "staticPodPath": "pod-manifest-path",
    "staticPodURL": "manifest-url",
}
# The flags whose entries are written `signal<amount`.
THRESHOLD_FLAGS = ("eviction-hard", "eviction-soft")


def flag_key(flag: str) -> str:
    """A flag's name without its dashes, which a field's name does not show."""
    return flag.replace("-", "")


def field_key(path: str) -> str:
    """The `flag_key` of the flag for the field at this dotted path, if there is such a flag."""
    return flag_key(_FLAGS.get(path, path)).replace(".", "").lower()
