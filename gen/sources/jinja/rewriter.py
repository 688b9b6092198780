"""A parsed template, rewritten to call the sandbox where Jinja has no hook."""

import re

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from gen.diagnostics import Origin, Source
from gen.sources.jinja.skeleton import LINE

_HASH = "\ud803"  # a lone surrogate, as the marks of a skeleton are
_REPORT = re.compile(r"\s*\{\{-?\s*report\(")


def shielded(source: str) -> str:
    """In the shell's `${#name}`, Jinja would see a comment that runs to the end of the next real one."""
    return re.sub(r"(?<=\$\{)#(?=[\w@*}{])", _HASH, source)


class Rewriter(NodeTransformer):
    """Marks each line of a template, counts its loops, and makes `~` and block `set` give final text."""

    def __init__(self, source: Source, lines: list[Origin] | None) -> None:
        self._source = source
        self._lines = lines

    def _filtered(self, node: nodes.Expr | None, name: str, line: int) -> nodes.Filter:
        return nodes.Filter(node, name, [], [], None, None, lineno=line)

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:  # noqa: N802
        node.data = node.data.replace(_HASH, "#")
        if self._lines is None:
            return node
        *lines, rest = node.data.split("\n")
        for offset, line in enumerate(lines):
            lines[offset] = line + LINE.format(len(self._lines))
            self._lines.append(Origin(self._source, node.lineno + offset))
        node.data = "".join(lines) + rest
        return node

    def visit_Const(self, node: nodes.Const) -> nodes.Node:  # noqa: N802
        if isinstance(node.value, str):
            node.value = node.value.replace(_HASH, "#")
        return node

    def visit_Output(self, node: nodes.Output) -> nodes.Node:  # noqa: N802
        """`{{ report(...) }}` at the start of a line would print `none` into the YAML around it."""
        self.generic_visit(node)
        for index, each in enumerate(node.nodes):
            if isinstance(each, nodes.Call) and _REPORT.match(self._source.line(each.lineno)):
                node.nodes[index] = self._filtered(each, "unprinted", each.lineno)
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:  # noqa: N802
        self.generic_visit(node)
        node.iter = self._filtered(node.iter, "loop", node.lineno)  # type: ignore[arg-type]
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:  # noqa: N802
        self.generic_visit(node)
        return self._filtered(nodes.List(node.nodes, lineno=node.lineno), "~", node.lineno)

    def visit_FilterBlock(self, node: nodes.FilterBlock) -> nodes.Node:  # noqa: N802
        self.generic_visit(node)
        node.filter = self._filtered(
            node.filter, "hole", node.lineno
        )  # it, too, is printed without `finalize`
        return node

    def visit_AssignBlock(self, node: nodes.AssignBlock) -> list[nodes.Node]:  # noqa: N802
        self.generic_visit(node)
        node.filter = node.filter or self._filtered(None, "text", node.lineno)
        if isinstance(target := node.target, nodes.Name):
            return [node]
        # Only in a plain `set a.b` does Jinja make sure that `a` is a namespace, and not a config's mapping.
        node.target, text = (nodes.Name("_block_text", use, lineno=node.lineno) for use in ("store", "load"))
        return [node, nodes.Assign(target, text, lineno=node.lineno)]
