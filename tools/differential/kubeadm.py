"""Our verdicts on kubeadm's kinds beside those of `kubeadm config validate`."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from ruamel.yaml import YAML

from gen.checks.documents import check_documents
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest
from gen.kube.versions import Version, parse_version
from gen.schema.catalog import catalog_for
from tools.differential.comparison import Comparison
from tools.differential.mutations import Mutation, mutations
from tools.differential.samples import Body, Sample, pruned
from tools.differential.server import Verdict
from tools.testbed.network import Network, isolated_network
from tools.testbed.programs import KUBERNETES_RELEASES, kubernetes

LEAST_CATCH_RATE = 0.98
MINORS = [minor for minor in KUBERNETES_RELEASES if minor >= 29]  # older builds have no `config validate`

# What kubeadm finds out from the machine that it runs on: its files, and the addresses of its loopback.
_OF_THE_MACHINE = (
    r'kubeConfigPath: Invalid value: "[^":]+": not a valid HTTPS URL or a file'
    r"|link-local addresses|from lo network"
)
_AT_ONCE = 4
_UNREADABLE = r"unmarshal|unknown field|strict decoding"


def compare_kubeadm(minor: int, count: int, seed: int) -> Comparison:
    version = parse_version(KUBERNETES_RELEASES[minor])
    comparison, chosen = Comparison(version, _errors, LEAST_CATCH_RATE), list(samples(version))
    with isolated_network() as network:
        for body, _ in chosen:
            unchanged, verdict = Mutation(body, (), "unchanged", body), _verdict(body, minor, network)
            if verdict.outcome != "accepted":
                raise RuntimeError(f"{version} refuses the sample {unchanged}: {verdict.message}")
            comparison.record(unchanged, verdict)
        changed = list(islice(mutations(chosen, catalog_for(version), Random(seed)), count))
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            verdicts = list(pool.map(lambda each: _verdict(each.body, minor, network), changed))
        for mutation, verdict in zip(changed, verdicts, strict=True):
            comparison.verdicts[verdict.outcome] += 1
            comparison.record(mutation, verdict, well_typed=not re.search(_UNREADABLE, verdict.message))
    return comparison


def samples(version: Version) -> Iterator[Sample]:
    """In the format that the release writes. `config validate` passes over an UpgradeConfiguration."""
    catalog, minor = catalog_for(version), version.minor
    name = "v1beta4" if minor >= 31 else "v1beta3" if minor >= 22 else "v1beta2"
    for body in YAML(typ="safe").load(Path(__file__).with_name("kubeadm.yaml")):
        kind = body["kind"]
        if minor >= 31 or kind != "ResetConfiguration":
            whole = {
                "apiVersion": f"kubeadm.k8s.io/{name}",
                **(body if minor >= 31 else _flags_by_name(body)),
            }
            if kind == "ClusterConfiguration":
                whole["kubernetesVersion"] = str(version)
            schema = catalog.definition(kind)
            yield Sample(pruned(whole, schema, catalog, minor), schema)


def _flags_by_name(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        key: {each["name"]: each["value"] for each in item} if key.endswith("Args") else _flags_by_name(item)
        for key, item in value.items()
    }


def _verdict(body: Body, minor: int, network: Network) -> Verdict:
    command = [
        *network.enter,
        str(kubernetes(minor) / "kubeadm"),
        "config",
        "validate",
        "--config",
        "/dev/stdin",
    ]
    result = subprocess.run(
        command,
        input=json.dumps(body),
        capture_output=True,
        text=True,
        timeout=60,
        env={"PATH": os.environ["PATH"]},
    )
    message = " ".join(
        line for line in result.stderr.splitlines() if not re.match(r"[IW]\d{4} |To see", line)
    )
    if result.returncode == 0:
        return Verdict("accepted", "")
    return Verdict("undecided" if re.search(_OF_THE_MACHINE, message) else "refused", message)


def _errors(body: Body, version: Version) -> list[Diagnostic]:
    return [each for each in check_documents([Manifest(body)], (), version)[1] if each.is_error]
