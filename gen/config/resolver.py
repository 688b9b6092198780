"""A config's references, replaced by the values that they stand for."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from gen.addons.library import Library
from gen.config.layers import Layer
from gen.config.lookup import Lookup, NoValueError
from gen.config.made_texts import MadeFrom
from gen.config.overrides import parse_path
from gen.diagnostics import Diagnostic, InputError, Note, Origin, Source, listed, quote
from gen.diagnostics.referred import Referred, Use, used_at
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, LIMIT_EXCEEDED, WRONG_TYPE, fatal
from gen.files import limits
from gen.files.yaml.scalars import BOOLEANS, resolve_number
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import Map, Seq, Unquoted, derived, located, origin_of
from gen.values.references import REFERENCE_KEYS, Spliced, is_reference

REFERENCE_CYCLE = fatal("reference-cycle", "A value refers to itself, directly or through other references.")
UNKNOWN_REFERENCE = fatal("unknown-reference", "A reference names a path at which the config has no value.")

# From the text beside a reference's key to its value. It raises InputError if there is none.
Kind = Callable[[Field, "Resolver"], Any]


class Resolver:
    """`kinds` are the references besides `$from`, by their keys. `name` is the cluster's default name."""

    def __init__(self, tree: Layer, name: str, library: Library, kinds: Mapping[str, Kind]) -> None:
        self.lookup = Lookup(tree, name, library, self._expanded)
        self.made_from: MadeFrom = []
        self.variables: Any = None  # what its templates share, once one has run
        self.steps = 0  # of all templates together
        self._tree = tree
        self._kinds: dict[str, Kind] = {"$from": _value_at_path, **kinds}
        self._open: dict[int, Field] = {}
        self._done: dict[int, Any] = {}
        self._nodes = self._characters = 0

    def resolved(self) -> Layer:
        errors: list[Diagnostic] = []
        tree: Layer = self._expanded(Field(self._tree), errors)
        if errors:
            raise InputError(dict.fromkeys(errors))
        for name, options in Field(tree)["addons"].items():
            if options["chart"] and options["values"]:
                tree = updated(tree, ("addons", name, "values"), _numbers_as_typed(options["values"].value))
        return tree

    def as_far_as_known(self, key: str) -> Any:
        """One of the config's settings, with None for each reference that fails."""
        return self._expanded(Field(self._tree)[key], [])

    def _expanded(self, field: Field, errors: list[Diagnostic] | None = None) -> Any:
        """With `errors`, a reference that fails is added there, and the rest are still tried."""
        value = field.value
        if isinstance(value, list):
            items: list[Any] = []
            for item in field:
                result = self._expanded(item, errors)
                if type(item.value) is not Spliced or isinstance(result, list | None):
                    items += (result or []) if type(item.value) is Spliced else [result]
                else:
                    _fail(item.report(WRONG_TYPE, f"expected a list, not {quote(result)}"), errors)
            return derived(items, value)
        if not isinstance(value, dict):
            return value
        if is_reference(value) and field.parent is not None:
            try:
                return self._followed(field)
            except InputError as error:
                if errors is None or error.diagnostics[0].rule == LIMIT_EXCEEDED:
                    raise
                errors += error.diagnostics
                return None
        if key := next((key for key in value if key in REFERENCE_KEYS and field[key].text), None):
            others = listed(quote(other) for other in value if other != key) or "a config's settings"
            hint = "a reference stands for a whole value, so it is its mapping's only key"
            _fail(
                field[key].as_key.report(CONFLICTING_FIELDS, f"{key} cannot stand beside {others}", hint),
                errors,
            )
        entries = {}
        for key, child in field.items():
            result = self._expanded(child, errors)
            entries[self._key(key, child, result)] = result
        return derived(entries, value)

    def _key(self, key: str, field: Field, value: Any) -> str:
        """A boolean has no origin, so its key has to name the other end."""
        place = origin_of(key)
        is_boolean = isinstance(value, bool) or (isinstance(value, Unquoted) and value in BOOLEANS)
        if not (place and is_boolean and is_reference(field.value) and field["$from"]):
            return key
        target = self.lookup.place(_steps(field["$from"]))
        note = Note(origin_of(target.value) or origin_of(target.as_key.value), f"from {target.path}")
        return located(str(key), Origin(Referred(place.source, note), *place[1:]))

    def _followed(self, field: Field) -> Any:
        identity = id(field.value)
        [(key, argument)] = field.items()
        if identity in self._open:
            raise self._cycle(list(self._open.values())[list(self._open).index(identity) :])
        if identity not in self._done:
            self._open[identity] = field
            try:
                self._done[identity] = self._evaluated(key, argument)
            except InputError as error:
                self._done[identity] = error
            finally:
                del self._open[identity]
        if isinstance(value := self._done[identity], InputError):
            raise value.with_traceback(None)
        depth, step = 0, field
        while step.parent is not None:
            depth, step = depth + 1, step.parent
        notes: list[Note] = (
            [Use(argument.origin, f"{field.path} refers to it here")] if key == "$from" else []
        )
        return self._brought(value, depth, argument, notes, {})

    def _evaluated(self, key: str, argument: Field) -> Any:
        if not isinstance(argument.value, str) or not (argument.text or key == "$template"):
            braces = key == "$template" and isinstance(argument.value, dict)
            message = f"{key} takes a text, not {quote(argument.value or None)}"
            raise InputError([argument.report(WRONG_TYPE, message, "put it in quotes" if braces else "")])
        if key not in self._kinds:
            raise InputError([argument.report(INVALID_VALUE, f"{key} cannot be used here")])
        try:
            if len(self._open) <= limits.NESTING:
                return self._kinds[key](argument, self)
        except RecursionError:
            pass  # each reference on the way can lie deep in a value
        message = f"references are nested deeper than the limit of {limits.NESTING} levels"
        raise InputError([argument.report(LIMIT_EXCEEDED, message)])

    def _cycle(self, circle: list[Field]) -> InputError:
        first, *others = circle
        path = " -> ".join(each.path for each in [*circle, first])
        notes = [Note(origin_of(each.value), f"{each.path} is set here") for each in others]
        message = f"the references form a cycle: {path}"
        return InputError([Diagnostic(REFERENCE_CYCLE, message, origin_of(first.value), notes=tuple(notes))])

    def _brought(
        self, value: Any, depth: int, at: Field, notes: list[Note], seen: dict[Source, Source]
    ) -> Any:
        """A copy whose origins also tell of the reference. A default gets the reference's own."""
        self._nodes += 1
        self._characters += len(value) if isinstance(value, str) else 0
        if (
            self._nodes > limits.ALIAS_NODES
            or self._characters > limits.ALIAS_BYTES
            or depth > limits.NESTING
        ):
            size = f"{limits.ALIAS_NODES:,} nodes, {limits.ALIAS_BYTES // limits.MIB} MiB"
            message = f"references expand past the limit of {size} or {limits.NESTING} levels"
            raise InputError([at.report(LIMIT_EXCEEDED, message)])
        place = origin_of(value)
        if isinstance(value, dict):
            value = Map(
                (self._brought(key, depth, at, notes, seen), self._brought(item, depth + 1, at, notes, seen))
                for key, item in value.items()
            )
        elif isinstance(value, list):
            value = Seq([self._brought(item, depth + 1, at, notes, seen) for item in value])
        elif place is None or not notes:
            return located(value, at.origin)
        else:
            value = Unquoted(value) if type(value) is Unquoted else copy(value)
        if place and place.source not in seen:
            seen[place.source] = Referred(place.source, *notes)
        value.origin = Origin(seen[place.source], *place[1:]) if place else at.origin
        return value


