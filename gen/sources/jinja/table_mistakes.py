"""Mistakes in a user's tables that their schema cannot express. They show even in a row that never fires."""

import re
from collections.abc import Collection, Iterator

from jinja2 import TemplateSyntaxError, meta, nodes

from gen.addons.addon import Addon
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    INVALID_NAME,
    INVALID_VALUE,
    REQUIRED_FIELD,
    TEMPLATE_ERROR,
)
from gen.schema.catalog import catalog_for
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.tables import Program

# What stands round a tag, so that it can be parsed alone.
_ALONE = {
    "for": ("", "{% endfor %}"),
    "if": ("", "{% endif %}"),
    "elif": ("{% if x %}", "{% endif %}"),
    "set": ("", ""),
    "do": ("", ""),
}


def table_mistakes(
    addon: Addon, program: Program, sandbox: Sandbox, given: Collection[str]
) -> list[Diagnostic]:
    """`given` names the variables that the tables start with."""
    found = [*_rows(addon, program), *_releases(addon), *_taken_names(addon, given)]
    return [*found, *(list(_syntax(program, sandbox)) or _unknown_names(program, sandbox, given))]


def _rows(addon: Addon, program: Program) -> Iterator[Diagnostic]:
    for row in addon.tables["checks"]:
        for key in ("rule", "message", "hint"):
            if row["firstOf"] and row[key].is_set:
                yield row[key].as_key.report(CONFLICTING_FIELDS, "each row of firstOf has its own")
            elif not row["firstOf"] and not row[key] and key != "hint":
                yield row.report(REQUIRED_FIELD, f"a row needs a {key}, or firstOf")
    for row in program.rows:
        if (rule := row["rule"]) and rule.text not in addon.known_rules:
            hint = did_you_mean(rule.text, addon.known_rules) or "declare it under rules"
            yield rule.report(INVALID_VALUE, f"there is no rule {rule.quoted}", hint)
        try:
            re.compile(row["matching"].text)
        except (re.error, OverflowError) as error:
            yield row["matching"].report(INVALID_VALUE, f"this is not a regular expression: {error}")


def _releases(addon: Addon) -> Iterator[Diagnostic]:
    running, derived = addon.tables["releases"]["running"], addon.tables["derived"].mapping
    if running and running.text not in derived:
        message = f"there is no derived value {running.quoted}"
        yield running.report(INVALID_VALUE, message, did_you_mean(running.text, derived))
    for path, row in addon.tables["releases"]["options"].items():
        schema = addon.schema(catalog_for(None))
        node = schema.root
        for step in path.split("."):
            node = schema.shaped(node, "object")
            if (known := node.get("properties")) and step not in known:
                yield row.as_key.report(
                    INVALID_VALUE, f"there is no option {quote(path)}", did_you_mean(step, known)
                )
                break
            node = schema.child(node, step)


def _taken_names(addon: Addon, given: Collection[str]) -> Iterator[Diagnostic]:
    for name, value in addon.tables["derived"].items():
        if name in given or name == "pool":
            yield value.as_key.report(INVALID_NAME, f"templates have a variable {name} already")


def _syntax(program: Program, sandbox: Sandbox) -> Iterator[Diagnostic]:
    """Cell by cell, or an open quote would be blamed on a later one."""
    for field, code in program.cells:
        if around := _ALONE.get(code.split()[1]):
            try:
                tree = sandbox.parse(code.join(around))
            except TemplateSyntaxError as error:
                yield field.report(TEMPLATE_ERROR, f"this is not valid Jinja: {error.message}")
                continue
            for kind, known in ((nodes.Filter, sandbox.filters), (nodes.Test, sandbox.tests)):
                for name in sorted({node.name for node in tree.find_all(kind)} - set(known)):
                    message = f"there is no {kind.__name__.lower()} {quote(name)}"
                    yield field.report(TEMPLATE_ERROR, message, did_you_mean(name, known))


def _unknown_names(program: Program, sandbox: Sandbox, given: Collection[str]) -> Iterator[Diagnostic]:
    tree = sandbox.parse(program.text)
    names = list(tree.find_all(nodes.Name))
    known = {*given, *(node.name for node in names if node.ctx != "load")}
    for name in sorted(meta.find_undeclared_variables(tree) - {*given, "_message", "_hint"}):
        uses = [node.lineno for node in names if node.name == name and node.ctx == "load"]
        hint = "it is defined further down, or in another row" if name in known else did_you_mean(name, known)
        yield program.field_at(min(uses)).report(TEMPLATE_ERROR, f"there is no variable {quote(name)}", hint)
