"""The advice on how to apply a stream, followed on an API server."""

import re

import pytest

from tests.pipeline.test_order import WEBHOOK, WIDGET, shop


@pytest.mark.parametrize("size", [1, 300_000])
def test_the_advice_works_where_one_plain_apply_fails(gm, start_control_plane, size):
    plane = start_control_plane()
    _, stream, advice = gm("render", shop(gm, f"{WEBHOOK}---\n{WIDGET}", size))
    command = re.search("`kubectl (.*?)`", advice)[1].split()
    first = plane.kubectl("apply", "-f", "-", input=stream, check=False)
    assert 'no matches for kind "Widget"' in first.stderr
    assert ("Too long" in first.stderr) == ("--server-side" in command)
    assert "serviceaccount/z created" in first.stdout  # the webhook, which has no pod, would refuse it
    if "--server-side" in command:
        plane.kubectl(*command, input=stream, check=False)
    plane.kubectl("wait", "--for=condition=Established", "crd/widgets.example.com")
    assert "widget.example.com/w" in plane.kubectl(*command, input=stream).stdout
