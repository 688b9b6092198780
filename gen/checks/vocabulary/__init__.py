"""The small checks that the rules for objects, documents and flags are built from.

A Check is a function of a field and a Scope. A word judges the field that it is given first, and without one
it gives a Check for a table. `@word` does the same for a function of your own.

    yield from in_range(spec["replicas"], 0)

    check_port = fields(
        {"port": port(), "weight": since(30, in_range(1, 100)), "hosts": each(valid_name(dns_label_problem))},
        at_most_one(("hosts", "selector")),
        needs=("port",),
    )
"""

from gen.checks.vocabulary.shape import Check, Scope, word
from gen.checks.vocabulary.tables import all_of, each, entries, fields, needing, setting, settings, since
from gen.checks.vocabulary.words import (
    Problem,
    at_most_items,
    at_most_one,
    choice,
    duration_in_range,
    exactly_one,
    forbidden,
    in_range,
    int_or_percent,
    not_negative,
    optional_name,
    parsed,
    percent_of,
    pointer_choice,
    port,
    port_or_name,
    required,
    seconds,
    unique,
    unique_in,
    valid_name,
)

__all__ = [
    "Check",
    "Problem",
    "Scope",
    "all_of",
    "at_most_items",
    "at_most_one",
    "choice",
    "duration_in_range",
    "each",
    "entries",
    "exactly_one",
    "fields",
    "forbidden",
    "in_range",
    "int_or_percent",
    "needing",
    "not_negative",
    "optional_name",
    "parsed",
    "percent_of",
    "pointer_choice",
    "port",
    "port_or_name",
    "required",
    "seconds",
    "setting",
    "settings",
    "since",
    "unique",
    "unique_in",
    "valid_name",
    "word",
]
