"""Tells manifests from the other YAML and JSON files of a repository."""

import re
from typing import Any

from gen.checks.documents import DOCUMENT_KINDS
from gen.diagnostics import InputError, Source, nearest
from gen.files.yaml import Dialect, read_documents
from gen.kube.manifest import Manifest
from gen.schema.catalog import catalog_for, newest_version
from gen.sources.manifest_chunks import plain_documents

_HEADING = ("apiVersion", "kind", "metadata")
# These tools' own settings are written like objects, and reach no cluster.
_TOOLS = re.compile(
    r"(builtin|skaffold|k3d\.io|eksctl\.io|backstage\.io|scaffolder\.backstage\.io|kpt\.dev|viaduct\.ai"
    r"|kind\.x-k8s\.io|k0sctl\.k0sproject\.io|kops\.k8s\.io|config\.kubernetes\.io|kustomize\.config\.k8s\.io"
    r"|cli\.kyverno\.io|kuttl\.dev|chainsaw\.kyverno\.io|ctlptl\.dev|genmanifests)(/|$)|ENC\["
)
_ACTION = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
_IN_HEADING = r"(?m)^(metadata:\n  name|kind|apiVersion): .*\{\{"
_TEMPLATE = "it is a template"
NO_MANIFEST = "it is no manifest"


def why_foreign(source: Source) -> str:
    """Nothing for a file that is meant as manifests, however broken it is."""
    if not _names_two_headings(source):
        return NO_MANIFEST
    has_actions = any("{{" in part or "{%" in part for part in source.parts()) and source.has(_ACTION.pattern)
    if any("{{" in part for part in source.parts()) and source.has(_IN_HEADING):
        return _TEMPLATE
    if not has_actions and _starts_as_object(next(iter(source.parts()))):
        return ""
    documents = plain_documents(source)
    try:
        if not any(map(_is_meant_as_object, documents)):
            return NO_MANIFEST
        for _ in documents if has_actions else ():
            pass
    except InputError as error:
        if _is_template(source, error):
            return _TEMPLATE
        starts = re.findall(r"""(?m)(?:^ ?|[{,]\s*(?=")|^\{)["']?(apiVersion|kind|metadata)\b""", source.text)
        return (
            "" if starts or re.match(r"(\s*(#.*|---)\n)*\s*(apiVersion|kind):", source.text) else NO_MANIFEST
        )
    return ""


def _names_two_headings(source: Source) -> bool:
    seen = set()
    for part in source.parts():
        for found in re.finditer(r"""(?i)\b(apiVersion|kind|metadata)["']?\s*:""", part):
            seen.add(found[1])
            if len(seen) > 1:
                return True
    return False


def _starts_as_object(text: str) -> bool:
    """As most manifests do, which saves parsing their first document twice."""
    start = re.match(r"(?:(?:#.*|---)?\n)*+apiVersion: ([\w./-]+)\nkind: \w+\nmetadata:\n", text)
    if not start or _TOOLS.match(start[1]):
        return False
    return not re.search(r"""(?m)^["']?(apiVersion|<<)""", text[start.end() :].partition("\n---")[0])


def _is_meant_as_object(document: Any) -> bool:
    if isinstance(document, list):
        return any(isinstance(each, dict) and _is_meant_as_object(each) for each in document)
    if not isinstance(document, dict) or _TOOLS.match((manifest := Manifest(document)).api_version):
        return False
    heading = {key if key in _HEADING else nearest(key, _HEADING) for key in document} & set(_HEADING)
    if "metadata" in heading or "spec" in document:
        return bool(heading - {"metadata"})
    # What is left are files for programs, such as a kubeconfig or Talos's, and objects that lack a name.
    kinds = {each.name for each in catalog_for(newest_version()).kinds()} | {
        kind for _, kind in DOCUMENT_KINDS
    }
    return "apiVersion" in heading and (manifest.kind in kinds or "items" in document)


def _is_template(source: Source, error: InputError) -> bool:
    """Whether its actions are what keeps it from being YAML. An alert's text has actions too."""
    if not _ACTION.search(source.text):
        return False
    origin = error.diagnostics[0].origin
    if origin and re.match(r"\s*(- )?([^\s'\"]+: +)?\{[{%]", source.line(origin.line)):
        return True
    lines = (_ACTION.sub("x", line) for line in source.lines if _ACTION.sub("", line).strip())
    try:
        list(read_documents(Source("", "\n".join(lines)), Dialect.KUBECTL, origins=False))
    except InputError:
        return False
    return True
