"""The matrix: which config is rendered for which minor, and which of those we refuse."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.real.product import EXAMPLES
from tools.testbed.programs import KUBERNETES_RELEASES

MINORS = (17, 21, 25, 29, 31, 34)

_BASE = Path(__file__).with_name("base.yaml")
_EXAMPLES = [*sorted(EXAMPLES.glob("*.yaml")), EXAMPLES / "fleet/dev.yaml", EXAMPLES / "fleet/prod.yaml"]


@dataclass(frozen=True)
class Refusal:
    rule: str
    reason: str


@dataclass(frozen=True)
class Case:
    minor: int
    name: str
    file: str | Path
    stdin: str = ""
    refusal: Refusal | None = None

    def __str__(self) -> str:
        return f"1.{self.minor}-{self.name}"

    @property
    def arguments(self) -> list[str | Path]:
        return [self.file, "--kubernetes-version", KUBERNETES_RELEASES[self.minor]]


_NO_DROP_IN = Refusal("needs-version", "a kubelet reads a configuration drop-in only from Kubernetes 1.30")
_NO_EVICTION = Refusal("needs-version", "descheduler needs Kubernetes 1.22 or newer")
_NO_RELEASE = Refusal("needs-version", "the oldest known descheduler, v0.29.0, is made for a newer")
_NO_DESCHEDULER = {17: _NO_EVICTION, 21: _NO_EVICTION, 25: _NO_RELEASE}

# Every other pair of example and minor has to render.
_REFUSALS = {
    "config": dict.fromkeys((17, 21, 25, 29), _NO_DROP_IN),
    "every-addon": _NO_DESCHEDULER,
    "prod": _NO_DESCHEDULER,
}

_POD_SUBNETS = "10.244.0.0/16,fd00:10:244::/56"
SERVICE_SUBNETS = "10.96.0.0/16,fd00:10:96::/112"
_FLANNEL_BACKENDS = {"iptables": "vxlan", "ipvs": "host-gw"}

# One for each of a minor's three proxy modes: the fake nodes' controller, LBEX's kind, the descheduler.
_VARIANTS = (
    ("fake-kubelet", "Deployment", {"kind": "Deployment", "replicas": 2, "metrics": {"service": True}}),
    ("kwok", "DaemonSet", {"kind": "CronJob", "schedule": "*/10 * * * *"}),
    ("kwok", "Deployment", {"kind": "Job"}),
)


def _examples(minor: int) -> list[Case]:
    return [
        Case(minor, file.stem, file, refusal=_REFUSALS.get(file.stem, {}).get(minor)) for file in _EXAMPLES
    ]


def _all_that_is_supported(minor: int) -> list[Case]:
    modes = ("iptables", "ipvs", "nftables" if minor >= 29 else "userspace")
    return [
        Case(minor, f"all-{mode}", "-", json.dumps(_config(minor, mode, *variant)))
        for mode, variant in zip(modes, _VARIANTS, strict=True)
    ]


def _config(minor: int, mode: str, controller: str, lbex: str, descheduler: dict[str, Any]) -> dict[str, Any]:
    addons: dict[str, Any] = {
        "kube-proxy": {"mode": mode},
        "flannel": {"backend": _FLANNEL_BACKENDS.get(mode, "wireguard")},
        "fake-nodes": {"controller": controller},
        "lbex": {"kind": lbex},
        "metrics-server": {"kubeletCertificates": "unverified", "replicas": 2 if mode == "ipvs" else 1},
        "node-local-dns": {},
    }
    if minor >= 22:
        addons["descheduler"] = descheduler | ({"version": "v0.29.0"} if minor < 29 else {})
    if minor >= 30:
        addons["kubelet"] = {"config": {"podPidsLimit": 4096, "kubeReserved": {"memory": "1Gi"}}}
    config = {"apiVersion": "genmanifests/v1", "extends": str(_BASE), "addons": addons}
    if mode == "ipvs" or (mode != "userspace" and minor >= 18):
        config["cluster"] = {"networking": {"podSubnet": _POD_SUBNETS, "serviceSubnet": SERVICE_SUBNETS}}
    return config


_CASES = [case for minor in MINORS for case in (*_examples(minor), *_all_that_is_supported(minor))]
ACCEPTED = [case for case in _CASES if not case.refusal]
REFUSED = [case for case in _CASES if case.refusal]
