"""Trees built from the parser's events.

ruamel's own `load` loses each scalar's text, types scalars unlike kubectl, hangs on nested aliases
and crashes the interpreter on deep nesting. The event stream lets us settle all of that in one place.
"""

import base64
import enum
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ruamel.yaml import events as ev
from ruamel.yaml.error import YAMLError

from gen.diagnostics import Diagnostic, InputError, Note, Origin, Source, quote, refusal
from gen.diagnostics.rules import DUPLICATE_KEY, LIMIT_EXCEEDED, OVERRIDDEN_KEY, YAML_SYNTAX
from gen.files import limits
from gen.files.yaml.events import Locate, parse, probe_memory, quick_events, split_documents
from gen.files.yaml.invisible import INVISIBLE, RETYPE, invisible_in
from gen.files.yaml.scalars import NOT_FINITE, NULLS, resolve
from gen.values.origins import Unquoted, located, origin_of

_SURROGATE = "[\ud800-\udfff]"
_TAG = "tag:yaml.org,2002:"
_MERGE = "<<"
_ODD_KEY = rf"(?:\A|:){INVISIBLE}|{INVISIBLE}\Z"
_LOST_ENTRY = rf"\A[\w./$-]+:{INVISIBLE}"  # a text on a line of its own, which looks like a mapping
_NODES_BETWEEN_PROBES = 16_384


class Dialect(enum.Enum):
    CONFIG = enum.auto()  # unquoted scalars wait for a schema; a repeated key is an error
    DATA = enum.auto()  # scalars are typed as by kubectl; a repeated key is an error
    KUBECTL = enum.auto()  # exactly as kubectl: the last of a repeated or merged key wins


class Excerpt:
    """One document as `split_documents` gives it. The limit on aliases holds for all that share this."""

    first_line = alias_nodes = alias_characters = 0
    text = ""


def read_documents(
    source: Source,
    dialect: Dialect,
    *,
    warnings: list[Diagnostic] | None = None,
    locate: Locate | None = None,
    origins: bool = True,
    excerpt: Excerpt | None = None,
) -> Iterator[Any]:
    """The documents of `source` that are not empty, or only those of `excerpt`.

    `locate` maps places in a text that is part of another. With `origins` off the values are plain.
    """
    place = locate or (lambda line, column, n: Origin(source, line + 1, column + 1, n))
    reader, of_entries = _Reader(dialect, place, origins), _Reader(dialect, place, origins)
    texts = [(excerpt.first_line, excerpt.text)] if excerpt else split_documents(source.text)
    spent = excerpt or Excerpt()
    reader.expanded_nodes, reader.expanded_characters = spent.alias_nodes, spent.alias_characters
    for reader.first_line, text in texts:
        if dialect is Dialect.KUBECTL and not locate:
            from gen.files.yaml.blocks import read_blocks  # its patterns would slow a small render

            if simple := read_blocks(text, source if origins else None, reader.first_line, of_entries.entry):
                yield simple
                continue
        try:
            documents = parse(text, reader.build, reader.locate)
        finally:
            spent.alias_nodes, spent.alias_characters = reader.expanded_nodes, reader.expanded_characters
        if dialect is not Dialect.KUBECTL and reader.repeats:
            raise InputError(reader.repeats)
        if warnings is not None:
            warnings += reader.repeats
        yield from (document for document in documents if not _is_empty(document))


def read_only_document(source: Source) -> Any:
    """The one document of a config or an addon.yaml. An empty file is an empty mapping."""
    first, *others = list(read_documents(source, Dialect.CONFIG)) or [located({}, Origin(source, 1))]
    if others:
        hint = "this file takes one YAML document: remove the ---, or use extends to join configs"
        raise refusal(YAML_SYNTAX, "a second document starts here", origin_of(others[0]), hint)
    return first


def _is_empty(document: Any) -> bool:
    return document is None or (isinstance(document, Unquoted) and not document)


class _Extent(NamedTuple):
    """How much a subtree holds once its aliases are expanded."""

    nodes: int
    characters: int
    depth: int


