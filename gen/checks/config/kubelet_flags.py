"""The flags that a config passes to kubelets."""

from collections.abc import Iterator
from typing import Any

from gen.checks.config.kubelet_flag_names import setting_of
from gen.checks.config.kubelet_flag_values import read_flag_value
from gen.checks.config.pools import RESTRICTED_LABEL
from gen.checks.documents.kubelet_values import NEVER_EMPTY, NEVER_INSTANT, check_value
from gen.checks.vocabulary import seconds
from gen.config import Config, Pool
from gen.diagnostics import Diagnostic, did_you_mean, listed, quote
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE, REQUIRED_FIELD, error, warning
from gen.kube.flags import flag_name, flags
from gen.kube.manifest import FAKE_LABEL
from gen.kube.names import kubelet_may_set, label_key_problem, label_value_problem
from gen.kube.networks import is_ip
from gen.kube.versions import Version
from gen.schema import exists_in
from gen.schema.catalog import version_data
from gen.values.field import Field

UNKNOWN_FLAG = error(
    "unknown-kubelet-flag",
    "A kubelet exits on a flag that it does not have. Waive this for a hidden flag or a patched kubelet.",
)
UNCONFIRMED_FLAG = warning(
    "unconfirmed-kubelet-flag",
    "No kubelet release that genmanifests knows has this flag. Yours is older or newer than those "
    "releases, so it may have it.",
)
OVERRIDING_FLAG = error(
    "overriding-kubelet-flag",
    "A flag in extraArgs overrides or bypasses a setting that the pool or the cluster has a field for.",
)

_OLDEST_READ = "1.17"
_NEED_NO_VALUE = ("bool", "version")


def check_kubelet_flags(config: Config) -> Iterator[Diagnostic]:
    found: list[Diagnostic] = []
    for pool in config.pools:
        for flag in pool_flags(pool, config):
            found += check_flag(flag, pool, config)
    # A flag for all pools would be reported once for each.
    yield from {(each.path, each.message): each for each in found}.values()


def pool_flags(pool: Pool, config: Config) -> Iterator[Field]:
    own = flags(pool.field["kubelet"]["extraArgs"].value)
    for flag in pool.kubelet_flags:
        yield Field(flag, pool.field["kubelet"] if flag in own else config.for_all_kubelets, "extraArgs")


def flag_setting(flag: Field, version: Version) -> tuple[str, Field] | None:
    """The setting that a flag gives, as a file would hold it. None if the flag cannot be read."""
    name, (_, equals, text) = flag_name(flag.text), flag.text.partition("=")
    entry = version_data("kubelet-flags")["flags"].get(name)
    if entry is None or not (equals or entry["type"] in _NEED_NO_VALUE):
        return None
    try:
        value = _read(name, entry["type"], text, version) if equals else True
    except ValueError:
        return None
    return setting_of(name, version), Field(value, flag, name)


def _read(name: str, go_type: str, text: str, version: Version) -> object:
    # The help calls these maps like any other, but a comma does not end their values.
    is_one_pair = name == "cpu-manager-policy-options" or (
        name == "topology-manager-policy-options" and version.until("1.30")
    )
    return read_flag_value(name, "onePair" if is_one_pair else go_type, text)


def check_flag(flag: Field, pool: Pool, config: Config) -> Iterator[Diagnostic]:
    name, (_, equals, text) = flag_name(flag.text), flag.text.partition("=")
    if name == "extended-resources":
        if pool.field["extendedResources"]:
            message = f"the pool {pool.name} has extendedResources too"
            yield flag.report(OVERRIDING_FLAG, message, "move these to the pool's extendedResources")
            return
        if pool.settings.get("extendedResourcesVia") == "flag":
            return
    entry = version_data("kubelet-flags")["flags"].get(name)
    if entry is None or not exists_in(entry, config.version):
        yield _unknown(flag, entry, config.version)
    elif not flag.text.startswith("--") and name != "v":
        yield flag.report(INVALID_VALUE, "a kubelet flag starts with two dashes", f"write -{flag.text}")
    elif equals:
        yield from _check_value(flag, entry["type"], text, pool, config)
    elif entry["type"] not in _NEED_NO_VALUE:
        yield flag.report(REQUIRED_FIELD, f"--{name} needs a value", f"write --{name}=VALUE")
    else:
        yield from _as_setting(flag, config.version)


