"""Runs a command as PID 1 of new namespaces and cgroups, and removes them all when standard input closes.

It is a process of its own because a pipe closes however the tests end, even by SIGKILL. Mounts and links
need no removal: they end with the namespaces. It prints the machine's id of that PID 1.
"""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
UNSHARE = ["unshare", "--net", "--mount", "--uts", "--ipc", "--cgroup", "--pid", "--kill-child"]


def cgroups_of(keeper: int) -> list[Path]:
    """Where the keeper with that process id, if it shares our cgroups, puts its node."""
    parents = []
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        hierarchy = _CGROUPS / (controllers.removeprefix("name=") or "unified")
        if hierarchy.is_dir():
            parents.append(hierarchy / path.lstrip("/"))
    # Under cgroup v2 alone, a group that holds processes, as ours does, hands no controllers down.
    return [parent / f"genmanifests-node-{keeper}" for parent in parents or [_CGROUPS]]


def main(command: list[str]) -> None:
    # These signals only wake the wait below, so that none can cut the removal short.
    signalled, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)

    cgroups = cgroups_of(os.getpid())
    with ExitStack() as cleanup:
        for cgroup in cgroups:
            cgroup.mkdir()
            cleanup.callback(_remove, cgroup)
            _inherit_cpuset(cgroup)
        unshare = subprocess.Popen(
            [*UNSHARE, *command],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            preexec_fn=lambda: _join(cgroups),
        )
        cleanup.callback(unshare.wait)
        init = _child_of(unshare)
        handle = os.pidfd_open(init)
        cleanup.callback(_kill, handle)
        print(init, flush=True)
        select.select([sys.stdin, signalled, handle], [], [])


def _kill(init: int) -> None:
    """The kernel kills the rest of the namespace with its PID 1, and unshare then collects it."""
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(init, signal.SIGKILL)


def _inherit_cpuset(cgroup: Path) -> None:
    """Under cgroup v1, a new cpuset takes no process until it has processors and memory."""
    if (cgroup / "cpuset.cpu_exclusive").exists():
        for name in ("cpuset.cpus", "cpuset.mems"):
            (cgroup / name).write_text((cgroup.parent / name).read_text())


def _join(cgroups: list[Path]) -> None:
    for cgroup in cgroups:
        (cgroup / "cgroup.procs").write_text("0")


def _child_of(parent: subprocess.Popen[bytes]) -> int:
    while parent.poll() is None:
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                if f"\nPPid:\t{parent.pid}\n" in status.read_text():
                    return int(status.parent.name)
    sys.exit("the node ended as soon as it began")


def _remove(cgroup: Path) -> None:
    """A cgroup is busy until the last of its killed processes has gone."""
    for _attempt in range(600):
        for folder, _, _ in os.walk(cgroup, topdown=False):
            with suppress(OSError):
                Path(folder).rmdir()
        if not cgroup.exists():
            return
        time.sleep(0.1)
    sys.exit(f"could not remove {cgroup}")


if __name__ == "__main__":
    main(sys.argv[1:])
