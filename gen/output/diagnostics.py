"""Diagnostics as people and programs read them."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

from gen.diagnostics import HIDDEN, Diagnostic, Origin, Source
from gen.diagnostics.rules import DUPLICATE_KEY, YAML_SYNTAX
from gen.files.shipped import TEMPLATES
from gen.files.text import line_breaks, typed_text
from gen.output.folding import NO_SCHEMA, by_kind, folded
from gen.output.inert import inert_json, inert_line

_COLOURS = {"error": "\x1b[1;31m", "warning": "\x1b[1;33m", "dim": "\x1b[2m"}
_MOST_SHOWN = 1000
_RECORDS_AT_ONCE = 500
_LONGEST_EXCERPT = 160
_SECRET = r"""\bkind["']?\s*:\s*["']?Secret\b|\bstringData\b"""
# A bootstrap token, or a certificate key or its start as a message cuts it. A hash follows a colon.
_JOIN_SECRET = r"\b[a-z0-9]{6}\.[a-z0-9]{16}(?![\w.-])|(?<!sha256:)\b[0-9a-fA-F]{32,64}(?:\b|\.\.\.)"
_JOINS = r"(?i)bootstrapToken|certificateKey|kubeadm"
_JOIN_KEY = r"""(?i)(?:token|certificateKey)s?["']?\s*[:=]\s*(?!\{\s*\$)[^\s#]"""
_OWN_ADDONS = r"""\b(?:addonPaths|extends)["']?\s*:"""
_ECHO = r"""(?<=the tag ).*(?= has no meaning)|(["'])(?!<)(?:(?!\1).){2,}\1(?!\S)"""
_KNOWN: WeakKeyDictionary[Source, dict[object, Any]] = WeakKeyDictionary()


def in_file_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    files: dict[str, int] = {}

    def place(found: Diagnostic) -> tuple[int, int, int]:
        origin = found.origin or Origin(Source(""))
        return files.setdefault(origin.source.name, len(files)), origin.line, origin.column

    return sorted(diagnostics, key=place)


def headline(found: Diagnostic) -> str:
    return ": ".join(filter(None, [found.subject, found.path, found.message]))


def as_text(diagnostics: Sequence[Diagnostic], colour: bool = False) -> str:
    def paint(style: str, text: str) -> str:
        return f"{_COLOURS[style]}{text}\x1b[0m" if colour else text

    lines = []
    diagnostics, left_out = folded(diagnostics)
    for found in discreet(diagnostics[:_MOST_SHOWN]):
        severity, origin = found.rule.severity, found.origin
        label = paint(severity, f"{severity}[{found.rule.id}]")
        place = inert_line(f"{origin or 'genmanifests'}:")
        lines.append(f"{place} {label}: {inert_line(headline(found))}")
        if found.rule.id == NO_SCHEMA:
            continue
        if origin and not found.secret and (excerpt := _excerpt(origin)):
            number = f"{origin.line:>5}"
            lines.append(paint("dim", f"{number} | ") + excerpt[0])
            lines.append(paint("dim", f"{' ' * len(number)} | ") + paint(severity, excerpt[1]))
        lines += [f"   {inert_line(line)}" for line in _remarks(found)]
    for rule, count in left_out.items():
        lines.append(f"... and {count:,} more of warning[{rule}]; --diagnostics json lists them all")
    if len(diagnostics) > _MOST_SHOWN:
        lines.append(f"... and {len(diagnostics) - _MOST_SHOWN:,} more; --diagnostics json lists them all")
    return "".join(f"{line}\n" for line in lines)


def full_message(found: Diagnostic) -> str:
    return "\n".join(map(inert_line, [headline(found), *_remarks(found)]))


def _remarks(found: Diagnostic) -> list[str]:
    notes = [f"{note.origin}: {note.text}" if note.origin else note.text for note in found.notes]
    return found.hint.splitlines() + notes


def _excerpt(origin: Origin) -> tuple[str, str] | None:
    """The line and the marks under it, cut to the part that matters."""
    line = origin.source.line(origin.line).replace("\t", " ")
    if not line.strip():
        return None
    start = max(0, origin.column - _LONGEST_EXCERPT // 2) if len(line) > _LONGEST_EXCERPT else 0
    line, column = line[start : start + _LONGEST_EXCERPT], origin.column - 1 - start
    marked = line[column : column + origin.length]
    return inert_line(line), " " * _width(line[:column]) + "^" * (_width(marked) or 1)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def discreet(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """What the text alone tells of secrets, for files that are no config or did not parse."""
    result = []
    for found in diagnostics:
        if origin := found.origin:
            if near_secret := _is_near_secret(origin):
                found = _without_join_secrets(found)
            is_syntax = found.rule == YAML_SYNTAX
            is_unread = is_syntax or found.rule == DUPLICATE_KEY
            if found.secret or near_secret or (is_unread and _once(_may_have_own_addons, origin.source)):
                # The parser repeats a value that it took for a tag or an anchor.
                message = re.sub(_ECHO, HIDDEN, found.message) if is_syntax else found.message
                result.append(found._replace(secret=True, message=message))
                continue
        result.append(found)
    return result


def _without_join_secrets(found: Diagnostic) -> Diagnostic:
    """One may be pasted into any field, or run into its key."""
    message, hint, path = (
        re.sub(_JOIN_SECRET, HIDDEN, text) for text in (found.message, found.hint, found.path)
    )
    return found._replace(message=message, hint=hint, path=path)


def _once(question: Callable[[Source], Any], source: Source) -> Any:
    known = _KNOWN.setdefault(source, {})
    if question not in known:
        known[question] = question(source)
    return known[question]


def _is_near_secret(origin: Origin) -> bool:
    """Whether its line is in a Secret's document, or has a join secret."""
    if bisect_left(_once(_secret_documents, origin.source), origin.line) % 2:
        return True
    return origin.line in _once(_join_lines, origin.source)


def _secret_documents(source: Source) -> list[int]:
    """The number of lines before each, and then up to its end."""
    bounds: list[int] = []
    first, line, is_secret = 0, 0, False
    for part in () if source.is_open else source.parts():
        may_be = "Secret" in part or "stringData" in part
        starts = [found.start() for found in re.finditer("---(?<=[\n\x85\u2028\u2029]---)", part)]
        for start, end in pairwise([0, *starts, len(part)]):
            if (text := part[start:end]).startswith("---"):
                bounds += (first, line) if is_secret else ()
                first, is_secret = line, False
            is_secret = is_secret or (may_be and re.search(_SECRET, text) is not None)
            line += line_breaks(text)
    return [*bounds, first, line + 1] if is_secret else bounds


def _join_lines(source: Source) -> set[int]:
    numbers: set[int] = set()
    before = 0
    for part in source.parts() if source.has(_JOINS) else ():
        joining, lines = re.compile(f"{_JOIN_KEY}|{_JOIN_SECRET}"), Source("", part).lines
        numbers.update(number for number, line in enumerate(lines, before + 1) if joining.search(line))
        before += len(lines) - 1
    return numbers


def _may_have_own_addons(source: Source) -> bool:
    return source.has(_OWN_ADDONS) or any(map(_names_own_addon, source.parts()))


def _names_own_addon(text: str) -> bool:
    """A layer may set an addon's options, and leave addonPaths to the config that extends it."""
    block = re.search(r"(?m)^addons:(.*)\n?((?:[ \t#].*\n?|\n)*)", text)
    if block is None:
        return False
    keys = re.findall(r"(?m)^([ \t]+)([^\s#:]+)", block[2])
    names = {name for indent, name in keys if len(indent) <= len(keys[0][0])}
    names.update(re.findall(r"([\w-]+):\s*\{", block[1]))
    return bool(names - {folder.name for folder in TEMPLATES.iterdir()})


def _place(origin: Origin | None) -> dict[str, Any]:
    line = (origin and origin.line) or None
    return {
        "file": origin and typed_text(origin.source.name),
        "line": line,
        "column": origin.column if origin and line else None,
    }


def as_record(found: Diagnostic) -> dict[str, Any]:
    [found] = discreet([found])
    return {
        "rule": found.rule.id,
        "severity": found.rule.severity,
        **_place(found.origin),
        "object": found.subject or None,
        "path": found.path or None,
        "message": found.message,
        "hint": found.hint or None,
        "notes": [{**_place(note.origin), "message": note.text} for note in found.notes],
    }


def json_parts(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """Some records at a time, since the encoder needs several times the size of what it writes."""
    for start in range(0, len(diagnostics), _RECORDS_AT_ONCE):
        records = [as_record(found) for found in diagnostics[start : start + _RECORDS_AT_ONCE]]
        text = json.dumps(records, indent=2).removeprefix("[").removesuffix("\n]")
        yield f"{',' if start else '['}{inert_json(text)}"
    yield "\n]\n" if diagnostics else "[]\n"


def as_github(diagnostics: Sequence[Diagnostic]) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""

    def escaped(text: object, special: str) -> str:
        shown = "\n".join(map(inert_line, str(text).split("\n")))
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", shown)

    lines = []
    for found in by_kind(discreet(diagnostics)):
        place = _place(found.origin)
        properties = {
            "file": place["file"],
            "line": place["line"],
            "col": place["column"],
            "title": found.rule.id,
        }
        settings = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items() if value)
        message = escaped(full_message(found), "")
        lines.append(f"::{found.rule.severity} {settings}::{message}\n")
    return "".join(lines)