def _unknown(flag: Field, entry: dict[str, Any] | None, version: Version) -> Diagnostic:
    name, known = flag_name(flag.text), version_data("kubelet-flags")
    message = f"the kubelet {version.series} has no flag --{name}"
    if entry:
        too_old = not version.since(entry.get("x-since", "1.0"))
        return flag.report(UNKNOWN_FLAG, message, "it came with a later release" if too_old else "remove it")
    if name == "extended-resources":
        hint = "only a patched kubelet has it: use the pool's extendedResources"
    else:
        hint = did_you_mean(name, [each for each, span in known["flags"].items() if exists_in(span, version)])
    if version.since(_OLDEST_READ) and version.until(known["newest"]):
        return flag.report(UNKNOWN_FLAG, message, hint)
    return flag.report(UNCONFIRMED_FLAG, f"no kubelet that we know has the flag --{name}", hint)


def _check_value(flag: Field, go_type: str, text: str, pool: Pool, config: Config) -> Iterator[Diagnostic]:
    name = flag_name(flag.text)
    try:
        value: Any = _read(name, go_type, text, config.version)
    except ValueError as problem:
        yield flag.report(INVALID_VALUE, f"--{name} cannot be {quote(text)}", str(problem))
        return
    if name == "node-labels":
        yield from _labels(flag, value, pool)
    elif name == "node-ip":
        for item in (each.strip() for each in text.split(",")):
            if item and not is_ip(item):
                message = f"{quote(item)} is not an IP address, so the kubelet ignores it"
                hint = "variables are not expanded, so a node's own belongs in its KUBELET_EXTRA_ARGS"
                yield flag.report(INVALID_VALUE.as_warning(), message, hint)
    elif name == "register-with-taints":
        if lost := [each for each in pool.taints if each not in value]:
            message = f"this replaces the taints of the pool {pool.name}, which loses {listed(lost)}"
            yield flag.report(OVERRIDING_FLAG, message, "move these to the pool's taints")
    else:
        yield from _as_setting(flag, config.version)
    yield from _overrides(flag, text, pool, config)


def _as_setting(flag: Field, version: Version) -> Iterator[Diagnostic]:
    """A flag is held to the rules of the configuration field that it stands for."""
    if not (given := flag_setting(flag, version)):
        return
    name, (path, field) = flag_name(flag.text), given
    # The runtime's endpoint was not needed while the kubelet could talk to Docker.
    is_needed = path in NEVER_EMPTY and (path != "containerRuntimeEndpoint" or version.since("1.24"))
    if (is_needed and not field) or (path in NEVER_INSTANT and not seconds(field)):
        hint = "leave the flag out for the default"
        yield flag.report(INVALID_VALUE, f"--{name} cannot be {field.quoted}", hint)
    for found in check_value(path, field, version):
        yield flag.report(found.rule, f"--{name}: {found.message}", found.hint)


def _labels(flag: Field, labels: dict[str, str], pool: Pool) -> Iterator[Diagnostic]:
    for key, value in labels.items():
        if problem := label_key_problem(key) or label_value_problem(value):
            yield flag.report(INVALID_NAME, f"the label {quote(f'{key}={value}')} is not valid: {problem}")
        elif not kubelet_may_set(key):
            hint = "use a label under your own domain, or set it with kubectl once the nodes have joined"
            yield flag.report(
                RESTRICTED_LABEL, f"the kubelet would not start with the label {quote(key)}", hint
            )
        elif key == FAKE_LABEL or pool.labels.get(key, value) != value:
            message = f"this changes the label {quote(key)} of the pool {pool.name}"
            yield flag.report(OVERRIDING_FLAG, message, "remove it here, and use the pool's labels")


def _overrides(flag: Field, text: str, pool: Pool, config: Config) -> Iterator[Diagnostic]:
    name = flag_name(flag.text)
    if name == "config-dir" and text.rstrip("/") != "/etc/kubernetes/kubelet.conf.d":
        if pool.field["kubelet"]["config"] or config.for_all_kubelets["config"]:
            message = f"the kubelets of the pool {pool.name} would not read their config"
            yield flag.report(OVERRIDING_FLAG, message, "remove the flag, or the kubelet's config")
    elif name == "cloud-provider" and text not in ("", "external") and config.version.since("1.31"):
        yield flag.report(
            INVALID_VALUE,
            "built-in cloud providers are gone from 1.31",
            "set cluster.cloudProvider: external",
        )
    elif name == "cloud-provider" and (text == "external") != (config.cluster["cloudProvider"] == "external"):
        message = f"this differs from cluster.cloudProvider, which is {config.cluster['cloudProvider']}"
        hint = "remove the flag, and set cluster.cloudProvider"
        # Such nodes work if a cloud controller serves just the pools that wait for it.
        yield flag.report(OVERRIDING_FLAG.as_warning(), message, hint)
