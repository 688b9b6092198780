"""How an LBEX is set up: by a flag, else by a variable, else by its own default."""

from collections.abc import Iterator

from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING, INVALID_VALUE
from gen.kube.flags import flag_name

_TEXTS = {"service-name": "", "service-pool": "", "health-port": "7331", "proxy": "", "kubeconfig": ""}
_SWITCHES = {"strict-affinity": "false", "anti-affinity": "false", "health-check": "true"}
_DEFAULTS = _TEXTS | _SWITCHES
_VARIABLES = {f"LBEX_{name.upper().replace('-', '_')}": name for name in _DEFAULTS}
_OFF = ("false", "f", "0")


class Settings:
    def __init__(self, program: Program) -> None:
        container = program.container
        given = dict(_variables(program)) | dict(_flags(program))
        self._values = _DEFAULTS | {name: value for name, value in given.items() if value is not None}
        command = container["command"][0].text
        # A wrapper, a ConfigMap or a $(VARIABLE) may say anything about which Services it serves.
        self.are_known = not (
            (command and command.rpartition("/")[2] != "lbex")
            or container["envFrom"]
            or any(value is None or "$(" in value for value in given.values())
        )
        self.may_be_remote = bool(self.text("proxy") or self.text("kubeconfig"))

    def text(self, name: str) -> str:
        return self._values[name]

    def is_on(self, name: str) -> bool:
        return self._values[name].lower() not in _OFF


def _variables(program: Program) -> Iterator[tuple[str, str | None]]:
    for variable in program.container["env"]:
        if (name := _VARIABLES.get(variable["name"].text)) and (variable["value"] or variable["valueFrom"]):
            yield name, variable["value"].text or None


def _flags(program: Program) -> Iterator[tuple[str, str]]:
    """As in any Go program, a switch does not take the next argument for its value."""
    words = (word.text for word in (*program.container["command"], *program.container["args"]))
    for word in words:
        if word.startswith("--") and (name := flag_name(word)) in _DEFAULTS:
            _, equals, value = word.partition("=")
            yield name, value if equals else "true" if name in _SWITCHES else next(words, "")


def check_flags(program: Program) -> Iterator[Diagnostic]:
    for name, flag in program.flags():
        if name == "require-port" and flag.text.partition("=")[2].lower() in _OFF:
            message = "with --require-port off, LBEX serves no Service at all"
            yield flag.report(IGNORED_SETTING, message, "leave it out")
        elif name == "version":
            message = "with --version, LBEX prints its version and exits"
            yield flag.report(INVALID_VALUE, message, "leave it out")
