"""An API server of the testbed can reach nothing outside its own network namespace."""

import json
import socket
import subprocess
import sys

import pytest


def test_the_servers_namespace_has_only_loopback(control_plane):
    script = "import socket; print(*(name for _, name in socket.if_nameindex()))"
    inside = [*control_plane.network.enter, sys.executable, "-c", script]
    assert subprocess.run(inside, capture_output=True, text=True, check=True).stdout == "lo\n"


def test_a_webhook_cannot_reach_even_this_machines_loopback(start_control_plane):
    plane = start_control_plane()
    with socket.create_server(("127.0.0.1", 0)) as outside:
        webhook = {
            "name": "outside.example.com",
            "clientConfig": {"url": f"https://127.0.0.1:{outside.getsockname()[1]}/"},
            "rules": [
                {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}
            ],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 1,
        }
        configuration = {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "outside"},
            "webhooks": [webhook],
        }
        plane.kubectl("apply", "-f", "-", input=json.dumps(configuration))
        # The server takes a moment to learn of the webhook.
        for _ in range(100):
            result = plane.kubectl("create", "secret", "generic", "a", "--dry-run=server", check=False)
            if result.returncode != 0:
                break

        assert "connection refused" in result.stderr
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
