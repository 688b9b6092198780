"""The one shape of a check, and how a function of a field gets it."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, cast, overload

from gen.diagnostics import Diagnostic
from gen.kube.versions import Version
from gen.values.field import Field

_P = ParamSpec("_P")


class Scope:
    """What a check knows besides its field: the Kubernetes version."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.minor = version.minor

    def since(self, minor: int) -> bool:
        return self.minor >= minor


Check = Callable[[Field, Scope], Iterable[Diagnostic]]


class Word(Protocol[_P]):
    """The two forms overlap only for a word whose second parameter is a Field too, so write none."""

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, field: Field, /, *args: _P.args, **kwargs: _P.kwargs
    ) -> Iterator[Diagnostic]: ...
    @overload
    def __call__(self, /, *args: _P.args, **kwargs: _P.kwargs) -> Check: ...


def word(judge: Callable[Concatenate[Field, _P], Iterator[Diagnostic]]) -> Word[_P]:
    """Called with a field first, the function judges it. Called without, it gives a Check for a table."""
    run: Callable[..., Iterator[Diagnostic]] = judge

    @wraps(judge)
    def call(*args: Any, **kwargs: Any) -> Iterator[Diagnostic] | Check:
        if args and isinstance(args[0], Field):
            return run(*args, **kwargs) if kwargs else run(*args)
        if kwargs:
            return lambda field, _scope: run(field, *args, **kwargs)
        return (lambda field, _scope: run(field, *args)) if args else (lambda field, _scope: run(field))

    return cast("Word[_P]", call)
