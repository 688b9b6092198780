"""What an apply would change, in the words of `diff`, and what stands in its way."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gen.commands.apply.rehearsal import Rehearsal, immutable_fields, rehearse
from gen.commands.apply.takeover import Target
from gen.diagnostics import Diagnostic
from gen.diff.canonical import canonical
from gen.diff.clusters import Groups
from gen.diff.commands import with_flags
from gen.diff.deletions import recreation
from gen.diff.effects import Outcome, outcomes, stale_readers
from gen.diff.immutable import refused_fields
from gen.diff.live import has_kubelet, is_real_node
from gen.diff.model import NODE, Change, Effect, Report, Side
from gen.diff.objects import Pair, compare_objects
from gen.diff.output import path_text, subject
from gen.diff.ownership import label, other_owner
from gen.diff.secrecy import concealed
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import FAKE_LABEL, Identity, Manifest
from gen.kubectl import objects
from gen.kubectl.client import MISSING_RIGHT, Kubectl
from gen.kubectl.rules import FIELD_CONFLICT, IMMUTABLE_CHANGE, NOT_OURS
from gen.pipeline.cluster import Cluster

_MOST_REHEARSED = 20  # of the objects to which the same happens; past this, one stands for all


class Plan(NamedTuple):
    report: Report
    writes: list[Target]  # in the order of the render
    capacities: list[Pair]  # the fake Nodes whose status changes
    obstacles: list[Diagnostic]  # with any of these, nothing may be changed
    denials: list[Diagnostic]  # likewise, but a dry run does not need these rights


def make_plan(kubectl: Kubectl, cluster: Cluster, manifests: Sequence[Manifest], force: bool) -> Plan:
    live = objects.read(kubectl, manifests)
    targets = [Target(each, live.get(each.identity)) for each in manifests]
    pairs = {each.identity: pair for each in targets if each.live and (pair := _compare(each))}
    writes = [each for each in targets if each.live is None or each.identity in pairs]
    proxies = _proxies(writes, pairs)
    rehearsal = rehearse(kubectl, [each for each in writes if proxies.get(each.identity) is each])
    idle = {key for key, each in proxies.items() if _changes_nothing(each, pairs.get(key), rehearsal)}
    writes = [each for each in writes if each.identity not in idle]
    pairs = {key: each for key, each in pairs.items() if key not in idle}

    groups, side = Groups(), Side([], owner=cluster.config.owner)
    for each in sorted(writes, key=lambda each: each.live is not None):
        pair = pairs.get(each.identity)
        groups.add("changed" if pair else "added", each.identity, pair.changes if pair else [])
        if pair:
            complaint = rehearsal.refusals.get(proxies.get(each.identity, each).identity, "")
            result = rehearsal.results.get(each.identity)
            found = [
                *_claims(each, result, side.owner, force),
                *_refusals(each, pair, complaint, result, side),
            ]
            groups.follow(each.identity, found)
            if each.identity[:2] != NODE and not any(outcome.type == "immutable" for outcome in found):
                groups.follow(each.identity, (one for one in outcomes(pair, "") if one.type != "kept"))
    staying = {each.identity: each.manifest for each in targets if each.live}
    for identity, outcome in stale_readers(list(pairs.values()), staying):
        groups.follow(identity, [outcome])
    effects = [
        each._replace(commands=tuple(with_flags(command, kubectl.flags) for command in each.commands))
        for each in groups.effects()
    ]
    report = Report("", list(groups.entries.values()), effects)
    report = concealed(report, [cluster.secrets] if cluster.secrets or cluster.secrets.references else [])
    return Plan(
        report,
        writes,
        [each for each in pairs.values() if each.identity[:2] == NODE and each.differs("status")],
        list(_obstacles(report.effects, force)),
        [Diagnostic(MISSING_RIGHT, each) for each in rehearsal.denials],
    )


def _compare(target: Target) -> Pair | None:
    assert target.live
    pair = compare_objects(target.identity, target.our_part(), target.manifest)
    if pair and target.manifest.holds_secret:  # the live object may have an earlier secret in any place
        return pair._replace(changes=[Change(each.path, each.action, hidden=True) for each in pair.changes])
    return pair


def _proxies(writes: Sequence[Target], pairs: dict[Identity, Pair]) -> dict[Identity, Target]:
    """For each object, the one whose dry run speaks for it. None can where the kind is yet to be defined."""
    pending = {defined_kind(each.manifest.field) for each in writes if each.identity[:2] == CRD}
    alike: dict[object, list[Target]] = {}
    for each in writes:
        pair = pairs.get(each.identity)
        if each.identity[:2] not in pending:
            is_hidden = pair and any(change.hidden for change in pair.changes)
            key = each.identity if is_hidden else (each.identity[:3], pair and repr(pair.changes))
            alike.setdefault(key, []).append(each)
    return {
        each.identity: group[0] if len(group) > _MOST_REHEARSED else each
        for group in alike.values()
        for each in group
    }


def _changes_nothing(target: Target, pair: Pair | None, rehearsal: Rehearsal) -> bool:
    """The difference is then a default, or the work of an admission webhook."""
    result = rehearsal.results.get(target.identity)
    if not (pair and result and target.live) or pair.differs("status"):
        return False
    # A dry run does not remove what is still a forerunner's.
    if target.inherits and any(each.action == "removed" for each in pair.changes):
        return False
    return canonical(result) == canonical(target.live)


def _claims(target: Target, result: Manifest | None, owner: str | None, force: bool) -> Iterator[Outcome]:
    """Those that others have to the object or its fields."""
    assert target.live
    if _is_a_machines(target):
        yield Outcome("real-node", "it belongs to a machine, and is never taken over")
        return
    if other := other_owner(target.live, owner):
        ending = "is taken over" if force else "is taken over only with --force-conflicts"
        yield Outcome("not-ours", f"it belongs to owner {other}, and {ending}")
    release = target.live.field["metadata"]["annotations"]["meta.helm.sh/release-name"].text
    if release and not target.is_managed:
        yield Outcome("shared", f"the Helm release {release} has it too, and can still change or delete it")
    for manager, paths in target.conflicts(result).items():
        ending = "--force-conflicts takes it" if force else "it is taken only with --force-conflicts"
        for path in paths:
            yield Outcome("conflict", f"{manager} manages {path_text(path)}; {ending}")


def _is_a_machines(target: Target) -> bool:
    """A manifest may have labelled a machine's Node, but that does not let a fake one take its place."""
    assert target.live
    if target.identity[:2] == NODE and label(target.manifest, FAKE_LABEL) and has_kubelet(target.live):
        return True
    return is_real_node(target.live) and not target.is_managed and not _was_piped(target.live)


