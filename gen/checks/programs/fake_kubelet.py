"""fake-kubelet: what it makes of its variables, its flags and its nodes."""

import re
from collections.abc import Iterator

from gen.checks.programs.adoption import check_adoption, flag_settings, own_pools
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING, INVALID_VALUE
from gen.kube.manifest import Identity
from gen.values.field import Field

# Kubernetes replaces these before the program sees them.
_VARIABLE = r"\$\(\w+\)"
# What YAML reads as a number, a boolean, null or markup when it stands without quotes.
_NO_PLAIN_STRING = (
    r"(?is)[-+]?[0-9_]*\.?[0-9_]+(e[-+]?[0-9]+)?|true|false|yes|no|on|off|y|n|null"
    r"|.*(: | #|\n).*|[^a-z0-9].*"
)


def check(program: Program) -> Iterator[Diagnostic]:
    command = program.container["command"]
    if command and command[0].text.rpartition("/")[2] != "fake-kubelet":
        return  # a script may set anything
    settings = _variables(program) | flag_settings(program, "take-over-all")
    unset = Field(None)

    selector = settings.get("take-over-labels-selector", unset)
    given = {"labels": selector} if selector.is_set else {}
    yield from check_adoption(program, "takeOverAll", settings.get("take-over-all", unset), **given)

    left_alone = settings.get("pod-custom-status-annotation-selector", unset)
    if left_alone.is_set and not left_alone.text.strip():
        message = "an empty selector matches every pod that has an annotation, and those would stay Pending"
        yield left_alone.report(INVALID_VALUE, message, "leave it out")

    yield from _underscores(program)
    if not {"node-initialization-template", "node-initialization-template-file"} & settings.keys():
        yield from _node_info(program)


def _variables(program: Program) -> dict[str, Field]:
    """The container's environment, by the names of the flags. A value from elsewhere counts as unset."""
    variables: dict[str, Field] = {}
    for source in program.container["envFrom"]:
        wanted = Identity(
            "", "ConfigMap", program.workload.identity.namespace, source["configMapRef"]["name"].text
        )
        if found := next((each for each in program.manifests if each.identity == wanted), None):
            variables |= {source["prefix"].text + name: value for name, value in found.field["data"].items()}
    variables |= {each["name"].text: each["value"] for each in program.container["env"]}
    return {name.lower().replace("_", "-"): value for name, value in variables.items() if name.isupper()}


def _underscores(program: Program) -> Iterator[Diagnostic]:
    for _, flag in program.flags():
        if "_" in re.sub(_VARIABLE, "", flag.text.partition("=")[2]):
            message = 'fake-kubelet turns every "_" of an argument into "-", in the value too'
            way = "option" if own_pools(program) else "environment variable"
            yield flag.report(INVALID_VALUE, message, f"use the {way} for this setting")


def _node_info(program: Program) -> Iterator[Diagnostic]:
    """The built-in initialization template writes nodeInfo into YAML without quotes."""
    for pool in own_pools(program):
        for name, value in pool.field["nodeInfo"].items():
            if re.fullmatch(_NO_PLAIN_STRING, value.text):
                yield value.report(
                    INVALID_VALUE,
                    "fake-kubelet would not read this as a string, "
                    "and the node's first status would be refused",
                    "use a value such as 5.10.0-fake, or give a nodeInitializationTemplate that quotes it",
                )
            elif name == "systemUUID" and value.is_set:
                yield value.report(IGNORED_SETTING, "fake-kubelet overwrites systemUUID with osImage")
