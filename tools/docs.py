"""Writes the pages of docs/ that follow from the config's schema and from the rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gen.addons.addon import Addon
from gen.addons.library import Library
from gen.config.reference import ANY_NAME, Entry, whole_schema
from gen.diagnostics import Rule
from gen.pipeline.waivers import all_rules

DOCS = Path(__file__).parent.parent / "docs"

_REFERENCE = """\
# Config reference

<!-- Written by `make docs` from schemas/config.yaml and each addon.yaml. -->

This page lists every field of a config. `genmanifests explain addons.kube-proxy.mode` prints one field, and
[Writing a config](config.md) explains how layers merge and how scalars get their types.

- In a field's name, `[]` means each item of a list, and `<name>` means a key that you choose.
- A type such as `KubeletConfiguration` is a format of Kubernetes or of an addon's program. Its fields are not
  on this page, but `explain` lists them.
- A description that starts with a label, such as "Fake pools:" or "kwok:", applies only to that case.
"""
_RULES = """\
# Rules

<!-- Written by `make docs` from the rules in gen/ and in each addon.yaml. -->

Every error and warning names its rule, as in `error[unknown-field]`. This page lists all rules, and
`genmanifests explain unknown-field` prints one. [Checks](checks.md) explains what is checked, and how to
waive a rule.
"""
_SECTIONS = ("cluster", "nodePools", "patches")


def pages() -> dict[str, str]:
    """Each page's text by its name in docs/."""
    addons = Library().find()
    return {"reference.md": "\n".join(_reference(addons)), "rules.md": "\n".join(_rules(addons))}


def _reference(addons: dict[str, Addon]) -> Iterator[str]:
    schema = whole_schema(addons)
    top = {entry.path: entry for entry in Entry("", schema.root, schema).children()}
    of_addons = list(top["addons"].children())
    sections = [*(top[path] for path in _SECTIONS), *of_addons]
    fields = _Fields({section.path for section in sections})
    yield _REFERENCE
    yield "## Top level\n"
    yield fields.table(top.values(), "")
    for section in sections:
        guide = f" See [its page](addons/{section.path.partition('.')[2]}.md)." if "." in section.path else ""
        if section.path.endswith(ANY_NAME):
            guide = " See [Upstream addons](upstream-addons.md)."
        yield f"## {_prose(section.path)}\n\n{_prose(section.description)}{guide}\n"
        yield fields.table(section.children(), section.path)


class _Fields:
    """Tables of fields, in which a shape that several fields share is spelt out only the first time."""

    def __init__(self, sections: set[str]) -> None:
        self._sections = sections
        self._first_with: dict[str, str] = {}

    def table(self, entries: Iterable[Entry], prefix: str) -> str:
        rows = [row for entry in entries for row in self._rows(entry, prefix)]
        return _table(("Field", "Type", "Default", "Description"), rows)

    def _rows(self, entry: Entry, prefix: str) -> Iterator[Sequence[str]]:
        name = f"`{entry.path.removeprefix(prefix).lstrip('.')}`"
        kind, description, children = entry.type, _prose(entry.description), list(entry.children())
        if entry.path in self._sections:
            name, children = f"[{name}](#{re.sub('[.<>]', '', entry.path).lower()})", []
        elif re.search("^[A-Z]|[.]", entry.definition):  # our own definitions are in lower camel case
            kind, children = f"`{entry.definition}`", []
        elif children:
            shape = repr([(child.path.removeprefix(entry.path), child.node) for child in children])
            if (first := self._first_with.setdefault(shape, entry.path)) != entry.path:
                description, children = f"{description} Its fields are the same as in `{first}`.", []
        default = f"`{entry.default}`" if "default" in entry.node else _prose(entry.default)
        yield name, kind, default, description
        for child in children:
            yield from self._rows(child, prefix)


def _rules(addons: dict[str, Addon]) -> Iterator[str]:
    general = all_rules(()).values()
    errors = [rule for rule in general if rule.severity == "error"]
    yield _RULES
    yield "## Errors that cannot be waived\n"
    yield "Each of these means that the command cannot go on, or that its result could not work.\n"
    yield _rule_table(rule for rule in errors if not rule.waivable)
    yield "## Errors that can be waived\n"
    yield _rule_table(rule for rule in errors if rule.waivable)
    yield "## Warnings\n\nThese fail a run only with `--strict`, and can be waived.\n"
    yield _rule_table(rule for rule in general if rule.severity == "warning")
    yield "## Rules of addons\n\nAll of these can be waived.\n"
    yield _table(
        ("Rule", "Addon", "Severity", "Meaning"),
        (
            (f"`{rule.id}`", f"[{name}](addons/{name}.md)", rule.severity, _prose(rule.text))
            for name, addon in addons.items()
            for rule in sorted(addon.rules.values())
        ),
    )


def _rule_table(rules: Iterable[Rule]) -> str:
    return _table(("Rule", "Meaning"), ((f"`{rule.id}`", _prose(rule.text)) for rule in rules))


def _prose(text: str) -> str:
    """One line, in which Markdown takes nothing outside backticks for a tag or for emphasis."""
    return re.sub(r"(`[^`]*`)|[<*]", lambda found: found[1] or f"\\{found[0]}", " ".join(text.split()))


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    top, *body = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (head, *rows))
    return "\n".join([top, "|---" * len(head) + "|", *body]) + "\n"


if __name__ == "__main__":
    for page, content in pages().items():
        (DOCS / page).write_text(content, encoding="utf-8", newline="\n")