def _was_piped(live: Manifest) -> bool:
    entries = live.field["metadata"]["managedFields"]
    return not has_kubelet(live) and any(
        (each["manager"].text, each["operation"].text) == ("kubectl", "Apply") for each in entries
    )


def _refusals(
    target: Target, pair: Pair, complaint: str, result: Manifest | None, side: Side
) -> Iterator[Outcome]:
    """Our own table speaks where the dry run could not: it failed otherwise, or kept a dropped field."""
    assert target.live
    known = refused_fields(pair) if target.inherits or not result else []
    if fields := known or immutable_fields(complaint):
        yield recreation(target.live, fields, side)


def _obstacles(effects: Iterable[Effect], force: bool) -> Iterator[Diagnostic]:
    rules = {"immutable": IMMUTABLE_CHANGE, "real-node": NOT_OURS}
    rules |= {} if force else {"conflict": FIELD_CONFLICT, "not-ours": NOT_OURS}
    hints = {
        "immutable": "undo the change, or give the object another name, or delete it yourself if you can",
        "real-node": "give the fake pool, or the Node, another name",
        "conflict": "to let that manager keep the field, leave it out of the config",
        "not-ours": "check the context and `owner`, or give the object another name",
    }
    for each in effects:
        if each.type in rules:
            hint = "\n".join(each.commands)
            message = f"{subject(each.objects)}: {each.message}"
            yield Diagnostic(rules[each.type], message, None, hint or hints[each.type])
