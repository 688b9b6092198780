"""`$template`: a text in a config, made from the config's other values."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path as Folder
from typing import Any

from jinja2 import DictLoader, TemplateError

from gen.config.lookup import NoValueError, Path
from gen.config.model import Pool, subnets
from gen.config.resolver import Resolver
from gen.diagnostics import InputError, Note, Origin, rules
from gen.diagnostics.referred import Referred
from gen.files import limits
from gen.files.yaml.scalars import BOOLEANS
from gen.kube.versions import Version, parse_version
from gen.sources.jinja.data import RunawayError
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.skeleton import fill_text
from gen.sources.jinja.variables import pool_variable, typed_vars
from gen.values.field import Field
from gen.values.origins import Record, Text, Unquoted, derived, located, origin_of

_OF_A_POOL = ("nodeLabels", "roleLabels", "nodeTaints", "taintTexts", "nodes")


class _Switch(Text):
    """A word such as `no`, which prints as it was typed and tests as the boolean that it can be."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return BOOLEANS[self]

    def __eq__(self, other: object) -> bool:
        return bool(self) is other if isinstance(other, bool) else str(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Text.__hash__


class _Pending(Record):
    """A mapping that works a value out when it is read, so that one of `vars` can be made from another."""

    __slots__ = ()

    def __getitem__(self, key: str) -> Any:
        return super().__getitem__(key)()

    def __iter__(self) -> Iterator[str]:  # or dict() would copy the functions
        return super().__iter__()

    def __eq__(self, other: object) -> bool:
        return self.copy() == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> dict[str, Any]:
        return {key: self[key] for key in self}

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def items(self) -> Any:
        return self.copy().items()

    def values(self) -> Any:
        return self.copy().values()


class _Variables:
    """What the templates of one config see. `read` gets the fields that the one now running has used."""

    def __init__(self, resolver: Resolver) -> None:
        self._lookup = resolver.lookup
        self.read: dict[Path, Field] = {}
        self._known = cache(self._at)

    def at(self, path: Path) -> Any:
        value, field = self._known(path)
        if field is not None:
            self.read[path] = field
        return value

    def _at(self, path: Path) -> tuple[Any, Field | None]:
        place = self._lookup.place(path)
        if isinstance(place.value, dict):
            entries = {key: partial(self.at, (*path, key)) for key in self._lookup.keys(path)}
            mapping = _Pending(entries | self._worked_out(path))
            mapping.origin, mapping.declared = origin_of(place.value), frozenset(self._lookup.declared(path))
            return mapping, None
        value = self._lookup.value(path)
        return typed_vars(value, _switch), Field(value, place.parent, place.key)

    def _worked_out(self, path: Path) -> dict[str, Callable[[], Any]]:
        """The keys that an addon's templates get as well."""
        if path == ("cluster",):
            return {"kubernetesVersion": lambda: str(self._version()), "minor": lambda: self._version().minor}
        if path == ("cluster", "networking"):
            return {f"{key}s": partial(self._subnets, (*path, key)) for key in ("podSubnet", "serviceSubnet")}
        if path[:-1] == ("nodePools",):
            return {
                "name": lambda: path[-1],
                **{key: partial(self._of_pool, path, key) for key in _OF_A_POOL},
            }
        return {}

    def _version(self) -> Version:
        return parse_version(self.at(("cluster", "kubernetesVersion")))

    def _subnets(self, path: Path) -> list[str]:
        return subnets(self.at(path)) if path[-1] in self._lookup.keys(path[:-1]) else []

    def _of_pool(self, path: Path, key: str) -> Any:
        place = self._lookup.place(path)
        field = self.read[path] = Field(self._lookup.value(path), place.parent, place.key)
        if problems := type(place.schema)(place.node, place.schema.definition).check(field):
            raise InputError(problems)
        if field["fake"] and field["count"].number > limits.OBJECTS:
            raise RunawayError(f"the limit for one cluster is {limits.OBJECTS:,} objects")
        return pool_variable(Pool(str(place.key), field, self._version(), Field(None)))[key]

    def named(self, name: str) -> Any:
        return list(self.at(("nodePools",)).values()) if name == "pools" else self.at((name,))


def _switch(word: Unquoted) -> _Switch:
    switch = _Switch(word)
    switch.origin = word.origin
    return switch


def templated(argument: Field, resolver: Resolver) -> str:
    # With mappings of its own, each template would take time for all of `vars`.
    variables = resolver.variables = resolver.variables or _Variables(resolver)
    outer, read = variables.read, dict[Path, Field]()  # a value that it reads may be a template too
    variables.read = read
    sandbox = Sandbox(Folder())
    sandbox.loader, sandbox.marks_lines, sandbox.steps = (
        DictLoader({"": str(argument.text)}),
        False,
        resolver.steps,
    )
    sandbox.trim_blocks = sandbox.lstrip_blocks = "\n" in argument.text
    try:
        names = [name for name in ("cluster", "pools", "vars") if name in argument.text]
        output = sandbox.run("", {name: variables.named(name) for name in names})
        text = str(fill_text(output, [_printed(value) for value in sandbox.values]))
        # The writer takes one for the place of a fake Node's name. Those left out are an argument's bytes.
        if re.search("[\ud800-\udc7f\udd00-\udfff]", text):
            raise ValueError("the text holds half a character")
    except (InputError, RecursionError):
        raise
    except Exception as error:  # a template can make any operation fail
        raise InputError([_failure(error, argument)]) from None
    finally:
        variables.read = outer
    resolver.steps = max(resolver.steps, sandbox.steps)
    parts = list(read.values())
    notes = [Note(origin_of(part.value), f"the template reads {part.path}") for part in parts]
    place = argument.origin
    text = located(text, place and Origin(Referred(place.source, *notes), *place[1:]))
    resolver.made_from.append((text, parts))
    return text


def _printed(value: Any) -> Any:
    return derived(str(value), value) if isinstance(value, _Switch) else value


def _failure(error: Exception, argument: Field) -> Any:
    if isinstance(error, NoValueError):
        return argument.report(rules.TEMPLATE_ERROR, *error.args)
    if isinstance(error, RunawayError | MemoryError):
        message = str(error).replace("the addon", "the template") or "the template grows without end"
        return argument.report(rules.LIMIT_EXCEEDED, message)
    message = (error.message if isinstance(error, TemplateError) else str(error)) or type(error).__name__
    hint = "a $template sees cluster, pools and vars" if message.endswith("is undefined") else ""
    return argument.report(rules.TEMPLATE_ERROR, message, hint)
