"""The sandbox for built-in addons, whose templates the package's build has compiled.

They are stored as Python source, for which the installer or the first run makes bytecode as for any module.
"""

import zlib
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from types import BuiltinMethodType, MethodType
from typing import Any

import jinja2
from jinja2.runtime import Context

from gen.diagnostics import Origin, Source, refusal
from gen.diagnostics.rules import TEMPLATE_ERROR
from gen.files.precompiled import code_stamp, result_path
from gen.kube.copies import Names
from gen.sources.jinja.sandbox import Sandbox


def _result_path(template: Path, text: str) -> Path:
    maker = zlib.crc32(jinja2.__version__.encode(), code_stamp("sources/jinja"))
    return result_path(template, text.encode(), ".py", maker)


def _alike(nodes: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """One node for each zone, under the names of all."""
    for zone, run in groupby(nodes, itemgetter("zone")):
        yield {"name": Names.of([each["name"] for each in run]), "zone": zone}


class BuiltInSandbox(Sandbox):
    # So a fault in an object is blamed on the config line that asked for the addon.
    marks_lines = False

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.filters["alike"] = _alike

    def _result_of(self, context: Context, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """Jinja looks for marks on a function, at more than the cost of most calls. These have none."""
        kind = type(function)
        if kind is BuiltinMethodType or (kind is MethodType and not function.__func__.__dict__):
            own = {key: each for key, each in kwargs.items() if key not in ("_loop_vars", "_block_vars")}
            return function(*args, **own)
        return super()._result_of(context, function, args, kwargs)

    def precompile(self, path: Path, text: str) -> tuple[Path, str]:
        source = Source(str(path), text)
        try:
            return _result_path(path, text), super().compile(text, path.name, source.name, raw=True)
        except jinja2.TemplateSyntaxError as error:
            raise refusal(TEMPLATE_ERROR, str(error.message), Origin(source, error.lineno)) from None

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **kwargs: Any) -> Any:
        self.sources[filename] = Source(filename, source)
        try:
            code = SourceFileLoader(name, str(_result_path(Path(filename), source))).get_code(name)
        except (OSError, EOFError, SyntaxError, ValueError):
            code = None
        return code.replace(co_filename=filename) if code else super().compile(source, name, filename)
