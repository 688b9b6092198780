"""Diagnostics as a SARIF 2.1.0 log, with the parts that GitHub's code scanning requires."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gen.diagnostics import Diagnostic, Origin, Rule
from gen.output.diagnostics import discreet, full_message
from gen.output.folding import by_kind
from gen.output.inert import inert_json

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 25_000  # code scanning refuses a run with more


def as_sarif(diagnostics: Sequence[Diagnostic], version: str) -> str:
    found = sorted(by_kind(discreet(diagnostics)), key=lambda each: not each.is_error)[:_MOST_RESULTS]
    rules = {each.rule.id: _rule(each.rule) for each in found}
    driver = {"name": "genmanifests", "version": version, "rules": list(rules.values())}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": [*map(_result, found)]}
    return inert_json(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)) + "\n"


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.text.partition(". ")[0].removesuffix(".") + "."},
        "fullDescription": {"text": rule.text},
        "help": {"text": rule.text},
    }


def _result(found: Diagnostic) -> dict[str, Any]:
    related = [
        {"id": number, **_location(note.origin), "message": {"text": note.text}}
        for number, note in enumerate(found.notes, 1)
        if note.origin
    ]
    return {
        "ruleId": found.rule.id,
        "level": found.rule.severity,
        "message": {"text": full_message(found)},
        "locations": [_location(found.origin)],
        **({"relatedLocations": related} if related else {}),
    }


def _location(origin: Origin | None) -> dict[str, Any]:
    """Code scanning refuses a result without a place, so the working folder stands in for none."""
    region = {"startLine": 1}
    if origin and origin.line:
        column = max(origin.column, 1)
        region = {
            "startLine": origin.line,
            "startColumn": column,
            "endColumn": column + max(origin.length, 1),
        }
    uri = _uri(Path(os.path.normpath(origin.source.name if origin else ".")))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _uri(path: Path) -> str:
    if path.is_absolute():
        if not path.is_relative_to(Path.cwd()):
            return path.as_uri()
        path = path.relative_to(Path.cwd())
    return quote(path.as_posix(), errors="surrogateescape")
