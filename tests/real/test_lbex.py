"""LBEX's objects and rights on a real API server."""

from tests.real.product import genmanifests
from tests.real.rights import assert_rights_are_exactly, rights
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
addons:
  lbex:
    image: registry.example.com/lbex:0.1.12
    namespace: edge
    services:
      - name: web
        namespace: shop
        selector: {app: web}
        ports: [{name: http, port: 80, targetPort: 8080}]
      - name: time
        namespace: shop
        selector: {app: time}
        upstreamType: pod
        passthrough: true
        ports: [{name: ntp, port: 123, protocol: UDP}]
"""


def test_lbex_applies_and_can_only_watch_nodes_services_and_endpoints(control_plane: ControlPlane) -> None:
    manifests = genmanifests("render", "-", config=CONFIG)

    result = control_plane.kubectl("apply", "--validate=strict", "-f", "-", input=manifests)

    assert result.stderr == ""
    web = control_plane.request("GET", "/api/v1/namespaces/shop/services/web").json()
    assert web["spec"]["ports"][0]["nodePort"] > 0
    watched = dict.fromkeys(("nodes", "services", "endpoints"), "list watch")
    assert_rights_are_exactly(control_plane, "edge/lbex", rights(watched))
