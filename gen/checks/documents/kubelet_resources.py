"""What each of a kubelet's reservations, thresholds and sizes may be on its own."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import Check, Scope, choice, entries, parsed, unique, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, DUPLICATE_ENTRY, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.durations import parse_duration
from gen.kube.quantities import UNIT, parse_amount, parse_quantity
from gen.kube.versions import Version
from gen.values.field import Field

_SIGNALS = (
    "memory.available",
    "allocatableMemory.available",
    "pid.available",
    *(f"{disk}.{what}" for disk in ("nodefs", "imagefs") for what in ("available", "inodesFree")),
)
_MOST_DIGITS = {"Ki": 11, "Mi": 8, "Gi": 5, "Ti": 2, "Pi": 0, "Ei": 0}


def resource_checks(version: Version) -> dict[str, Check]:
    newer = ("containerfs.available", "containerfs.inodesFree") if version.since("1.29") else ()
    signal = choice((*_SIGNALS, *newer), "an eviction signal", even_empty=True)
    thresholds = entries(signal, parsed(_parse_threshold, "a threshold"))
    amount = parsed(parse_amount, "a quantity")
    reserved = entries(
        choice(("cpu", "memory", "ephemeral-storage", "pid"), "a resource to reserve", even_empty=True),
        amount,
    )
    return {
        "containerLogMaxSize": parsed(parse_byte_count, "a size that the kubelet can read"),
        "enforceNodeAllocatable": _enforcement,
        "evictionHard": thresholds,
        "evictionSoft": thresholds,
        "evictionMinimumReclaim": entries(signal, parsed(_parse_reclaim, "an amount")),
        "evictionSoftGracePeriod": entries(signal, parsed(_parse_grace_period, "a grace period")),
        "kubeReserved": reserved,
        "qosReserved": entries(
            choice(("memory",), "a resource to reserve", even_empty=True), parsed(_parse_percent, "a share")
        ),
        "reservedMemory": _reserved_memory(),
        "systemReserved": reserved,
        "reservedSystemCPUs": parsed(_parse_cpus, "a set of CPUs"),
    }


def parse_byte_count(text: str) -> None:
    """A quantity that Go holds as a plain integer. That goes by its spelling: 1536Mi is, 1.5Gi is not."""
    amount = parse_quantity(text)
    [(whole, fraction, suffix)] = re.findall(r"^[+-]?0*([0-9]*)\.?([0-9]*)(.*)", text)
    digits = len(whole or "0") + len(fraction)
    if suffix in _MOST_DIGITS:
        is_plain = not fraction and digits <= _MOST_DIGITS[suffix]
    else:
        is_plain = digits <= 18 and parse_quantity(f"1{suffix}") >= UNIT * 10 ** len(fraction)
    if is_plain and abs(amount) < UNIT * 2**63:
        return
    if suffix == "m" and whole and not fraction:
        raise ValueError(f"m stands for thousandths: write {whole}Mi")
    if fraction and amount and amount % (UNIT * 2**20) == 0:
        raise ValueError(f"write {amount // UNIT // 2**20}Mi")
    raise ValueError("write a short whole number and a unit, like 512Mi")


def _parse_share_or_amount(text: str) -> None:
    if not text.endswith("%"):
        parse_amount(text)
    elif (
        not re.fullmatch(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?%", text) or float(text[:-1]) > 100
    ):
        raise ValueError("write a percentage from 0% to 100%, or a quantity like 500Mi")


def _parse_threshold(text: str) -> None:
    _parse_share_or_amount(text)
    if not text.endswith("%") and not parse_quantity(text):
        raise ValueError("write 0% to turn a signal off")


def _parse_reclaim(text: str) -> None:
    _parse_share_or_amount(text)
    if text.endswith("%") and not float(text[:-1]):
        raise ValueError("write 0 without the percent sign, or leave the signal out")


def _parse_percent(text: str) -> None:
    if not re.fullmatch(r"\+?0*(100|[0-9]{1,2})%+", text):
        raise ValueError("write a whole percentage from 0% to 100%")


def _parse_grace_period(text: str) -> None:
    if parse_duration(text) < 0:
        raise ValueError("it is negative")


def _parse_cpus(text: str) -> None:
    for part in text.split(","):
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ValueError("write numbers and rising ranges, like 0-1,4")


def _enforcement(targets: Field, scope: Scope) -> Iterator[Diagnostic]:
    reserved = ["system-reserved", "kube-reserved"]
    reserved += [f"{name}-compressible" for name in reserved if scope.since(32)]
    for target in targets:
        yield from choice(target, ("pods", *reserved, "none"), "something to enforce", even_empty=True)
    if "none" in targets.value and len(targets) > 1:
        yield targets.report(CONFLICTING_FIELDS, '"none" must stand alone', "keep it or the others")
    for name in reserved[2:]:
        if name in targets.value and (whole := name.removesuffix("-compressible")) in targets.value:
            yield targets.report(
                CONFLICTING_FIELDS, f"{name} cannot be used with {whole}", "keep one of them"
            )
    if scope.since(31):
        yield from unique(targets, "target")


@word
def _reserved_memory(nodes: Field) -> Iterator[Diagnostic]:
    limits = [(node["numaNode"].number, *each) for node in nodes for each in node["limits"].items()]
    seen = set()
    for node, name, limit in limits:
        if name != "memory" and not name.startswith("hugepages-"):
            yield limit.as_key.report(INVALID_VALUE, "only memory and hugepages-SIZE can be reserved here")
        elif not parse_quantity(limit.value or 0):
            yield limit.report(OUT_OF_RANGE, "a reservation cannot be zero", "leave it out")
        elif (node, name) in seen:
            yield limit.report(DUPLICATE_ENTRY, f"{name} is reserved twice on the NUMA node {node}")
        seen.add((node, name))
