"""Which kubelet flag stands for which KubeletConfiguration field."""

from functools import cache

from gen.kube.versions import Version
from gen.schema.catalog import catalog_for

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
# A file and a flag write these in different ways, so `import` does not turn one into the other.
_LOGGING_FIELDS = {
    "log-flush-frequency": "logging.flushFrequency",
    "log-json-info-buffer-size": "logging.options.json.infoBufferSize",
    "log-json-split-stream": "logging.options.json.splitStream",
    "log-text-info-buffer-size": "logging.options.text.infoBufferSize",
    "log-text-split-stream": "logging.options.text.splitStream",
    "vmodule": "logging.vmodule",
}
# The flags whose entries are written `signal<amount`.
THRESHOLD_FLAGS = ("eviction-hard", "eviction-soft")


def flag_key(flag: str) -> str:
    """A flag's name without its dashes, which a field's name does not show."""
    return flag.replace("-", "")


def field_key(path: str) -> str:
    """The `flag_key` of the flag for the field at this dotted path, if there is such a flag."""
    return flag_key(_FLAGS.get(path, path)).replace(".", "").lower()


def setting_of(flag: str, version: Version) -> str:
    """The dotted path of the field that a flag sets, or `--flag` if there is none."""
    return _LOGGING_FIELDS.get(flag) or _paths(version).get(flag_key(flag), f"--{flag}")


@cache
def _paths(version: Version) -> dict[str, str]:
    schema = catalog_for(version).schema("KubeletConfiguration")
    root = schema.resolved(schema.root)
    # Some flags are older than their fields.
    paths = (*root["properties"], *root.get("x-absent", ()), *_FLAGS, "authorization.mode", "logging.format")
    return {field_key(path): path for path in paths}
