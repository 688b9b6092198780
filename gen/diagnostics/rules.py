"""What a rule is, and the rules that every stage shares. The others stand beside their checks."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Rule(NamedTuple):
    """A class of mistake. Its id is public: users write it in `checks.ignore`."""

    id: str
    severity: Severity
    text: str
    waivable: bool = True

    def as_warning(self) -> "Rule":
        return self._replace(severity="warning")


def fatal(rule_id: str, text: str) -> Rule:
    """A rule that no working cluster breaks, and so cannot be waived."""
    return Rule(rule_id, "error", text, waivable=False)


def error(rule_id: str, text: str) -> Rule:
    """A rule whose breach is nearly always a mistake. It can be waived."""
    return Rule(rule_id, "error", text)


def warning(rule_id: str, text: str) -> Rule:
    """A rule whose breach is a mistake in some clusters."""
    return Rule(rule_id, "warning", text)


UNREADABLE_FILE = fatal("unreadable-file", "A file is missing, cannot be opened, or is not UTF-8 or UTF-16.")
EMPTY_INPUT = error(
    "empty-input",
    "An input holds no object and no config. This often means that the command that should have written it "
    "failed.",
)
YAML_SYNTAX = fatal("yaml-syntax", "A file is not well-formed YAML or JSON.")
DUPLICATE_KEY = fatal(
    "duplicate-key", "A key appears twice in one mapping, so one of its values would be lost."
)
OVERRIDDEN_KEY = warning(
    "overridden-key", "A key appears twice in one mapping of a manifest. kubectl silently keeps the last."
)
LIMIT_EXCEEDED = fatal(
    "limit-exceeded", "The input is larger, deeper or more repetitive than a stated limit."
)
UNKNOWN_FIELD = fatal(
    "unknown-field", "A key is misspelt, misplaced, or does not exist in the version that you target."
)
WRONG_TYPE = fatal("wrong-type", "A value has the wrong type for its field.")
REQUIRED_FIELD = fatal("required-field", "A field that is needed here is missing or empty.")
INVALID_VALUE = fatal("invalid-value", "A value is not one of its field's choices, or not in its format.")
INVALID_NAME = fatal("invalid-name", "A name, label or key breaks the syntax that Kubernetes sets for it.")
OUT_OF_RANGE = fatal("out-of-range", "A number, duration, size or length is outside its field's range.")
DUPLICATE_ENTRY = fatal(
    "duplicate-entry",
    "Two entries of a list have the same value in a field that must be unique, such as a name.",
)
CONFLICTING_FIELDS = fatal("conflicting-fields", "Fields that are each valid cannot be used together.")
NEEDS_VERSION = fatal("needs-version", "A setting exists, but not in the version that you target.")
IGNORED_SETTING = error(
    "ignored-setting", "The program would start and silently ignore this setting, or silently do nothing."
)
TEMPLATE_ERROR = fatal(
    "template-error", "An addon's template cannot be compiled or run, or its result is not YAML."
)
MISSING_PROGRAM = fatal("missing-program", "A program that the config needs, such as helm, is not on PATH.")
PROGRAM_FAILED = fatal(
    "program-failed", "A program that genmanifests ran, such as helm or kustomize, failed."
)
HELM_WARNING = warning(
    "helm-warning", "Helm rendered a chart, but printed a warning or left a part of the chart out."
)
UNSTABLE_CHART = warning(
    "unstable-chart", "A chart's output differs between runs, so a tree that holds it is never up to date."
)
MISPLACED_SECRET = fatal(
    "misplaced-secret",
    "A secret from $env or $file is used where it cannot be hidden, such as in a name or in a field with "
    "fixed choices.",
)
CANNOT_WRITE = fatal(
    "cannot-write", "The output cannot be written: the disk is full, access is denied, or a pipe was closed."
)
NOT_COMPARABLE = fatal(
    "not-comparable",
    "`diff` cannot compare its two inputs with each other, or an option does not apply to NEW.",
)
