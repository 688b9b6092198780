"""The sandbox for built-in addons, whose templates the package's build has compiled."""

from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2 import nodes

from gen.diagnostics import Source
from gen.files.precompiled import load_precompiled, store
from gen.sources.jinja import filters as functions
from gen.sources.jinja.rewriter import Rewriter
from gen.sources.jinja.sandbox import Sandbox


@cache
def _maker() -> bytes:
    """All that compiled code depends on besides its template."""
    modules = [*sorted(Path(__file__).parent.glob("*.py")), Path(functions.__file__)]
    return jinja2.__version__.encode() + b"".join(module.read_bytes() for module in modules)


class _WithoutLineMarks(Rewriter):
    """A fault in a built-in template's own text is blamed on the config line that asked for the addon."""

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:  # noqa: N802
        return node


class BuiltInSandbox(Sandbox):
    def precompile(self, path: Path) -> None:
        store(path, super().compile(path.read_text(encoding="utf-8"), path.name, path.name), _maker())

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **kwargs: Any) -> Any:
        self.sources[filename] = Source(filename, source)
        code: CodeType = load_precompiled(Path(filename), _maker()) or super().compile(source, name, filename)
        return code.replace(co_filename=filename)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        parsed = jinja2.Environment._parse(self, source, name, filename)
        tree: nodes.Template = _WithoutLineMarks(Source(""), []).visit(parsed)
        return tree
