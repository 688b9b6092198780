"""A real kube-proxy's verdict: whether it gets as far as to watch Services."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tools.differential.server import Verdict
from tools.testbed.programs import Unavailable, kubernetes

Judge = Callable[[Sequence[str], str], Verdict]

_NAMESPACES = (
    "--map-root-user",
    "--net",
    "--mount",
    "--uts",
    "--ipc",
    "--pid",
    "--mount-proc",
    "--kill-child",
)
# The sandbox withholds IPVS, so this is as far as that mode can get. What follows is the same in every
# mode, and a second start with iptables shows it.
_AT_THE_KERNEL = "can't use the IPVS proxier"
_PAST_THE_KERNEL = re.compile("listen tcp|NodeEligibleHandler")
# A node has addresses of its own, and a pod has a service account.
_OF_THE_MACHINE = re.compile("cannot assign requested address|unable to load in-cluster configuration")


@contextmanager
def kube_proxy(minor: int) -> Iterator[Judge]:
    """Gives a function of the flags and of the text of /var/lib/kube-proxy/config.conf."""
    program = str(kubernetes(minor) / "kube-proxy")
    command = ["unshare", *_NAMESPACES, sys.executable, "-I", str(Path(__file__).with_name("sandbox.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as sandbox:
        requests, answers = sandbox.stdin, sandbox.stdout
        if requests is None or answers is None or not answers.readline():
            raise Unavailable("unshare cannot make the namespaces that kube-proxy needs")

        def start(flags: Sequence[str], config: str) -> tuple[int | None, str]:
            print(json.dumps([[program, *flags], config]), file=requests, flush=True)
            code, log = json.loads(answers.readline())
            return code, log

        def judge(flags: Sequence[str], config: str) -> Verdict:
            code, log = start(flags, config)
            if _AT_THE_KERNEL in log:
                rest = start(
                    [*flags, "--proxy-mode=iptables"], re.sub(r'(mode"?: "?)ipvs', r"\1iptables", config)
                )
                code, log = rest if _PAST_THE_KERNEL.search(rest[1]) else (None, "")
            # A pod that is told to do one job and end, as by --help, has neither started nor failed.
            return Verdict("undecided") if code == 0 and not config else _verdict(code, log)

        yield judge


def _verdict(code: int | None, log: str) -> Verdict:
    if code is None:
        return Verdict("accepted")
    causes = re.findall(r"^(?:[EF]\d{4} [^\]]*\] |Error: |(?=panic: |\{.*\"err\"))(.*)", log, re.MULTILINE)
    message = causes[-1] if causes else log[-300:]
    return Verdict("undecided" if code == -1 or _OF_THE_MACHINE.search(message) else "refused", message)
