"""The parts of an object that a server decodes, and then drops or stores without validating them."""

import re
from functools import cache

from gen.checks.vocabulary import Scope
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD, warning
from gen.schema import Schema
from gen.schema.catalog import Catalog, catalog_for

ACCEPTED_MISTAKE = warning(
    "accepted-mistake",
    "The API server of this version does not check this field. It drops the field, or refuses later "
    "what is made from it, such as a StatefulSet's pods.",
)

STATEFUL_TEMPLATES_CHECKED = 34
_NEVER = 1000
# A kind or None for all, the start of a path, and the minor from which the server validates it.
_PARTS = (
    (None, r"status\b|.+\.metadata\.ownerReferences", _NEVER),
    ("Node", r"spec\.configSource", _NEVER),
    ("StatefulSet", r"spec\.volumeClaimTemplates\[\d+\]\.status", _NEVER),
    (
        "StatefulSet",
        r"spec\.(template\.spec\.(?!restartPolicy)|volumeClaimTemplates)",
        STATEFUL_TEMPLATES_CHECKED,
    ),
    ("HorizontalPodAutoscaler", r"spec\.metrics.+\.(selector|metricSelector)\.", _NEVER),
    ("HorizontalPodAutoscaler", r"spec\.metrics\[\d+\]\.containerResource\.", 27),
    ("EndpointSlice", r"endpoints\[\d+\]\.hints\.forZones", 24),
    ("EndpointSlice", r"endpoints\[\d+\]\.hints\.forNodes", 33),
    ("PersistentVolumeClaim", r"spec\.dataSource\.", _NEVER),  # core.claims knows when it is read
    (None, r"spec\.(spec\.)?devices\b.*\.(tolerations|taints|consumesCounters)|spec\.sharedCounters", 36),
    ("ResourceSlice", r"spec\.devices\b.*\.(nodeSelector|requestPolicy)", 36),
    ("PriorityClass", r"preemptionPolicy", 19),
    (None, r"spec\.(.+\.)?volumes\[\d+\]\.image\.", 35),
    ("Service", r"spec\.ipFamil", 21),
    ("Service", r"spec\.internalTrafficPolicy", 22),
    ("PodDisruptionBudget", r"spec\.unhealthyPodEvictionPolicy", 27),
    (None, r"spec\.(jobTemplate\.spec\.)?completionMode", 22),
    (None, r"spec\.(jobTemplate\.spec\.)?podFailurePolicy", 26),
    (None, r"spec\.(jobTemplate\.spec\.)?podReplacementPolicy", 29),
    (None, r"spec\.(jobTemplate\.spec\.)?successPolicy", 31),
)


def as_accepted(found: Diagnostic) -> Diagnostic:
    return found._replace(rule=ACCEPTED_MISTAKE) if found.is_error else found


def as_warning_if_unchecked(found: Diagnostic, kind: str, scope: Scope) -> Diagnostic:
    """A schema's finding, as a warning if it is one that only validation would make and none does."""
    if not any(
        owner in (None, kind) and not scope.since(minor) and re.match(path, found.path)
        for owner, path, minor in _PARTS
    ):
        return found
    # Any other invalid value, such as a quantity or a time, fails already when it is decoded.
    is_choice = found.rule is INVALID_VALUE and any(
        _has_choices(schema, found.path) for schema in _schemas(catalog_for(scope.version), kind)
    )
    return as_accepted(found) if is_choice or found.rule is REQUIRED_FIELD else found


@cache
def _schemas(catalog: Catalog, kind: str) -> list[Schema]:
    return [catalog.schema(each.definition) for each in catalog.kinds() if each.exists and each.name == kind]


def _has_choices(schema: Schema, path: str) -> bool:
    node = schema.root
    for step in re.findall(r"\w+", path):
        node = schema.child(node, 0 if step.isdecimal() else step)
    return "enum" in node
