"""The node keeps to itself, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.real.product import ROOT
from tests.real.waiting import settled
from tools.node.keeper import cgroups_of

# Fails when its input closes, unless a signal ends it first.
OWNER = """
import sys
from tools.node.machine import Machine

with Machine(int(sys.argv[1])) as machine:
    print(machine.keeper.pid, machine.run("readlink", "/proc/1/ns/pid"), end="", flush=True)
    input()
"""


def remains(keeper, pid_namespace):
    found = cgroups_of(int(keeper))
    for link in Path("/proc").glob("[0-9]*/ns/pid"):
        with suppress(OSError):
            found += [link] if str(link.readlink()) == pid_namespace else []
    return [path for path in found if path.exists()]


@pytest.mark.parametrize(
    "ending", [None, signal.SIGINT, signal.SIGKILL], ids=["failure", "interrupt", "kill"]
)
def test_no_process_cgroup_or_mount_outlives_the_tests(machine, ending):
    mounts = Path("/proc/self/mounts").read_text()
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, str(machine.minor)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        start_new_session=True,
    ) as owner:
        keeper, pid_namespace = owner.stdout.readline().split()
        assert remains(keeper, pid_namespace)
        assert Path("/proc/self/mounts").read_text() == mounts
        if ending:
            os.killpg(owner.pid, ending)

    assert settled(lambda: remains(keeper, pid_namespace), lambda found: not found) == []


def test_the_default_route_ends_at_a_link_inside_the_node(cluster):
    links = cluster.machine.run("ip", "-brief", "link").split()

    assert cluster.machine.run("ip", "route", "show", "default").split()[-2:] == ["dev", "eth0"]
    assert {"eth0@nowhere", "nowhere@eth0"} <= set(links)
