"""`--set PATH=VALUE`, the topmost layer."""

import re
from typing import Any

from gen.config.layers import Layer, merge_layers
from gen.diagnostics import Origin, Source, refusal
from gen.diagnostics.rules import INVALID_VALUE
from gen.files import limits
from gen.files.text import typed_text
from gen.files.yaml import Dialect, read_documents
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import Unquoted, located

_STEP = re.compile(
    r'\[(?P<index>[0-9]{1,9})\]|\[(?P<bracketed>[^\]]+)\]|\.?"(?P<quoted>[^"]+)"|\.?(?P<bare>(?:\\.|[^.\[\]="\\])+)'
)


def parse_path(source: Source) -> tuple[list[str | int], int]:
    """The steps of a path such as `a.b[0].c[d.e/f]` at the start of a text, and where the path ends."""
    steps: list[str | int] = []
    position = 0
    while (match := _STEP.match(source.text, position)) and len(steps) < limits.NESTING:
        if match["index"]:
            steps.append(int(match["index"]))
        else:
            key = match["bracketed"] or match["quoted"] or re.sub(r"\\(.)", r"\1", match["bare"])
            start = position + match[0].startswith(".")
            steps.append(located(key, Origin(source, 1, start + 1, match.end() - start)))
        position = match.end()
    return steps, position


def apply_override(config: Layer, text: str, option: str = "--set") -> Layer:
    text = typed_text(text)
    source = Source(option, text)
    if re.search("[\ud800-\udfff]", text):
        raise refusal(INVALID_VALUE, "the argument is not UTF-8", Origin(source))
    path, end = parse_path(source)
    if not path or text[end : end + 1] != "=":
        hint = "write a key that holds dots in brackets: nodePools.gpu.labels[example.com/gpu]=true"
        raise refusal(INVALID_VALUE, "expected PATH=VALUE", Origin(source, 1, end + 1), hint)
    if path[0] == "extends":
        raise refusal(INVALID_VALUE, "extends can be set only in a file", Origin(source, 1, 1, end))
    value = _value(source, end + 1)
    if not any(isinstance(step, int) for step in path):
        return merge_layers([config, updated({}, path, value)])
    # Lists replace, so an item is changed where it stands.
    field = Field(config)
    for depth, step in enumerate(path):
        if isinstance(step, int):
            if not isinstance(field.value, list | None) or step > len(field):
                message = f"{field.path or 'the config'} has no item {step}"
                raise refusal(
                    INVALID_VALUE, message, Origin(source, 1, 1, end), "the next free index adds one"
                )
            if step == len(field):
                config = updated(config, path[:depth], [*(field.value or ()), None])
        field = field[step]
    result: Layer = updated(config, path, value)
    return result


def _value(source: Source, start: int) -> Any:
    """Lists, mappings and quoted text are YAML. Anything else is one scalar, as typed."""
    text = source.text[start:]
    if text.startswith(("[", "{", '"', "'")):
        documents = read_documents(
            Source(source.name, text),
            Dialect.CONFIG,
            locate=lambda line, column, length: Origin(
                source, line + 1, column + 1 + (0 if line else start), length
            ),
        )
        return next(documents, None)
    if text == "null":
        return None
    value = Unquoted(text)
    value.origin = Origin(source, 1, start + 1, len(text) or 1)
    return value
