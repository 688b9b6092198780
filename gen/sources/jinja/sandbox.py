"""Jinja, made strict, deterministic and bounded, and printing holes in place of values."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    UndefinedError,
    nodes,
    pass_context,
)
from jinja2.filters import do_indent, do_trim
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from gen.diagnostics import Origin, Secrets, Source, did_you_mean, quote
from gen.files import limits
from gen.files.text import Budget, file_name, read_source
from gen.sources.jinja import filters as functions
from gen.sources.jinja.data import SCALARS, RunawayError, as_data
from gen.sources.jinja.skeleton import HOLE, HoleError, fill_text
from gen.values.blame import TemplateSource
from gen.values.origins import Embedded, Record, derived
from gen.values.text import embedded_text, joined, text

_LARGEST_NUMBER_BITS = 4096
_STEPS_TO_LOAD = 20  # an include or an import takes about as long as so many turns of a loop
_PADDING = {"center": 1, "ljust": 1, "rjust": 1, "zfill": 1, "expandtabs": 1, "batch": 8, "slice": 64}
_GROWING = frozenset({*_PADDING, "replace", "join"})


class Captured(str):
    """A macro's output. Filters see its final text; printed, it is structure with holes again."""

    __slots__ = ("skeleton",)
    skeleton: str


class Structure:
    """A macro's output that holds a mapping or a list, and so has no text."""

    def __init__(self, skeleton: str) -> None:
        self.skeleton = skeleton

    def __str__(self) -> str:
        raise ValueError("this block prints a mapping or a list, so it cannot be used as text")


_BLOCKS = (Captured, Structure)


