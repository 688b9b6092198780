"""Asks the real kubelet and kube-proxy of one minor for their flags and feature gates."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools.pack_schemas.flags import parse_help
from tools.pack_schemas.inputs import PackError, Programs, programs, read
from tools.testbed.programs import kubernetes

# These programs manage the machine that they run on, so even their help is read from a distance.
_UNSHARE = ["unshare", "--map-root-user", "--mount", "--net", "--ipc", "--uts", "--pid", "--fork"]
_LISTED = re.compile(r"(\w+)=true\|false \((ALPHA|BETA) - default=(true|false)\)")
_UNKNOWN = re.compile(r"unrecognized feature gate: (\w+)")
_LOCKED = re.compile(r"cannot set feature gate (\w+) to \w+, feature is locked")
_ANY = {"duration": "1s", "mapStringString": "a=b", "traceLocation": "a.go:1"}  # else 1 will do
_GROUPS = {"AllAlpha", "AllBeta"}


def record(minor: int) -> Programs:
    """Help texts hide some gates and flags, so those of the minors around are tried as well."""
    table = read("feature-gates.json")["gates"]
    candidates = {name for name, rows in table.items() if rows[0][1] - 1 <= minor <= rows[-1][2] + 1}
    earlier = [facts for at, facts in programs().items() if at < minor][-1:]
    kubelet, proxy = (kubernetes(minor) / name for name in ("kubelet", "kube-proxy"))
    kubelet_help, proxy_help = (_run(program, "--help").stdout for program in (kubelet, proxy))
    gates, proxy_gates = _listed(kubelet_help), _listed(proxy_help)
    hidden = candidates - gates.keys() - proxy_gates.keys()
    off = dict(_refusals(proxy, hidden, "false"))
    on = dict(_refusals(proxy, hidden - off.keys(), "true"))
    for name in hidden:
        if off.get(name) != "unknown":
            gates[name] = "locked on" if name in off else "locked off" if name in on else "hidden"
    return {
        "kubeletFlags": flags(kubelet, kubelet_help, [facts["kubeletFlags"] for facts in earlier]),
        "kubeProxyFlags": flags(proxy, proxy_help, [facts["kubeProxyFlags"] for facts in earlier]),
        "gates": dict(sorted((proxy_gates | gates).items())),
        "notInKubeProxy": sorted(_listed(kubelet_help).keys() - proxy_gates.keys()),
    }


def flags(program: Path, help_text: str, earlier: Iterable[dict[str, str]]) -> dict[str, str]:
    found = parse_help(help_text)
    for known in earlier:
        for name in known.keys() - found.keys():
            # Flags are read in order, so the program stops at the second if it has the first.
            if "--no-such-flag" in _first_complaint(program, f"--{name}={_ANY.get(known[name], '1')}"):
                found[name] = known[name]
    return dict(sorted(found.items()))


def _first_complaint(program: Path, flag: str) -> str:
    output = _run(program, flag, "--no-such-flag").stdout
    complaint = re.search(r"unknown flag: \S+", output)
    if complaint is None:
        raise PackError(f"{program} did not take the value of {flag}:\n{output[:500]}")
    return complaint[0]


def _run(program: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [*_UNSHARE, str(program), *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60)


def _listed(text: str) -> dict[str, str]:
    return {
        name: f"{stage.lower()} {'on' if default == 'true' else 'off'}"
        for name, stage, default in _LISTED.findall(text)
        if name not in _GROUPS
    }


def _refusals(proxy: Path, names: set[str], value: str) -> Iterator[tuple[str, str]]:
    """Older releases name one fault at a time, so this asks until none is left."""
    while names:
        gates = ",".join(f"{name}={value}" for name in sorted(names))
        result = _run(proxy, f"--feature-gates={gates}", "--write-config-to=/dev/null")
        found = dict.fromkeys(_UNKNOWN.findall(result.stdout), "unknown")
        found |= dict.fromkeys(_LOCKED.findall(result.stdout), "locked")
        if not found:
            if result.returncode and "depends on" not in result.stdout:
                raise PackError(f"{proxy} failed for another reason than a gate:\n{result.stdout}")
            return
        yield from found.items()
        names = names - found.keys()
