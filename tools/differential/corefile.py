"""Our verdicts on Corefiles beside those of the real CoreDNS: python -m tools.differential.corefile"""

import argparse
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gen.checks.documents import check_documents
from gen.checks.programs import check_programs
from gen.diagnostics import Diagnostic
from gen.importing.options import stock_objects
from gen.kube.coredns_plugins import PLUGINS
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version
from tools.testbed.programs import program

LEAST_CATCH_RATE = 0.99
_KUBERNETES, _IMAGE = "v1.34.3", "registry.k8s.io/coredns/coredns:v1.8.4"
# These are about a CoreDNS that runs and serves wrongly, so they count neither for us nor against us.
_AFTER_START = ("dns-probe-unanswered", "dns-hides-cluster-domain", "dns-loop", "ignored-setting")
_SERVES_NOTHING = "this has no server block"  # refused on purpose, though CoreDNS stays up
_SAMPLES = Path(__file__).with_name("corefiles.txt").read_text().split("---\n")
_VALUES = (
    "0",
    "-1",
    "1",
    "30",
    "70000",
    "5s",
    "-5s",
    "1d",
    "5%",
    "50%",
    "true",
    "a.example",
    "a..b",
    ".",
    "192.0.2.9",
    "192.0.2.300",
    "192.0.2.9:54",
    ":9000",
    "tls://192.0.2.9",
    "grpc://192.0.2.9",
    "/missing",
    "(",
    "{",
    "}",
)
_POD = """
ip link set lo up && mount -t tmpfs tmpfs /var/run && mount --bind "$1/resolv.conf" /etc/resolv.conf || exit
account=/var/run/secrets/kubernetes.io/serviceaccount
mkdir -p $account && echo unused > $account/token && cd "$1" && echo furnished && exec "$0" -conf Corefile
"""
_AT_ONCE = 12  # most of them wait five seconds for an API server that is not there


class Result(NamedTuple):
    started: int
    exited: int
    misses: list[str]
    false_errors: list[str]

    @property
    def passed(self) -> bool:
        return len(self.misses) <= (1 - LEAST_CATCH_RATE) * self.exited and not self.false_errors

    def __str__(self) -> str:
        summary = (
            f"CoreDNS: {self.started} started, {self.exited} exited; "
            f"reported {self.exited - len(self.misses)}; {len(self.false_errors)} false errors"
        )
        lines = [f"miss: {each}" for each in self.misses] + [f"FALSE: {each}" for each in self.false_errors]
        return "\n".join([*lines, summary])


def mutated(sample: str, random: Random) -> str:
    """One or two edits of a word or a line."""
    lines = [line.split() for line in sample.splitlines()]
    options = [key.split()[0] for plugin in PLUGINS.values() for key in plugin.options or ()]
    for _ in range(random.choice((1, 2))):
        row = random.choice([index for index, line in enumerate(lines) if line and line != ["}"]])
        line = lines[row]
        column = random.randrange(len(line))
        match random.choice(
            ("value", "value", "value", "add", "drop", "typo", "line", "copy", "join", "break")
        ):
            case "value":
                line[max(column, 1) : max(column, 1) + 1] = [random.choice(_VALUES)]
            case "add":
                line.insert(column + 1, random.choice(_VALUES))
            case "drop":
                del line[column]
            case "typo":
                line[column] = random.choice((line[column][:-1] or "x", line[column].upper()))
            case "line":
                lines.insert(row + 1, [random.choice(options), *random.sample(_VALUES, random.randrange(2))])
            case "copy":
                lines.insert(row, list(random.choice([line, *random.sample(lines, 1)])))
            case "join":
                lines[row : row + 2] = [[word for each in lines[row : row + 2] for word in each]]
            case _:
                lines[row : row + 1] = [line[:-1], line[-1:]]
    return "".join(" ".join(line) + "\n" for line in lines)


def exit_message(corefile: str) -> str | None:
    """None if CoreDNS starts, in namespaces with nothing but loopback."""
    with TemporaryDirectory() as folder:
        Path(folder, "Corefile").write_text(corefile)
        Path(folder, "resolv.conf").write_text("nameserver 192.0.2.53\n")
        command = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--kill-child"]
        command += ["sh", "-c", _POD, str(program("coredns")), folder]
        env = {
            "PATH": os.environ["PATH"],
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": "6443",
        }
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env
        ) as pod:
            timer, said = threading.Timer(60, pod.kill), []
            timer.start()
            try:
                for line in pod.stdout or ():
                    if line.startswith("CoreDNS-"):
                        return None
                    said.append(line.strip())
            finally:
                timer.cancel()
                pod.kill()
    if said[:1] != ["furnished"]:
        raise RuntimeError(f"could not make CoreDNS's namespaces: {said}")
    return " ".join(said[1:])[:200]


def _errors(corefile: str, objects: list[Manifest]) -> list[Diagnostic]:
    bodies = [each.field.value for each in objects]
    manifests = [
        Manifest({**each, "data": {"Corefile": corefile}} if "data" in each else each) for each in bodies
    ]
    version = parse_version(_KUBERNETES)
    found = [*check_documents(manifests, (), version)[1], *check_programs(manifests, version)]
    return [each for each in found if each.rule.id not in _AFTER_START]


def compare_corefiles(count: int, seed: int) -> Result:
    random = Random(seed)
    objects = stock_objects({"kubernetesVersion": _KUBERNETES}, {"coredns": {"image": _IMAGE}})
    texts = list(
        dict.fromkeys([*_SAMPLES, *(mutated(random.choice(_SAMPLES), random) for _ in range(count))])
    )
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        messages = list(pool.map(exit_message, texts))
    if refused := [each for each in messages[: len(_SAMPLES)] if each is not None]:
        raise RuntimeError(f"CoreDNS refuses a sample: {refused}")
    misses, false_errors = [], []
    for text, message in zip(texts, messages, strict=True):
        found = _errors(text, objects)
        errors = [each.message for each in found if each.is_error and each.message != _SERVES_NOTHING]
        if message is not None and not [each for each in found if each.rule.id != "dns-no-fallthrough"]:
            misses.append(f"{message}\n    {json.dumps(text)}")
        elif message is None and errors:
            false_errors.append(f"{errors[0]}\n    {json.dumps(text)}")
    return Result(messages.count(None), len(texts) - messages.count(None), misses, false_errors)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential.corefile", description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    result = compare_corefiles(options.count, options.seed)
    print(result)
    return 0 if result.passed else 1


if __name__ == "__main__":
    sys.exit(main())