class Sandbox(ImmutableSandboxedEnvironment):
    """The templates of one addon."""

    intercepted_binops = frozenset({"+", "*", "**"})
    marks_lines = True

    def __init__(self, folder: Path) -> None:
        self.folder = _Folder(folder)
        super().__init__(
            loader=self.folder,
            undefined=StrictUndefined,
            finalize=self._hole,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,
        )
        self.sources: dict[str, Source] = {}
        self.lines: list[Origin] = []
        self.values: list[Any] = []
        self.secrets = Secrets()
        self.steps = self.printed = 0
        self.stop_at: HoleError | None = None  # raised again where its value is printed, to learn the line
        self._measured: dict[int, tuple[Any, Any, int]] = {}
        self._safe: dict[tuple[type, str], bool] = {}
        self.concat = self._capture  # type: ignore[assignment,method-assign]
        del self.globals["lipsum"], self.filters["random"]
        self.globals["range"] = self._range
        filters = {**self.filters, **functions.FILTERS, "string": text, "trim": _trim, "~": _concatenate}
        self.filters = {name: self._tracked(name, function) for name, function in filters.items()}
        self.filters |= {"indent": self._indent, "loop": self._counted, "hole": self._hole}
        self.filters["unprinted"] = lambda value: self._capture([]) if value is None else value
        self.tests |= functions.TESTS

    def run(self, name: str, variables: dict[str, Any]) -> str:
        """A template's output, whose holes are indexes into `values`."""
        chunks, size = [], 0
        stream: Any = self.get_template(name).generate(variables)
        for chunk in stream:
            chunks.append(chunk)
            if (size := size + len(chunk)) > limits.TEMPLATE_BYTES:
                stream.throw(_too_long())  # from inside the template, whose line it then has
        return "".join(chunks)

    def reset(self) -> None:
        self.values, self.steps, self.printed = [], 0, 0
        self._measured = {}
        for template in (self.cache or {}).values():
            template._module = None  # what an import captured has holes into the old values

    def _load_template(self, name: str, globals: Any) -> Any:
        self._spend(_STEPS_TO_LOAD)
        return super()._load_template(name, globals)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        """Built-in templates come compiled, so most runs never import what this needs."""
        from gen.sources.jinja.rewriter import Rewriter, shielded

        for extension in () if self.extensions else ("jinja2.ext.do", "jinja2.ext.loopcontrols"):
            self.add_extension(extension)
        origin = self.sources[filename or ""] = TemplateSource(filename or "", source)
        try:
            parsed = super()._parse(shielded(source), name, filename)
        except TemplateSyntaxError as error:
            error.filename = filename  # Jinja leaves it out for a comment or a raw block with no end
            raise
        tree: nodes.Template = Rewriter(origin, self.lines if self.marks_lines else None).visit(parsed)
        return tree

    @pass_context  # or Jinja would call this for constants while it compiles
    def _hole(self, _: Context, value: Any) -> str:
        if isinstance(value, _BLOCKS):
            return value.skeleton
        if isinstance(value, str):
            self.printed += len(value)
        elif value is not None and not isinstance(value, SCALARS):
            # A loop prints the same subtrees again and again. Holding one keeps its id its own.
            if id(value) not in self._measured:
                self._measured[id(value)] = (value, *as_data(value))
            _, value, size = self._measured[id(value)]
            self.printed += size
        if self.stop_at and self.stop_at.index == len(self.values):
            raise ValueError(str(self.stop_at))
        self.values.append(value)
        if self.printed > limits.MANIFEST_BYTES:
            raise RunawayError(
                f"the addon prints past the limit of {limits.MANIFEST_BYTES // limits.MIB} MiB"
            )
        if len(self.values) > limits.TEMPLATE_STEPS:
            self._spend(limits.TEMPLATE_STEPS)
        return HOLE.format(len(self.values) - 1)

    def _capture(self, chunks: Iterable[str]) -> Captured | Structure:
        skeleton = "".join(chunks)
        self._bound(len(skeleton))
        try:
            captured = Captured(fill_text(skeleton, self.values))
        except ValueError:
            return Structure(skeleton)
        self._bound(len(captured))
        captured.skeleton = skeleton
        return captured

    def _indent(self, value: Any, width: int | str = 4, first: bool = False, blank: bool = False) -> Any:
        is_block = isinstance(value, Captured | Structure)
        lines = value.skeleton if is_block else text(value)
        self._bound((width if isinstance(width, int) else len(width)) * (lines.count("\n") + 1))
        indented = do_indent(lines, width, first, blank)
        return self._capture([indented]) if is_block else derived(indented, value)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Keys come before methods, so that an option may be named `items` or `values`."""
        if isinstance(obj, dict):
            if attribute in obj:
                return obj[attribute]
            if isinstance(obj, Record) and attribute in obj.declared:
                return None
            if not hasattr(dict, attribute):
                known = did_you_mean(attribute, [*obj, *getattr(obj, "declared", ())])
                return self.undefined(f"there is no key {quote(attribute)}{known and ': '}{known}")
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict) and isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Jinja decides this by the type and the name alone, and slowly."""
        if (key := (type(obj), attr)) not in self._safe:
            # It would let `dict.update(mapping, ...)` through, and a fleet's clusters share their values.
            owner = {} if getattr(value, "__objclass__", None) is dict else obj
            self._safe[key] = attr not in ("origin", "skeleton") and super().is_safe_attribute(
                owner, attr, value
            )
        return self._safe[key]

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        owner = getattr(function, "__self__", None)
        if isinstance(owner, str) and function.__name__ in _GROWING:
            self._bound(_foreseen_size(function.__name__, (owner, *args)))
        result = self._charged(self._result_of(context, function, args, kwargs), owner)
        if isinstance(owner, str):
            self._follow_secrets(result, (args, kwargs))
        # Jinja prints the result of a call block without `finalize`.
        return self._hole(context, result) if "caller" in kwargs else result

    def _result_of(self, context: Context, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "*":
            for items, times in ((left, right), (right, left)):
                if isinstance(items, str | list | tuple) and isinstance(times, int):
                    self._bound(len(items) * times * (1 if isinstance(items, str) else 8))
        if isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length() * right if operator == "**" else left.bit_length() + right.bit_length()
            if bits > _LARGEST_NUMBER_BITS:
                raise RunawayError(f"a number grows past the limit of {_LARGEST_NUMBER_BITS} bits")
        return self._charged(super().call_binop(context, operator, left, right), left, right)

    def _tracked(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def tracked(*args: Any, **kwargs: Any) -> Any:
            if name in _GROWING:
                operands = args[hasattr(function, "jinja_pass_arg") :]
                self._bound(_foreseen_size(name, (*operands, *kwargs.values())))
            return self._charged(function(*args, **kwargs), *args)

        tracked.__dict__ = getattr(function, "__dict__", {})  # it tells Jinja what to pass
        return tracked

    def _charged(self, result: Any, *operands: Any) -> Any:
        """Counts the work behind a result, and gives it the origin of what it was made from."""
        size = len(result) * 8 if isinstance(result, list | tuple | dict) else 0
        size = len(result) if isinstance(result, str) else size
        self._bound(size)
        self._spend(1 + size // 256)
        self._follow_secrets(result, operands)
        try:
            return derived(result, *operands)
        except UndefinedError:  # `default` takes an undefined value, which has no origin to ask for
            return result

    def _follow_secrets(self, result: Any, operands: tuple[Any, ...]) -> None:
        """A new text that is made from a secret is one too, such as its base64 or its parts."""
        if self.secrets and isinstance(result, str | list):
            made = [each for each in (result if isinstance(result, list) else [result]) if type(each) is str]
            if made and self.secrets.within(operands):
                self.secrets.add(made)

    def _counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._spend(1)
            yield item

    def _range(self, *bounds: int) -> range:
        numbers = range(*bounds)
        self._spend(len(numbers[: limits.TEMPLATE_STEPS + 1]))
        return numbers

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.TEMPLATE_STEPS:
            raise RunawayError(f"the addon runs past the limit of {limits.TEMPLATE_STEPS:,} steps")

    def _bound(self, size: int) -> None:
        if size > limits.TEMPLATE_BYTES:
            raise _too_long()


def _too_long() -> RunawayError:
    return RunawayError(f"a text grows past the limit of {limits.TEMPLATE_BYTES // limits.MIB} MiB")


def _trim(value: Any, chars: str | None = None) -> str:
    """YAML without its last line break is still YAML."""
    trimmed = do_trim(value, chars)
    return embedded_text(trimmed, value.documents) if isinstance(value, Embedded) and not chars else trimmed


def _concatenate(parts: list[Any]) -> str:
    return joined(parts)


def _foreseen_size(name: str, operands: tuple[Any, ...]) -> int:
    """Roughly what a filter or a method would make, for those that can make much out of little."""
    if name in _PADDING:
        return max((each for each in operands if isinstance(each, int)), default=0) * _PADDING[name]
    if name in ("replace", "join"):
        sizes = sorted(len(each) for each in operands if isinstance(each, str | list))
        if name == "replace" and len(sizes) == len(operands) >= 3:
            return int(operands[0].count(operands[1]) * len(operands[2]))
        return sizes[-1] * sizes[-2] if name == "join" and len(sizes) > 1 else 0
    return 0


class _Folder(BaseLoader):
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get_source(self, environment: Any, template: str) -> tuple[str, str, None]:
        path = self._folder / file_name(template)
        if ".." in Path(template).parts or Path(template).is_absolute() or not path.is_file():
            raise TemplateNotFound(template, f"the addon's folder has no file {quote(template)}")
        source = read_source(path, Budget.for_one("a file of an addon"))
        return source.text, source.name, None
