"""The real CoreDNS on a Corefile of ours, and its rights on a real API server."""

import json
import sys
from pathlib import Path

from tests.real.isolation import run_isolated
from tests.real.product import genmanifests, rendered_objects
from tests.real.rights import assert_rights_are_exactly, rights
from tools.differential.corefile import compare_corefiles
from tools.testbed import programs
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
addons:
  coredns:
    image: registry.k8s.io/coredns/coredns:v1.8.4
    upstreams: ["127.0.0.1:5301"]
    stubDomains:
      corp.example: ["127.0.0.1:5302"]
    hosts:
      printer.example: [192.0.2.3, "2001:db8::3"]
      pinned.corp.example: 192.0.2.4
"""

# The upstream and the stub domain's server. Each gives one address for every name.
OTHER_SERVERS = "".join(
    f'.:{port} {{\n template IN A {{\n answer "{{{{ .Name }}}} 60 IN A {address}"\n }}\n}}\n'
    for port, address in ((5301, "192.0.2.1"), (5302, "192.0.2.2"))
)
ANSWERS = {
    "www.example": "192.0.2.1",
    "wiki.corp.example": "192.0.2.2",
    "printer.example": "192.0.2.3",
    "pinned.corp.example": "192.0.2.4",
}


def test_coredns_is_healthy_and_answers_for_upstreams_stub_domains_and_hosts(tmp_path: Path) -> None:
    corefile = rendered_objects("-", config=CONFIG)["ConfigMap/coredns"]["data"]["Corefile"]
    (tmp_path / "ours").write_text(corefile)
    (tmp_path / "others").write_text(OTHER_SERVERS)

    pod = Path(__file__).with_name("coredns_pod.py")
    result = run_isolated(sys.executable, pod, programs.program("coredns"), tmp_path, *ANSWERS)

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == {"health": "OK", **ANSWERS}


def test_the_same_answers_come_through_the_corefile_of_the_node_local_cache(tmp_path: Path) -> None:
    """CoreDNS stands in for node-cache, which is built from it. Both share one network here."""
    config = CONFIG + "  node-local-dns: {healthPort: 8099}\nnodePools: {workers: }\n"
    objects = rendered_objects("-", config=config)
    ours, cache = (objects[f"ConfigMap/{name}"]["data"]["Corefile"] for name in ("coredns", "node-local-dns"))
    (tmp_path / "ours").write_text(ours.replace(":53 {", ":5303 {"))
    (tmp_path / "cache").write_text(cache.replace("__PILLAR__CLUSTER__DNS__", "127.0.0.1:5303"))
    (tmp_path / "others").write_text(OTHER_SERVERS)

    pod = Path(__file__).with_name("coredns_pod.py")
    result = run_isolated(sys.executable, pod, programs.program("coredns"), tmp_path, *ANSWERS)

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == {"health": "OK", **ANSWERS}


def test_coredns_applies_and_has_only_the_rights_that_it_needs(control_plane: ControlPlane) -> None:
    manifests = genmanifests("render", "-", config=CONFIG)

    result = control_plane.kubectl("apply", "--validate=strict", "-f", "-", input=manifests)

    assert result.stderr == ""
    watched = ("endpoints", "services", "pods", "namespaces", "endpointslices.discovery.k8s.io")
    assert_rights_are_exactly(
        control_plane, "kube-system/coredns", rights(dict.fromkeys(watched, "list watch"))
    )


def test_we_report_the_corefiles_on_which_coredns_exits_and_refuse_no_other() -> None:
    result = compare_corefiles(count=60, seed=0)

    assert result.passed, str(result)
    assert min(result.started, result.exited) > 10
