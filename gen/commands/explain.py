"""A field's or a rule's documentation, for a terminal."""

import textwrap

from gen.addons.addon import Addon
from gen.config.overrides import parse_path
from gen.config.reference import REFERENCES, Entry, find_entry, whole_schema
from gen.diagnostics import Rule, Source, did_you_mean, quote, refusal
from gen.diagnostics.rules import UNKNOWN_FIELD
from gen.pipeline.waivers import all_rules

_WIDTH = 100


def explain(topic: str, addons: dict[str, Addon]) -> str:
    """`topic` is a path in the config, an addon's name, a rule's id, `rules`, or a reference."""
    rules = all_rules(addons.values())
    if topic == "rules":
        return "".join(f"{rule.id} ({standing(rule)})\n{_wrapped(rule.text, 4)}\n" for rule in rules.values())
    if topic in rules:
        return f"{topic} ({standing(rules[topic])})\n\n{_wrapped(rules[topic].text, 0)}\n"
    keys = [key for key in REFERENCES if topic in (key, key[1:], "references")]
    if keys and topic not in addons:
        return "".join(f"{key} (reference)\n{_wrapped(REFERENCES[key], 4)}\n" for key in keys)
    steps, _ = parse_path(Source("", topic.replace("[]", "")))
    if steps and steps[0] in addons:
        steps.insert(0, "addons")
    try:
        return _field(find_entry(whole_schema(addons), steps))
    except LookupError as error:
        message, hint = error.args
        if len(steps) == 1 and (rule := did_you_mean(topic, rules)):
            message, hint = f"there is no field or rule {quote(topic)}", rule
        raise refusal(UNKNOWN_FIELD, message, None, hint) from None


def standing(rule: Rule) -> str:
    return f"{rule.severity}, can be waived" if rule.waivable else rule.severity


def _field(entry: Entry) -> str:
    lines = [f"{entry.path or 'config'} ({entry.type})"]
    lines += ["", _wrapped(entry.description, 0)] if entry.description else []
    lines += ["", _wrapped(f"Default: {entry.default}", 0)] if entry.default else []
    for position, child in enumerate(entry.children()):
        lines += ["", "Fields:"] if position == 0 else []
        lines.append(f"  {child.path.rpartition('.')[2]} ({child.type})")
        lines += [_wrapped(child.description, 6)] if child.description else []
    return "\n".join(lines) + "\n"


def _wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(
        text, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
