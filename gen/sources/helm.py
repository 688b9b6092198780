"""One chart through the user's `helm template`, with no config, no cluster and no network."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Diagnostic, Origin, refusal
from gen.diagnostics.rules import HELM_WARNING
from gen.files.programs import Finished, find_program, run_program
from gen.files.text import unreadable
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.schema.catalog import catalog_for
from gen.sources.helm_output import custom_apis, in_namespace, read_output

# Helm downloads what a values.schema.json refers to. No connection can be made to this port.
_NO_PORT = "99999"
_VARIABLES = {
    **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), f"http://[::1]:{_NO_PORT}"),
    **dict.fromkeys(("NO_PROXY", "no_proxy", "HELM_KUBEAPISERVER", "HELM_KUBECONTEXT"), ""),
    "KUBECONFIG": os.devnull,
    "HELM_DEBUG": "false",
    "HELM_NO_PLUGINS": "1",
}
_WARNING = re.compile("warn|skipping", re.IGNORECASE)
_BREAKS_SCHEMA = "values don't meet the specifications of the schema"
_COMPLAINT = re.compile(r"^- .*\n?(?: .*\n?)*", re.MULTILINE)
_PLACE = re.compile(r"^ *- (?:at '(/.*?)'|(\S+)): ", re.MULTILINE)  # an older Helm 3 writes a.b
_OFFLINE = "the values were not checked against the chart's schema, which refers to a URL"


class Release(NamedTuple):
    """All that Helm's output depends on."""

    chart: Path
    name: str
    namespace: str
    version: Version
    values: str = ""  # as YAML
    custom_apis: frozenset[str] = frozenset()  # each as group/version/Kind
    stand_ins: frozenset[str] = frozenset()  # the values that only stand for a secret, each as /a/b


class Printed(NamedTuple):
    text: str
    warnings: tuple[str, ...]


def build_chart(release: Release, named_at: Origin | None) -> tuple[list[Manifest], list[Diagnostic]]:
    """The objects of a chart that stands alone."""
    printed = run_helm(release, named_at)
    manifests, _, diagnostics = read_output(printed.text, release.chart)
    catalog, custom = catalog_for(release.version), custom_apis(manifests)
    diagnostics += (Diagnostic(HELM_WARNING, each, named_at) for each in printed.warnings)
    return [in_namespace(each, release.namespace, catalog, custom) for each in manifests], diagnostics


def run_helm(release: Release, named_at: Origin | None, variables: Mapping[str, str] = {}) -> Printed:
    try:
        release.chart.stat()
    except (OSError, ValueError) as error:
        [found] = unreadable(release.chart, error, named_at).diagnostics
        hint = found.hint or "nothing is downloaded: get the chart with `helm pull`, and give its path"
        raise refusal(found.rule, found.message, named_at, hint) from None
    helm = find_program(["helm"], named_at, "install Helm 3 or 4")
    # Helm would take a relative path that it does not find for a repository's chart.
    command = [helm, "template", release.name, str(release.chart.absolute()), "--include-crds", "--values=-"]
    command += [f"--namespace={release.namespace}", f"--kube-version={release.version}"]
    command += [f"--api-versions={api}" for api in _apis(release)]

    def run(*flags: str) -> Finished:
        stdin, environment = release.values.encode(), {**_VARIABLES, **variables}
        return run_program([*command, *flags], named_at, stdin=stdin, variables=environment, check=False)

    finished, warnings = run(), []
    if finished.status and "proxyconnect" in finished.errors and _NO_PORT in finished.errors:
        finished, warnings = run("--skip-schema-validation"), [_OFFLINE]
    if finished.status and release.stand_ins and _BREAKS_SCHEMA in finished.errors:
        finished = finished._replace(errors=_without_complaints_at(release.stand_ins, finished.errors))
        if not _COMPLAINT.search(finished.errors):
            finished = run("--skip-schema-validation")
    if finished.status:
        raise _in_our_terms(finished).failure(named_at, _advice(finished.errors, release))
    warnings += (f"helm says: {line}" for line in finished.errors.splitlines() if _is_warning(line))
    return Printed(finished.output.decode(errors="replace"), tuple(dict.fromkeys(warnings)))


def _apis(release: Release) -> list[str]:
    """As a server's discovery gives them to Helm: each API version, alone and with each of its kinds."""
    served = (kind for kind in catalog_for(release.version).kinds() if kind.exists and not kind.opt_in)
    kinds = {*(f"{kind.api_version}/{kind.name}" for kind in served), *release.custom_apis}
    return sorted(kinds | {kind.rpartition("/")[0] for kind in kinds})


def _without_complaints_at(pointers: frozenset[str], errors: str) -> str:
    """A subchart's schema names a value from the subchart's own key on."""

    def kept(complaint: re.Match[str]) -> str:
        places = tuple(new or f"/{old.replace('.', '/')}" for new, old in _PLACE.findall(complaint[0]))
        return "" if any(pointer.endswith(places) for pointer in pointers) else complaint[0]

    return _COMPLAINT.sub(kept, errors)


def _is_warning(line: str) -> bool:
    return bool(_WARNING.search(line)) and "symbolic link" not in line


def _in_our_terms(finished: Finished) -> Finished:
    """Helm's error comes first, without advice on flags that we do not take."""
    start = re.search("^Error: ", finished.errors, re.MULTILINE)
    errors = finished.errors[start.end() if start else 0 :]
    return finished._replace(errors=errors.replace("Use --debug flag to render out invalid YAML", ""))


def _advice(errors: str, release: Release) -> str:
    if "missing in charts/" in errors:
        return f"nothing is downloaded: run `helm dependency build {release.chart}` once"
    return ""
