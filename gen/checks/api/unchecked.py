"""The parts of an object that a server decodes, and then drops or stores without validating them."""

import re

from gen.checks.api.scope import Scope
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD, warning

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
    ("PriorityClass", r"preemptionPolicy", 19),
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


def softened(found: Diagnostic, kind: str, scope: Scope) -> Diagnostic:
    """A schema's finding, as a warning if it is one that only validation would make and none does."""
    is_choice = found.rule is INVALID_VALUE and found.message.endswith("a choice here")
    unchecked = (found.rule is REQUIRED_FIELD or is_choice) and any(
        owner in (None, kind) and not scope.since(minor) and re.match(path, found.path)
        for owner, path, minor in _PARTS
    )
    return as_accepted(found) if unchecked else found