class _Reader:
    """A recursive descent over events, which the nesting limit keeps shallow."""

    def __init__(self, dialect: Dialect, locate: Locate, origins: bool) -> None:
        self.dialect = dialect
        self.locate_in_source = locate
        self.origins = origins
        self.first_line = self.nodes_read = 0
        self.expanded_nodes = self.expanded_characters = 0

    def locate(self, line: int, column: int, length: int) -> Origin | None:
        return self.locate_in_source(self.first_line + line, column, length)

    def build(self, events: Iterable[Any]) -> list[Any]:
        self.events = iter(events)
        self.anchors: dict[str, tuple[Any, _Extent]] = {}
        self.repeats: list[Diagnostic] = []
        self.nodes = self.characters = self.deepest = 0
        starts = (event for event in self.events if type(event) is ev.DocumentStartEvent)
        return [self._node(next(self.events), 0) for _ in starts]

    def entry(self, text: str, line: int, depth: int) -> list[Any]:
        """The value of the one entry or item in `text`, in a list. It is empty if context may matter."""
        self.first_line = line
        try:
            [holder] = self.build(quick_events(text))
        except (YAMLError, InputError, ValueError):
            return []
        if self.anchors or self.repeats or depth + self.deepest > limits.NESTING:
            return []
        return list(holder.values() if isinstance(holder, dict) else holder)

    def _where(self, event: Any) -> Origin | None:
        start, end = event.start_mark, event.end_mark
        length = end.column - start.column if end.line == start.line else 1
        return self.locate_in_source(self.first_line + start.line, start.column, length or 1)

    def _node(self, event: Any, depth: int) -> Any:
        if event.anchor is None:
            return self._content(event, depth)
        if type(event) is ev.AliasEvent:
            return self._alias(event, depth)
        nodes, characters, deepest = self.nodes, self.characters, self.deepest
        self.deepest = depth
        value = self._content(event, depth)
        extent = _Extent(self.nodes - nodes, self.characters - characters, self.deepest - depth)
        self.anchors[event.anchor] = value, extent
        self.deepest = max(self.deepest, deepest)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        self.nodes += 1
        self.nodes_read += 1
        if not self.nodes_read % _NODES_BETWEEN_PROBES:
            probe_memory()
        if type(event) is ev.ScalarEvent:
            return self._scalar(event)
        self._reach(depth + 1, event)
        origin = self._where(event) if self.origins else None
        if type(event) is ev.MappingStartEvent:
            return self._mapping(located({}, origin), depth + 1)
        items: list[Any] = located([], origin)
        while type(event := next(self.events)) is not ev.SequenceEndEvent:
            items.append(self._node(event, depth + 1))
        return items

    def _reach(self, depth: int, event: Any) -> None:
        if depth > self.deepest:
            self.deepest = depth
            if depth > limits.NESTING:
                message = f"nesting is deeper than the limit of {limits.NESTING} levels"
                raise refusal(LIMIT_EXCEEDED, message, self._where(event))

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            message = "this alias has no finished anchor above it"
            raise refusal(YAML_SYNTAX, message, self._where(event), "put text that starts with * in quotes")
        value, extent = self.anchors[event.anchor]
        self._reach(depth + extent.depth, event)
        self.nodes += extent.nodes
        self.characters += extent.characters
        self.expanded_nodes += extent.nodes
        self.expanded_characters += extent.characters
        if self.expanded_nodes > limits.ALIAS_NODES or self.expanded_characters > limits.ALIAS_BYTES:
            limit = f"{limits.ALIAS_NODES:,} nodes or {limits.ALIAS_BYTES // limits.MIB} MiB"
            raise refusal(LIMIT_EXCEEDED, f"aliases expand past the limit of {limit}", self._where(event))
        return value

    def _scalar(self, event: Any) -> Any:
        text = event.value
        self.characters += len(text)
        origin = self._where(event) if self.origins else None
        if event.style == '"' and not text.isascii() and re.search(_SURROGATE, text):
            text = self._paired(text, event)
        if event.implicit != (True, False) and not self._is_typed(event):
            return located(self._binary(event) if event.tag == f"{_TAG}binary" else text, origin)
        if self.dialect is Dialect.CONFIG:
            if text and text in NULLS:  # no value at all is kept: `coredns:` is not `coredns: null`
                return None
            unquoted = Unquoted(text)
            unquoted.origin = origin
            return unquoted
        if text in NOT_FINITE:
            raise refusal(YAML_SYNTAX, f"{text} is not a number that JSON can hold", self._where(event))
        return located(resolve(text), origin)

    def _is_typed(self, event: Any) -> bool:
        """Whether a quoted or tagged scalar is anything but a string."""
        tag = event.tag
        if tag and not tag.startswith(_TAG) and self.dialect is not Dialect.KUBECTL:
            hint = "put text that starts with ! in quotes"
            raise refusal(YAML_SYNTAX, f"the tag {tag} has no meaning here", self._where(event), hint)
        return bool(tag) and tag.removeprefix(_TAG) in ("int", "float", "bool", "null")

    def _binary(self, event: Any) -> str:
        try:
            return base64.b64decode(event.value).decode(errors="replace")
        except ValueError:
            raise refusal(YAML_SYNTAX, "a !!binary value is not base64", self._where(event)) from None

    def _paired(self, text: str, event: Any) -> str:
        """JSON writes one character beyond U+FFFF as two escapes."""
        try:
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise refusal(YAML_SYNTAX, "an escape names half a character", self._where(event)) from None

    def _mapping(self, mapping: dict[str, Any], depth: int) -> dict[str, Any]:
        written: dict[str, str] = {}
        while type(event := next(self.events)) is not ev.MappingEndEvent:
            if type(event) is ev.ScalarEvent and event.value == _MERGE and not event.style:
                self._merge(mapping, self._node(next(self.events), depth), event)
                continue
            key = self._key(event, depth)
            if key in mapping:
                if key in written:
                    self._repeated(written[key], event)
                del mapping[key]  # so that the key, too, is the later one
            written[key] = key
            value = mapping[key] = self._node(following := next(self.events), depth)
            if type(value) is Unquoted and following.start_mark.line > event.end_mark.line:
                self._refuse_invisible(value, _LOST_ENTRY, following)
        return mapping

    def _refuse_invisible(self, text: str, pattern: str, event: Any) -> None:
        """Where no schema applies, as in a chart's values, nothing else would notice."""
        if not text.isascii() and (found := re.search(pattern, text)):
            message = f"{invisible_in(found[0])} stands beside this key, and is no plain space"
            raise refusal(YAML_SYNTAX, message, self._where(event), RETYPE)

    def _key(self, event: Any, depth: int) -> str:
        key = self._node(event, depth)
        if type(key) is Unquoted:
            self._refuse_invisible(key, _ODD_KEY, event)
        if isinstance(key, str):
            return key
        if key is None and self.dialect is Dialect.CONFIG and type(event) is ev.ScalarEvent:
            return located(str(event.value), self._where(event))
        if key is None or isinstance(key, dict | list):
            hint = "put text with braces in quotes; is this a template that was not rendered?" if key else ""
            raise refusal(YAML_SYNTAX, f"{quote(key)} cannot be a key", self._where(event), hint)
        return located(quote(key), self._where(event) if self.origins else None)

    def _repeated(self, first: str, event: Any) -> None:
        rule = OVERRIDDEN_KEY if self.dialect is Dialect.KUBECTL else DUPLICATE_KEY
        message, hint = f"the key {quote(first)} stands twice", "join the two, or remove one"
        note = Note(origin_of(first), "it first stands here")
        self.repeats.append(Diagnostic(rule, message, self._where(event), hint, notes=(note,)))

    def _merge(self, mapping: dict[str, Any], merged: Any, event: Any) -> None:
        parts = merged if isinstance(merged, list) else [merged]
        if not all(isinstance(part, dict) for part in parts):
            raise refusal(YAML_SYNTAX, "<< takes a mapping or a list of mappings", self._where(event))
        if self.dialect is Dialect.KUBECTL:
            for part in reversed(parts):
                mapping.update(part)
        else:
            for part in parts:
                mapping.update((key, value) for key, value in part.items() if key not in mapping)
