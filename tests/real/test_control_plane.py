"""The test client outlives its connection."""

import select
import socket

import pytest


def test_a_call_on_a_connection_that_the_server_closed_is_sent_again(control_plane):
    assert control_plane.request("GET", "/readyz").status == 200
    kept = control_plane._connection.sock
    # The server hangs up when its client falls silent for good, as it does after 90 idle seconds.
    socket.socket.shutdown(kept, socket.SHUT_WR)
    assert select.select([kept], [], [], 60)[0]

    body = {"metadata": {"generateName": "reconnected-"}}
    assert control_plane.request("POST", "/api/v1/namespaces/default/configmaps", body).status == 201


def test_a_server_that_is_gone_is_still_an_error(start_control_plane):
    plane = start_control_plane()
    server = plane._processes["kube-apiserver"]
    server.kill()
    server.wait()

    with pytest.raises(ConnectionResetError):
        plane.request("GET", "/readyz")
