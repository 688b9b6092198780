"""A report, freed of the secrets that a config puts in other objects than Secrets, or in node files."""

from collections.abc import Sequence

from gen.diagnostics import Secrets
from gen.diff.model import Change, Effect, Item, Report


def concealed(report: Report, sides: Sequence[Secrets]) -> Report:
    def masked(text: str) -> str:
        for secrets in sides:
            text = secrets.masked(text)
        return text

    def change(found: Change) -> Change:
        """It is hidden whole, as its other side is the secret's old value."""
        path = tuple(
            step._replace(label=masked(step.label)) if isinstance(step, Item) else masked(step)
            for step in found.path
        )
        if any(secrets.within((found.old, found.new, found.lines)) for secrets in sides):
            return Change(path, found.action, hidden=True)
        return found._replace(path=path)

    def effect(found: Effect) -> Effect:
        """A masked command would do something else, so it becomes a comment."""
        commands = (each if masked(each) == each else f"# {masked(each)}" for each in found.commands)
        return found._replace(message=masked(found.message), commands=tuple(commands))

    if not sides:
        return report
    entries = [entry._replace(changes=list(map(change, entry.changes))) for entry in report.entries]
    return report._replace(entries=entries, effects=list(map(effect, report.effects)))
