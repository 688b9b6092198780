"""kube-proxy's flags. A configuration file replaces nearly all of them."""

import re
from collections.abc import Iterator

from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING

_FIELDS = {
    "bind-address": "bindAddress",
    "cluster-cidr": "clusterCIDR",
    "feature-gates": "featureGates",
    "healthz-bind-address": "healthzBindAddress",
    "masquerade-all": "iptables.masqueradeAll",
    "metrics-bind-address": "metricsBindAddress",
    "nodeport-addresses": "nodePortAddresses",
    "proxy-mode": "mode",
}
_OF_A_SECTION = re.compile("(ipvs|iptables|conntrack)-.*")
_STILL_READ = re.compile(
    "config|hostname-override|master|cleanup|init-only|version|write-config-to|windows-(service|priorityclass)"
    "|v|vmodule|(also)?log.*|stderrthreshold|skip-.*|add-dir-header|one-output"
)


def check(program: Program) -> Iterator[Diagnostic]:
    command = [word.text for word in program.container["command"]]
    if command and command[0].rpartition("/")[2].removesuffix(".exe") != "kube-proxy":
        return  # a wrapper's flags cannot be told from kube-proxy's
    flags = list(program.flags())
    if not any(name == "config" and not flag.text.endswith("=") for name, flag in flags):
        return
    for name, flag in flags:
        if name in _FIELDS or _OF_A_SECTION.fullmatch(name):
            message = f"kube-proxy ignores --{name} when it has a configuration file"
            yield flag.report(IGNORED_SETTING, message, _hint(program, _FIELDS.get(name)))
        elif not _STILL_READ.fullmatch(name):
            message = f"kube-proxy has no flag --{name} that counts beside a configuration file"
            yield flag.report(IGNORED_SETTING, message, _hint(program, None))


def _hint(program: Program, field: str | None) -> str:
    if program.config is None:
        return f"set {field or 'the field'} in that file instead"
    if field is None:
        return "set the field under config instead"
    return "set mode instead" if field == "mode" else f"set config.{field} instead"
