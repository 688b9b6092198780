"""What the kubelet's CPU, topology and memory managers ask. They start after the config has passed."""

from collections.abc import Iterator

from gen.checks.documents.kubelet_resources import parse_byte_count
from gen.checks.documents.kubelet_settings import Clash, Settings, needs_gate
from gen.checks.vocabulary import choice
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.quantities import parse_quantity
from gen.values.field import Field

_NEWEST_READ = 37  # a later kubelet may have more options, and fewer behind gates
_NOT_YET = 99
# The minors from which an option is alpha, beta and stable. Those with 35 are stable by 1.37: we take the
# earliest minor that they can have, so as to ask for no gate in vain.
_OPTIONS = {
    "cpuManager": {
        "align-by-socket": (25, _NOT_YET, _NOT_YET),
        "distribute-cpus-across-cores": (31, _NOT_YET, _NOT_YET),
        "distribute-cpus-across-numa": (23, 33, _NOT_YET),
        "full-pcpus-only": (22, 22, 33),
        "prefer-align-cpus-by-uncorecache": (32, 34, 35),
        "strict-cpu-reservation": (32, 33, 35),
    },
    "topologyManager": {
        "max-allowable-numa-nodes": (31, 31, 35),
        "prefer-closest-numa-nodes": (26, 28, 32),
    },
}
_GATE_PREFIXES = {"cpuManager": "CPUManagerPolicy", "topologyManager": "TopologyManagerPolicy"}
_EXCLUSIVE_OPTIONS = (
    ("distribute-cpus-across-cores", "full-pcpus-only"),
    ("distribute-cpus-across-cores", "distribute-cpus-across-numa"),
    ("prefer-align-cpus-by-uncorecache", "distribute-cpus-across-cores"),
    ("prefer-align-cpus-by-uncorecache", "distribute-cpus-across-numa"),
)
_TRUE, _FALSE = ("1", "t", "T", "true", "True", "TRUE"), ("0", "f", "F", "false", "False", "FALSE")
_RESERVATIONS = ("kubeReserved", "systemReserved")
_MEBIBYTE = parse_quantity("1Mi")


def _options_read(settings: Settings, manager: str) -> dict[str, Field]:
    """A manager without a policy does not parse its options."""
    has_policy = settings[f"{manager}Policy"].text not in ("", "none")
    return settings.entries(f"{manager}PolicyOptions") if has_policy else {}


def check_policy_options(settings: Settings) -> Iterator[Diagnostic]:
    minor = settings.version.minor
    for manager, table in _OPTIONS.items():
        known = [name for name, stages in table.items() if stages[0] <= minor]
        for name, option in _options_read(settings, manager).items():
            if name not in known:
                if minor <= _NEWEST_READ:
                    noun = f"an option of this policy in Kubernetes {settings.version.series}"
                    yield from choice(option.as_key, known, noun, even_empty=True)
            elif "," in option.text:
                message = f"{name} cannot be {option.quoted}"
                yield option.report(INVALID_VALUE, message, "give each option its own entry, or its own flag")
            elif name == "max-allowable-numa-nodes":
                digits = option.text.removeprefix("+")
                if not (digits.isascii() and digits.isdigit() and len(digits) < 19 and int(digits) >= 8):
                    yield option.report(INVALID_VALUE, f"{name} must be a whole number of at least 8")
            elif option.text not in (*_TRUE, *_FALSE):
                yield option.report(INVALID_VALUE, f"{name} cannot be {option.quoted}", "write true or false")


def manager_clashes(settings: Settings) -> Iterator[Clash]:
    yield from _option_gates(settings)
    if not settings.is_off("CPUManager"):
        yield from _cpus(settings)
    if settings["memoryManagerPolicy"].text == "Static" and not settings.is_off("MemoryManager"):
        yield from _memory(settings)


def _option_gates(settings: Settings) -> Iterator[Clash]:
    minor = settings.version.minor
    for manager, prefix in _GATE_PREFIXES.items():
        if options := settings[f"{manager}PolicyOptions"]:
            yield from needs_gate(settings, options, f"{prefix}Options")
        for name, option in _options_read(settings, manager).items():
            alpha, beta, stable = _OPTIONS[manager].get(name, (0, 0, 0))
            if alpha <= minor < stable and minor <= _NEWEST_READ:
                yield from needs_gate(
                    settings, option, f"{prefix}{'Alpha' if minor < beta else 'Beta'}Options"
                )


