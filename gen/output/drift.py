"""What `render --check` prints: how a folder differs from a tree, with no Secret in it."""

import os
import re
from collections.abc import Iterator
from typing import Any

from gen.diagnostics import InputError, Source
from gen.files.yaml import Dialect, read_documents
from gen.output.tree import Plan
from gen.schema.catalog import catalog_for
from gen.values.field import Field
from gen.values.sequences import hunks

_SECRET = re.compile(r"""kind["']?\s*:\s*["']?secret|stringData|secretGenerator""", re.IGNORECASE)
_DAMAGE = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})|\x00", re.MULTILINE)
_SEPARATOR = re.compile(r"^(?=---$)", re.MULTILINE)


def unified_diff(plan: Plan) -> Iterator[str]:
    for path, old, new in plan.files + plan.indexes:
        before, after = ((side or b"").decode(errors="replace").replace("\r\n", "\n") for side in (old, new))
        names = [os.devnull if side is None else str(path) for side in (old, new)]
        yield f"--- {names[0]}\n+++ {names[1]}\n"
        holds_objects = path.parent.name == "manifests" and path.suffix == ".yaml"
        shown = _without_secrets(before, after) if holds_objects else None
        if path in plan.private or (
            shown is None and (holds_objects or _SECRET.search(before + after) or "\x00" in before)
        ):
            yield "The lines are not shown: the file is damaged, or may hold a Secret.\n"
            continue
        before, after = shown or (before, after)
        for line in hunks(before.splitlines(keepends=True), after.splitlines(keepends=True), 3, "\n"):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _without_secrets(before: str, after: str) -> tuple[str, str] | None:
    """None unless the old text is whole objects, since otherwise any line could be a Secret's."""
    if _DAMAGE.search(before):
        return None
    old, new = _SEPARATOR.split(before), _SEPARATOR.split(after)
    unchanged = set(old) & set(new)

    def shown(text: str, state: str) -> str:
        if text in unchanged:
            return "---\n# An unchanged object, not shown\n" if _SECRET.search(text) else text
        objects = list(read_documents(Source("", text), Dialect.DATA, origins=False))
        if not all(map(_is_object, objects)):
            raise InputError([])
        if not (_SECRET.search(text) or _holds_secret(objects)):
            return text
        names = (f"{Field(each)['kind'].text} {Field(each)['metadata']['name'].text}" for each in objects)
        return f"---\n# {', '.join(names) or 'A comment'}: the {state} content is not shown\n"

    try:
        return "".join(shown(each, "old") for each in old), "".join(shown(each, "new") for each in new)
    except InputError:  # its message would quote the line
        return None


def _is_object(value: Any) -> bool:
    """A kind that the core group does not have may be a mistyped Secret."""
    version, kind = Field(value)["apiVersion"].text, Field(value)["kind"].text
    return bool(kind) and ("/" in version or catalog_for(None).kind(version, kind) is not None)


def _holds_secret(value: Any) -> bool:
    if isinstance(value, dict):
        return value.get("kind") == "Secret" or _holds_secret(list(value.values()))
    return isinstance(value, list) and any(map(_holds_secret, value))
