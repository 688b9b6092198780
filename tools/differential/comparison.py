"""Our verdicts beside the server's, and the report on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from random import Random

from gen.checks.objects.dispatch import check_objects
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest
from gen.kube.versions import Version, parse_version
from gen.schema.catalog import catalog_for
from tools.differential.mutations import Mutation, mutations
from tools.differential.samples import Body, samples
from tools.differential.server import Judge, Verdict
from tools.testbed.control_plane import ControlPlane
from tools.testbed.programs import KUBERNETES_RELEASES

LEAST_CATCH_RATE = 0.99
# The ids of the rules that refuse, on purpose, what a server takes.
STRICTER_ON_PURPOSE = frozenset({"too-large-to-apply"})
_EXAMPLES = 3

Groups = dict[str, list[str]]


@dataclass
class Comparison:
    version: Version
    errors_of: Callable[[Body, Version], list[Diagnostic]]
    least_catch_rate: float = LEAST_CATCH_RATE
    verdicts: Counter[str] = field(default_factory=Counter)
    # Refusals of objects with the right keys and types, by whether we caught them. The rest are easy.
    well_typed: Counter[bool] = field(default_factory=Counter)
    misses: Groups = field(default_factory=lambda: defaultdict(list))
    false_errors: Groups = field(default_factory=lambda: defaultdict(list))
    stricter: Groups = field(default_factory=lambda: defaultdict(list))

    @property
    def catch_rate(self) -> float:
        return 1 - _size(self.misses) / max(self.verdicts["refused"], 1)

    @property
    def passed(self) -> bool:
        return self.catch_rate >= self.least_catch_rate and not self.false_errors

    def record(self, mutation: Mutation, verdict: Verdict, *, well_typed: bool = True) -> None:
        errors = self.errors_of(mutation.body, self.version)
        if verdict.outcome == "refused" and well_typed:
            self.well_typed[bool(errors)] += 1
        if verdict.outcome == "refused" and not errors:
            self.misses[_gist(verdict.message)].append(f"{mutation}\n        {verdict.message[:300]}")
        elif verdict.outcome == "accepted" and errors:
            wrong = [each for each in errors if each.rule.id not in STRICTER_ON_PURPOSE]
            first = (wrong or errors)[0]
            groups = self.false_errors if wrong else self.stricter
            groups[f"{first.rule.id}: {_gist(first.message)}"].append(f"{mutation}\n        at {first.path}")

    def __str__(self) -> str:
        refused = self.verdicts["refused"]
        summary = (
            f"{self.version}: {self.verdicts.total()} mutations: {refused} refused, "
            f"{self.verdicts['accepted']} accepted, {self.verdicts['undecided']} undecided; "
            f"caught {refused - _size(self.misses)} ({self.catch_rate:.2%}), "
            f"with {self.well_typed[True]} of the {self.well_typed.total()} that are well typed; "
            f"{_size(self.false_errors)} false errors; {_size(self.stricter)} stricter on purpose"
        )
        sections = {"miss": self.misses, "stricter": self.stricter, "FALSE ERROR": self.false_errors}
        return "\n".join([*(line for each in sections.items() for line in _section(*each)), summary])


def compare(plane: ControlPlane, count: int, seed: int, kinds: Collection[str] = ()) -> Comparison:
    """Goes on until the server has decided on `count` mutations, or there are no more."""
    version = parse_version(KUBERNETES_RELEASES[plane.minor])
    catalog, judge, comparison = catalog_for(version), Judge(plane), Comparison(version, _errors)
    chosen = [each for each in samples(catalog, plane.minor) if not kinds or each.body["kind"] in kinds]
    if missing := set(kinds) - {each.body["kind"] for each in chosen}:
        raise LookupError(f"there is no sample of {', '.join(sorted(missing))}")
    for body, _ in chosen:
        unchanged, verdict = Mutation(body, (), "unchanged", body), judge.verdict(body)
        if verdict.outcome != "accepted":
            raise RuntimeError(f"{version} refuses the sample {unchanged}: {verdict.message}")
        comparison.record(unchanged, verdict)
    for mutation in mutations(chosen, catalog, Random(seed)):
        verdict = judge.verdict(mutation.body)
        comparison.verdicts[verdict.outcome] += 1
        comparison.record(mutation, verdict, well_typed="cannot be handled as" not in verdict.message)
        if comparison.verdicts.total() - comparison.verdicts["undecided"] >= count:
            break
    return comparison


def _errors(body: Body, version: Version) -> list[Diagnostic]:
    return [each for each in check_objects([Manifest(body)], version) if each.rule.severity == "error"]


def _gist(message: str) -> str:
    """A message without the object, the values and most of the path, so that like ones fall together."""
    message = re.sub(r'"(?:[^"\\]|\\.)*"|\[\d+\]|-?\b\d+\b', "_", message.split(" is invalid: ")[-1])
    return re.sub(r"^\[?(?:\w+\.)+(?=\w+\.\w+)", "", message)[:140]


def _size(groups: Groups) -> int:
    return sum(map(len, groups.values()))


def _section(title: str, groups: Groups) -> Iterator[str]:
    for gist, examples in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield f"{title} x{len(examples)}: {gist}"
        yield from (f"    {example}" for example in examples[:_EXAMPLES])
