"""A comparison without the secrets that a config puts in objects or node files, or a tree leaves out."""

from collections.abc import Iterator, Sequence

from gen.diagnostics import HIDDEN, Secrets
from gen.diff.canonical import canonical
from gen.diff.clusters import compare_sides
from gen.diff.fields import changes
from gen.diff.model import Change, Effect, Entry, Item, Report, Side, Steps
from gen.diff.objects import by_identity, compare_objects, stored_identity
from gen.kube.manifest import Manifest, NodeFile


def compare_discreetly(old: Side, new: Side, cluster: str = "") -> Report:
    """Only one side may know where an object holds a secret, and neither knows the value."""
    entries: list[Entry] = []
    if any(each.holds_secret for side in (old, new) for each in side.manifests):
        old, new, entries = _settle_objects(old, new)
    if old.node_files and new.node_files:
        old, new = (
            old._replace(node_files=_settled_files(old, new)),
            new._replace(node_files=_settled_files(new, old)),
        )
    report = compare_sides(old, new, cluster)
    order = ("added", "changed", "removed")
    if entries:
        report = report._replace(
            entries=sorted(report.entries + entries, key=lambda e: order.index(e.action))
        )
    known = [s for side in (old, new) if (s := side.secrets) is not None and (s or s.references)]
    return concealed(report, known, knows_old=old.secrets is not None)


def _settle_objects(old: Side, new: Side) -> tuple[Side, Side, list[Entry]]:
    """Makes each pair alike in which a stand-in would meet a real value, or a tree has only the name."""
    before, after = by_identity(old.manifests), by_identity(new.manifests)
    entries = []
    for identity in [key for key in after if key in before]:
        was, now = before[identity], after[identity]
        if not (was.holds_secret or now.holds_secret) or (
            was.holds_secret == now.holds_secret and old.twins and new.twins
        ):
            continue
        side, holder, other = (new, now, was) if now.holds_secret else (old, was, now)
        if side.twins and not other.holds_secret and (pair := compare_objects(identity, was, now)):
            twin = next(each for each in side.twins if stored_identity(each) == identity)
            if found := _beside_secrets(pair.changes, holder, twin, bool(old.name and new.name)):
                entries.append(Entry("changed", [identity], found))
        before[identity] = after[identity] = holder if side.twins else other
    return old._replace(manifests=[*before.values()]), new._replace(manifests=[*after.values()]), entries


def _beside_secrets(found: list[Change], holder: Manifest, twin: Manifest, are_configs: bool) -> list[Change]:
    """All are hidden, since the other side may have the real value in any place."""
    secret = {each.path for each in changes(canonical(holder), canonical(twin))}
    return [
        Change(each.path, each.action, hidden=True)
        for each in found
        if are_configs or each.action != "changed" or each.path not in secret
    ]


def _settled_files(side: Side, other: Side) -> list[NodeFile]:
    """A file that a tree leaves out is taken to be as the other side has it."""
    theirs = {file[:2]: file for file in other.node_files or ()}
    return [
        theirs.get(file[:2], file) if file.holds_secret and not file.text else file
        for file in side.node_files or ()
    ]


def concealed(report: Report, sides: Sequence[Secrets], knows_old: bool = False) -> Report:
    """`knows_old` is whether the old side is a config, as nothing else tells which values were secret."""

    def masked(text: str) -> str:
        for secrets in sides:
            text = secrets.masked(text)
        return text

    def masked_path(path: Steps) -> Steps:
        return tuple(
            step._replace(label=masked(step.label)) if isinstance(step, Item) else masked(step)
            for step in path
        )

    def has_secret(found: Change) -> bool:
        return any(secrets.within((found.old, found.new, found.lines)) for secrets in sides)

    def changed(entry: Entry) -> Iterator[Change]:
        """A change is hidden whole, as its other side is the secret's old value.

        That value can also be in a field that goes, at another position of a list, or be a key.
        """
        may_have_moved = not knows_old and any(map(has_secret, entry.changes))
        rekeyed = {each.path[:-1] for each in entry.changes if masked_path(each.path[-1:]) != each.path[-1:]}
        for each in entry.changes:
            path = masked_path(each.path)
            if not knows_old and each.action == "removed" and each.path[:-1] in rekeyed:
                path = (*path[:-1], Item(HIDDEN, keyed=True) if isinstance(path[-1], Item) else HIDDEN)
            is_shifted = each.action == "changed" and any(isinstance(s, Item) and not s.keyed for s in path)
            if has_secret(each) or (may_have_moved and (is_shifted or each.action == "removed")):
                yield Change(path, each.action, hidden=True)
            else:
                yield each._replace(path=path)

    def effect(found: Effect) -> Effect:
        """A masked command would do something else, so it becomes a comment."""
        commands = (each if masked(each) == each else f"# {masked(each)}" for each in found.commands)
        return found._replace(message=masked(found.message), commands=tuple(commands))

    if not sides:
        return report
    entries = [entry._replace(changes=list(changed(entry))) for entry in report.entries]
    return report._replace(entries=entries, effects=list(map(effect, report.effects)))