def _cpus(settings: Settings) -> Iterator[Clash]:
    policy, options = settings["cpuManagerPolicy"], settings.entries("cpuManagerPolicyOptions")
    if policy.text != "static":
        if options:
            message, hint = "only the static CPU policy takes options", "set cpuManagerPolicy: static"
            yield Clash(settings["cpuManagerPolicyOptions"], policy, message, hint)
        return
    reserved = [settings.entry(key, "cpu") for key in _RESERVATIONS]
    if not settings["reservedSystemCPUs"] and not any(map(_amount, reserved)):
        message, hint = "the static policy needs reserved CPU", "set kubeReserved: {cpu: 500m}"
        yield Clash(policy, _least_known(reserved), message, hint)
    on = {name: option for name, option in options.items() if option.text in _TRUE}
    for one, other in _EXCLUSIVE_OPTIONS:
        if one in on and other in on:
            yield Clash(on[one], on[other], f"this cannot be used with {other}", "keep one of the two")
    topology = settings["topologyManagerPolicy"]
    if "align-by-socket" in on and topology.text == "single-numa-node":
        message = "this cannot be used with the topology policy single-numa-node"
        yield Clash(on["align-by-socket"], topology, message, "keep one of the two")


def _memory(settings: Settings) -> Iterator[Clash]:
    policy, nodes = settings["memoryManagerPolicy"], settings["reservedMemory"]
    limits = [each for node in settings.items("reservedMemory") for _, each in node["limits"].items()]
    for limit in limits:
        if limit.key != "memory":
            yield Clash(limit, policy, "the Static policy cannot reserve huge pages", "reserve only memory")
        # kubeadm writes the main file's quantities anew, as whole numbers.
        elif limit.text and nodes.value is not settings.main["reservedMemory"].value:
            try:
                parse_byte_count(limit.text)
            except ValueError as advice:
                yield Clash(limit, policy, f"the Static policy cannot read {limit.quoted}", str(advice))
    for node in settings.items("reservedMemory"):
        if node["numaNode"].number < 0:
            yield Clash(node["numaNode"], policy, "no machine has a NUMA node below 0", "count from 0")
    parts = [settings.entry(key, "memory") for key in _RESERVATIONS]
    given, needed = sum(_amount(each) for each in limits if each.key == "memory"), sum(map(_amount, parts))
    if not settings["--experimental-allocatable-ignore-eviction"]:
        threshold = settings.entry("evictionHard", "memory.available")
        parts.append(threshold)
        if not threshold.text.endswith("%"):
            needed += _amount(threshold) if threshold.is_set else _default_threshold(settings)
        elif threshold.text not in ("0%", "100%"):
            needed = given  # it depends on the machine
    amount = f"{needed // _MEBIBYTE}Mi" if needed % _MEBIBYTE == 0 else str(-(-needed // 10**9))
    what = "kubeReserved, systemReserved and the hard eviction threshold for memory"
    if not given:
        hint = f"set reservedMemory to the sum of {what}" + (f", which is {amount}" if needed else "")
        yield Clash(policy, nodes, "the Static policy needs reserved memory", hint)
    elif given != needed:
        message = f"the memory reserved here must add up to {amount}"
        yield Clash(nodes, _least_known(parts), message, f"that is the sum of {what}")


def _default_threshold(settings: Settings) -> int:
    """Thresholds in the main file or in a flag replace the defaults, and those in a drop-in join them."""
    main = settings.main
    is_replaced = main["evictionHard"].is_set and not main["mergeDefaultEvictionSettings"]
    return 0 if is_replaced or "evictionHard" in settings.flags else 100 * _MEBIBYTE


def _least_known(parts: list[Field]) -> Field:
    """A part that is absent, if there is one: a file that we do not see could then put things right."""
    return next((each for each in parts if not each.is_set), parts[0])


def _amount(field: Field) -> int:
    try:
        return parse_quantity(field.value or 0)
    except ValueError:  # it has been reported, and waived
        return 0
