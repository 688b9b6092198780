"""Changes to every field, flag and feature gate of a kubelet, alone and in pairs."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from ruamel.yaml import YAML

from gen.kube.versions import Version
from gen.schema.catalog import catalog_for
from tools.differential.kubelet.node import output_of

# A setting is a field's path or a --flag.
Case = dict[str, Any]
Values = dict[str, list[Any]]

_NUMBERS = [-1, 0, 1, 7, 2000, 2**31]
_OF_TYPE: Values = {
    "boolean": [True, False],
    "integer": _NUMBERS,
    "number": [-1, 0, 1],
    "duration": ["0s", "-1s", "1s", "90m", "30", "1d"],
    "string": ["", "word", "/absent/path"],
    "array": [[]],
    "object": [{}],
}
_OF_FLAG_TYPE: Values = {
    **dict.fromkeys(("int", "int32", "Level"), [*_NUMBERS, "1.5", "ten"]),  # noqa: RUF024
    "": [True, False, "yes"],
    "duration": _OF_TYPE["duration"],
    "string": _OF_TYPE["string"],
}
_ONLY_AS_LISTED = {"--cloud-provider"}  # an in-tree provider would call a metadata address
_GATES_IN_A_ROUND = 20


def cases(version: Version, random: Random) -> Iterator[Case]:
    """Without end. Each round has every setting alone, some gates, and a pair for every two of those."""
    usage = output_of(version.minor, "kubelet", "--help")
    values = {**dict(_fields(catalog_for(version).definition("KubeletConfiguration"))), **_flags(usage)}
    groups = _groups(values)
    gates = re.findall(r"(\w+)=true\|false \(.*default=(\w+)", usage)
    while True:
        alone = [{setting: random.choice(each)} for setting, each in values.items()]
        # The listed settings have the most ways to go wrong.
        alone += [
            {each: random.choice(values[each])} for group in groups for each in group if random.random() < 0.5
        ]
        for gate, default in random.sample(gates, _GATES_IN_A_ROUND):
            change = {gate: default == "false"}
            alone.append(random.choice([{"featureGates": change}, {"--feature-gates": _text("", change)}]))
        pairs = [_pair(groups, alone, random) for _ in alone[::2]]
        yield from random.sample(alone + pairs, len(alone) + len(pairs))


def _pair(groups: list[Values], alone: list[Case], random: Random) -> Case:
    if random.random() < 0.15:
        return {**random.choice(alone), **random.choice(alone)}
    [group] = random.choices(groups, [len(each) for each in groups])
    usable = [setting for setting in group if group[setting]]
    return {setting: random.choice(group[setting]) for setting in random.sample(usable, min(2, len(usable)))}


def _fields(schema: Any, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for name, node in schema["properties"].items():
        if "properties" in node:
            yield from _fields(node, f"{prefix}{name}.")
        elif "type" in node and name not in ("apiVersion", "kind"):
            kind = node["type"] if isinstance(node["type"], str) else node["type"][0]
            yield prefix + name, list(_OF_TYPE.get(node.get("format")) or _OF_TYPE[kind])


def _flags(usage: str) -> Values:
    found = re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+) ?(\S*)  ", usage, re.MULTILINE)
    return {
        flag: [] if flag in _ONLY_AS_LISTED else list(_OF_FLAG_TYPE.get(kind, ["", "word"]))
        for flag, kind in found
    }


def _groups(values: Values) -> list[Values]:
    """The right values of this release's listed settings, by group. All that are listed join `values`."""
    groups = []
    for listed in YAML(typ="safe").load(Path(__file__).with_name("values.yaml")).values():
        group: Values = {}
        for names, (right, wrong) in listed.items():
            for setting in filter(values.__contains__, names.split()):
                spelt = [_text(setting, each) if setting.startswith("--") else each for each in right + wrong]
                values[setting] += spelt
                group[setting] = spelt[: len(right)]
        groups.append(group)
    return [group for group in groups if any(group.values())]


def _text(flag: str, value: Any) -> str:
    """A field's value as its flag takes it."""
    match value:
        case bool():
            return str(value).lower()
        case list():
            return (";" if flag == "--reserved-memory" else ",").join(_text(flag, each) for each in value)
        case {"numaNode": node, "limits": limits}:
            return f"{node}:{_text('', limits)}"
        case {"filePattern": pattern, "verbosity": level}:
            return f"{pattern}={level}"
        case {"key": key}:
            return f"{key}={value.get('value', '')}:{value.get('effect', '')}"
        case dict():
            sign = {"--eviction-hard": "<", "--eviction-soft": "<", "--manifest-url-header": ":"}.get(
                flag, "="
            )
            return ",".join(f"{key}{sign}{_text(flag, each)}" for key, each in value.items())
    return str(value)


def as_typed(case: Case) -> tuple[dict[str, str], dict[str, Any]]:
    """A pool's extraArgs and config."""
    flags: dict[str, str] = {}
    config: dict[str, Any] = {}
    for setting, value in case.items():
        if setting.startswith("--"):
            flags[setting[2:]] = _text(setting, value)
        else:
            *parents, name = setting.split(".")
            place = config
            for parent in parents:
                place = place.setdefault(parent, {})
            place[name] = value
    return flags, config