def _numbers_as_typed(value: Any) -> Any:
    """A chart's values have no schema to tell that a referred 1.30 or 0123 is text."""
    if isinstance(value, dict):
        return derived({key: _numbers_as_typed(item) for key, item in value.items()}, value)
    if isinstance(value, list):
        return derived([_numbers_as_typed(item) for item in value], value)
    number = resolve_number(value) if isinstance(value, Unquoted) and used_at(value.origin) else None
    return value if number is None or str(number) == value else derived(str(value), value)


def _fail(problem: Diagnostic, errors: list[Diagnostic] | None) -> None:
    if errors is None:
        raise InputError([problem])
    errors.append(problem)


def _steps(argument: Field) -> tuple[str | int, ...]:
    steps, end = parse_path(Source("", argument.text))
    if end < len(argument.text) or "{{" in argument.text:
        hint = "write it like vars.zones[0] or nodePools.gpu.labels[example.com/gpu]"
        raise InputError([argument.report(INVALID_VALUE, f"{argument.quoted} is not a path", hint)])
    return tuple(step if isinstance(step, int) else str(step) for step in steps)


def _value_at_path(argument: Field, resolver: Resolver) -> Any:
    try:
        return resolver.lookup.value(_steps(argument))
    except NoValueError as error:
        raise InputError([argument.report(UNKNOWN_REFERENCE, *error.args)]) from None
