"""`chart`: a cluster's charts, each told of the CRDs that the other addons bring."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from gen.config import Config, EnabledAddon
from gen.diagnostics import Diagnostic, InputError, Secrets, listed
from gen.diagnostics.diagnostic import caused_by
from gen.diagnostics.rules import CONFLICTING_FIELDS, HELM_WARNING, PROGRAM_FAILED, UNSTABLE_CHART
from gen.diagnostics.secrecy import scalars
from gen.files.text import locate_file
from gen.files.yaml import write_document
from gen.kube.manifest import Manifest
from gen.sources.helm import Printed, Release, run_helm
from gen.sources.helm_output import Output, custom_apis, in_namespace, read_output
from gen.sources.helm_survey import Survey, survey_chart, survey_texts
from gen.sources.helm_values import chart_values, stand_in_pointers
from gen.sources.interface import Rendered
from gen.values.field import Field
from gen.values.origins import derived, origin_of

_MOST_SHOWN = 3
_ANOTHER_CLOCK = {"TZ": "Pacific/Chatham"}  # so that a time differs even within the same second


class _Helm:
    """Runs Helm once for equal inputs."""

    def __init__(self) -> None:
        self._printed: dict[tuple[Release, bool], Printed] = {}
        self.read = lru_cache(maxsize=16)(read_output)  # objects take far more memory than their text
        self.survey = cache(survey_chart)

    def run(self, release: Release, chart: str, again: bool = False) -> Printed:
        key = release._replace(chart=release.chart.resolve()), again
        if key not in self._printed:
            self._printed[key] = run_helm(release, origin_of(chart), _ANOTHER_CLOCK if again else {})
        return self._printed[key]


class _Chart:
    """One addon's chart in one cluster."""

    def __init__(self, enabled: EnabledAddon, config: Config, secrets: Secrets, helm: _Helm) -> None:
        self.enabled, self._helm = enabled, helm
        options = enabled.options
        self._typed: str = options["chart"]
        self.origin = origin_of(self._typed) or enabled.cause
        self._values = chart_values(options)
        self.release = Release(
            locate_file(self._typed, origin_of(self._typed)),
            options.get("release") or enabled.addon.name,
            options.get("namespace") or "default",
            config.version,
            write_document(self._values),
            stand_ins=frozenset(stand_in_pointers(Field(self._values), secrets)),
        )
        self.output = Output([], [], [])
        self.warnings: Sequence[str] = ()
        self._has_run = False

    def _survey(self) -> Survey:
        """A chart can run its values as templates too."""
        texts = (each.encode() for each in scalars(self._values) if isinstance(each, str))
        both = self._helm.survey(self.release.chart), survey_texts(texts)
        return Survey(*map(any, zip(*both, strict=True)))

    def tell(self, apis: frozenset[str]) -> bool:
        """Renders for a cluster with these custom APIs. False if that is as it was."""
        apis = apis.union(custom_apis(self.output.early_definitions))
        if apis and not self._survey().asks_for_apis:
            apis = frozenset()
        if self._has_run and apis == self.release.custom_apis:
            return False
        self.release, self._has_run = self.release._replace(custom_apis=apis), True
        text, self.warnings = self._run()
        self.output = self._helm.read(text, self.release.chart)
        return True

    def _run(self) -> Printed:
        try:
            return self._helm.run(self.release, self._typed)
        except InputError as error:
            [found] = error.diagnostics
            is_of_schema = "specifications of the schema" in f"{found.message}{found.hint}"
            if found.rule == PROGRAM_FAILED and self.release.stand_ins and not is_of_schema:
                hint = (
                    "its secrets were stand-ins; if the chart checks one, give it an existing Secret's name"
                )
                found = found._replace(hint=f"{found.hint}\n{hint}".strip())
            raise InputError([found]) from None

    def instability(self) -> Iterator[Diagnostic]:
        if not self._survey().may_vary:
            return
        text = self._helm.run(self.release, self._typed, again=True).text
        first, second = (
            {each.identity: each for each in output.manifests}
            for output in (self.output, self._helm.read(text, self.release.chart))
        )
        places = [
            f"{key} at {_difference(first[key].field, second[key].body)}" if key in second else str(key)
            for key in first
            if key not in second or first[key].body != second[key].body
        ] or [str(key) for key in second if key not in first]
        if places:
            more = [f"{len(places) - _MOST_SHOWN} more"] if len(places) > _MOST_SHOWN else []
            message = f"the chart's output differs between runs, in {listed(places[:_MOST_SHOWN] + more)}"
            hint = "set the values that it makes up; each apply changes them, and a tree would hold them"
            yield Diagnostic(UNSTABLE_CHART, message, self.origin, hint)


def _difference(field: Field, other: Any) -> str:
    """The path of the first value that `other` does not have too."""
    for child in [*field, *(child for _, child in field.items())]:
        if child.value != (theirs := Field(other)[child.key].value):
            return _difference(child, theirs)
    return field.path or "its top"


class Charts:
    """One instance serves all clusters of a run."""

    def __init__(self) -> None:
        self._helm = _Helm()

    def render(
        self, addons: list[EnabledAddon], others: list[Manifest], config: Config, secrets: Secrets, tree: bool
    ) -> Rendered:
        """`others` are the objects of all other sources. For a `tree`, output that varies is reported."""
        result, charts, given = Rendered([], [], []), [], custom_apis(others)
        for enabled in addons:
            try:
                charts.append(_Chart(enabled, config, secrets, self._helm))
            except InputError as error:
                result.diagnostics.extend(caused_by(enabled.addon.name, error.diagnostics))
        result.diagnostics.extend(_settle(charts, frozenset(given)))
        scopes = given | custom_apis(each for chart in charts for each in chart.output.manifests)
        for chart in charts:
            name, cause = chart.enabled.addon.name, chart.enabled.cause
            namespace = derived(chart.release.namespace, chart.enabled.options.get("namespace"))
            for each in chart.output.manifests:
                owned = Manifest(each.body, name, cause)
                result.manifests.append(in_namespace(owned, namespace, config.catalog, scopes))
            found = [*chart.output.diagnostics]
            found += (Diagnostic(HELM_WARNING, each, chart.origin) for each in chart.warnings)
            try:
                found += chart.instability() if tree and chart.output.manifests else ()
            except InputError as error:
                found += error.diagnostics
            result.diagnostics.extend(caused_by(name, found))
        return result


def _settle(charts: list[_Chart], given: frozenset[str]) -> list[Diagnostic]:
    """Renders until each chart has seen the CRDs of all the others.

    It never sees those of its own templates: a chart may bring a CRD only where that is missing.
    """
    failures: dict[_Chart, Sequence[Diagnostic]] = {}
    for _ in range(len(charts) + 2):
        changed = []
        for chart in charts:
            theirs = (each for other in charts if other is not chart for each in other.output.manifests)
            try:
                if chart.tell(given.union(custom_apis(theirs))):
                    changed.append(chart)
                    failures.pop(chart, None)
            except InputError as error:  # it may only be waiting for a CRD of a later chart
                failures[chart] = caused_by(chart.enabled.addon.name, error.diagnostics)
        if not changed:
            return [found for some in failures.values() for found in some]
    names = listed([chart.enabled.addon.name for chart in changed])
    message = f"the charts of {names} keep changing their CRDs in answer to each other's"
    return [Diagnostic(CONFLICTING_FIELDS, message, changed[0].origin, "turn one chart's CRDs on or off")]
