"""KWOK's configuration file: KwokConfiguration and Stage."""

from collections.abc import Iterator

from gen.checks.documents.discovery import Found
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    IGNORED_SETTING,
    INVALID_VALUE,
    OUT_OF_RANGE,
    REQUIRED_FIELD,
    warning,
)
from gen.kube.cel import syntax_problem
from gen.kube.jq import check_query
from gen.kube.networks import parse_cidr
from gen.kube.versions import Version
from gen.kube.workloads import containers
from gen.schema.catalog import document_schema
from gen.values.field import Field
from gen.values.origins import derived

SLOW_NODE_LEASE = warning(
    "slow-node-lease",
    "KWOK would renew Leases less often than the node controller's default grace period, "
    "so its nodes would keep turning NotReady.",
)
NO_POD_RANGE = warning(
    "no-fake-pod-range",
    "KWOK has no range for pods' addresses, so it depends on every node having a podCIDR.",
)

# The ways to choose nodes, each with its keys and their flags. KWOK takes exactly one way.
_SELECTIONS = (
    {"manageSingleNode": "manage-single-node"},
    {"manageAllNodes": "manage-all-nodes"},
    {
        "manageNodesWithAnnotationSelector": "manage-nodes-with-annotation-selector",
        "manageNodesWithLabelSelector": "manage-nodes-with-label-selector",
    },
)
_FALSE = ("0", "f", "F", "false", "False", "FALSE")
_RENEWALS_PER_LEASE = 4


class _Settings:
    """The file's options under the flags of the pod that reads it."""

    def __init__(self, found: Found) -> None:
        self.options = found.field["options"]
        self.flags: dict[str, list[Field]] = {}
        pods = [reader.pod["spec"] for reader in found.readers if reader.pod]
        programs = [each for pod in pods for each in containers(pod) if "kwok" in each["image"].text]
        words = [*programs[0]["command"], *programs[0]["args"]] if len(programs) == 1 else []
        for word, following in zip(words, [*words[1:], Field("")], strict=False):
            name, equals, value = word.text.lstrip("-").partition("=")
            if word.text.startswith("-"):
                value = value if equals else "true" if name == "manage-all-nodes" else following.text
                flag = Field(derived(value, word.value), word.parent, word.key)
                self.flags.setdefault("config" if name == "c" else name, []).append(flag)
        # Behind a script or beside a second file, what this file lacks may come from elsewhere.
        is_direct = len(programs) == 1 and all(
            word.text.rpartition("/")[2] == "kwok" for word in list(programs[0]["command"])[:1]
        )
        files = [name for flag in self.flags.get("config", ()) for name in flag.text.split(",")]
        self.has_one_file = len(files) <= 1
        self.is_complete = is_direct and self.has_one_file

    def get(self, key: str, flag: str) -> Field:
        return self.flags[flag][-1] if flag in self.flags else self.options[key]

    def is_on(self, key: str, flag: str) -> bool:
        """Whether a setting is other than its zero value."""
        setting = self.get(key, flag)
        is_text = key not in ("manageAllNodes", "nodeLeaseDurationSeconds")
        return bool(setting) and (is_text or setting.text not in _FALSE)

    def stage_crd(self) -> Field | None:
        lists = self.flags.get("enable-crds") or self.options["enableCRDs"]
        return next((each for each in lists if "Stage" in each.text.split(",")), None)


def check_configuration(found: Found) -> Iterator[Diagnostic]:
    release = found.release("kwok")
    schema = document_schema("KwokConfiguration", release)
    if problems := found.header_and_schema("config.kwok.x-k8s.io/v1alpha1", schema):
        yield from problems
        return
    settings = _Settings(found)
    yield from _node_selection(settings)
    yield from _source_of_stages(found, settings, release)
    yield from _cidr(settings)
    yield from _lease_duration(settings, found.kubernetes)
    is_alone = [each["kind"].value for each in found.siblings].count("KwokConfiguration") == 1
    if release and release.series == "0.8" and settings.has_one_file and is_alone:
        yield from _lost_defaults(settings)


def _node_selection(settings: _Settings) -> Iterator[Diagnostic]:
    ways = [[pair for pair in way.items() if settings.is_on(*pair)] for way in _SELECTIONS]
    chosen = [way[0] for way in ways if way]
    hint = "choose nodes in one way: a single node, all nodes, or selectors"
    if len(chosen) > 1:
        # Blame a flag if there is one: it is what was added to the file.
        first, second = sorted(chosen, key=lambda pair: pair[1] in settings.flags)[-2:]
        message = f"KWOK refuses {second[0]} together with {first[0]}"
        yield settings.get(*second).report(CONFLICTING_FIELDS, message, hint)
    elif not chosen and settings.is_complete:
        yield settings.options.report(REQUIRED_FIELD, "no key or flag tells KWOK which nodes to manage", hint)


def _source_of_stages(found: Found, settings: _Settings, release: Version | None) -> Iterator[Diagnostic]:
    has_stages = any(each["kind"].value == "Stage" for each in found.siblings)
    crd = settings.stage_crd()
    if has_stages and crd is not None and (settings.is_complete or "enable-crds" in settings.flags):
        message = "KWOK refuses to read Stages both from its file and from the cluster"
        yield crd.report(CONFLICTING_FIELDS, message, "leave Stage out here, or the Stages out of the file")
    elif not has_stages and crd is None and settings.is_complete and release and release.since("0.8"):
        hint = "add Stage documents to this file, or Stage to enableCRDs"
        yield found.field.report(REQUIRED_FIELD, "from 0.8 KWOK has no Stages of its own, and exits", hint)


def _cidr(settings: _Settings) -> Iterator[Diagnostic]:
    cidr = settings.get("cidr", "cidr")
    try:
        if cidr and "$(" not in cidr.text:
            parse_cidr(cidr.text)
    except ValueError as error:
        yield cidr.report(INVALID_VALUE, f"{cidr.quoted} is not a CIDR", str(error))


def _lease_duration(settings: _Settings, kubernetes: Version) -> Iterator[Diagnostic]:
    duration = settings.get("nodeLeaseDurationSeconds", "node-lease-duration-seconds")
    seconds = int(duration.text[:20]) if duration.text.isdecimal() else duration.number
    grace = 50 if kubernetes.since("1.32") else 40
    if seconds >= grace * _RENEWALS_PER_LEASE:
        message = f"a Lease is renewed every {seconds // _RENEWALS_PER_LEASE}s, but a node has only {grace}s"
        yield duration.report(SLOW_NODE_LEASE, message, "use 40, as a kubelet does")


def _lost_defaults(settings: _Settings) -> Iterator[Diagnostic]:
    """0.8 applies no defaults to a KwokConfiguration that it reads."""
    options, hint = settings.options, "KWOK 0.8 has no default once the file has a KwokConfiguration; use {}"
    needed = ["nodePlayStageParallelism", "podPlayStageParallelism"]
    if settings.is_on("nodeLeaseDurationSeconds", "node-lease-duration-seconds"):
        needed.append("nodeLeaseParallelism")
        if not (syncs := options["podsOnNodeSyncParallelism"]):
            message = "without podsOnNodeSyncParallelism, pods that arrive during a restart stay Pending"
            yield syncs.report(IGNORED_SETTING, message, hint.format(1))
    for key in needed:
        if not options[key]:
            rule = OUT_OF_RANGE if options[key].is_set else REQUIRED_FIELD
            yield options[key].report(rule, f"KWOK exits unless {key} is above 0", hint.format(4))
    if settings.is_complete and not settings.get("cidr", "cidr"):
        message = "without cidr, pods on a node that has no podCIDR all get the node's address"
        yield options["cidr"].report(NO_POD_RANGE, message, hint.format("a range such as 198.18.0.0/15"))


def check_stage(found: Found) -> Iterator[Diagnostic]:
    schema = document_schema("Stage", found.release("kwok"))
    if problems := found.header_and_schema("kwok.x-k8s.io/v1alpha1", schema):
        yield from problems
        return
    spec = found.field["spec"]
    if not spec["selector"].is_set:
        hint = "write selector: {} to match every object"
        yield spec.report(IGNORED_SETTING, "a Stage without a selector matches nothing", hint)
    for expression in spec["selector"]["matchExpressions"]:
        yield from _expression(expression)
    for source in (spec["weightFrom"], spec["delay"]["durationFrom"], spec["delay"]["jitterDurationFrom"]):
        yield from _jq(source["jq"]["expression"] or source["expressionFrom"])
        yield from _cel(source["cel"]["expression"])
    yield from _delay(spec["delay"])
    yield from _overridden_actions(spec)


def _expression(expression: Field) -> Iterator[Diagnostic]:
    forms = [expression[form] for form in ("jq", "key", "cel") if expression[form]]
    for ignored in forms[1:]:
        message = f"KWOK ignores {ignored.key} beside {forms[0].key}"
        yield ignored.report(IGNORED_SETTING, message, "make it an item of its own")
    if forms and forms[0].key == "cel":
        yield from _cel(forms[0]["expression"])
        return
    query = expression["jq"] or expression
    yield from _jq(query["key"])
    operator, values = query["operator"], query["values"]
    if missing := [key for key in ("key", "operator") if not query[key]]:
        yield query[missing[0]].report(REQUIRED_FIELD, f'"{missing[0]}" is required')
    elif operator.value in ("In", "NotIn") and not values:
        yield operator.report(REQUIRED_FIELD, f"{operator.text} needs values", "add them, or use Exists")
    elif operator.value in ("Exists", "DoesNotExist") and values:
        yield values.report(CONFLICTING_FIELDS, f"{operator.text} takes no values", "use In or NotIn")


def _jq(query: Field) -> Iterator[Diagnostic]:
    try:
        check_query(query.text)
    except ValueError as error:
        hint = "" if query.is_secret else str(error)
        yield query.report(INVALID_VALUE, f"{query.quoted} is not a jq query", hint)


def _cel(expression: Field) -> Iterator[Diagnostic]:
    if expression and (problem := syntax_problem(expression.text)):
        hint = "" if expression.is_secret else problem
        yield expression.report(INVALID_VALUE, f"{expression.quoted} is not a CEL expression", hint)


def _delay(delay: Field) -> Iterator[Diagnostic]:
    least, most = delay["durationMilliseconds"], delay["jitterDurationMilliseconds"]
    is_fixed = not delay["durationFrom"] and not delay["jitterDurationFrom"]
    if is_fixed and most.is_set and most.number < least.number:
        message = f"the jitter is the upper bound of the wait, so KWOK would always wait {most.number} ms"
        yield most.report(IGNORED_SETTING, message, f"for that much more, write {least.number + most.number}")


def _overridden_actions(spec: Field) -> Iterator[Diagnostic]:
    action = spec["next"]
    for winner, loser in ((spec["steps"], action), (action["patches"], action["statusTemplate"])):
        if winner and loser:
            message = f"KWOK ignores {loser.key} beside {winner.key}"
            yield loser.report(IGNORED_SETTING, message, f"move it into {winner.key}")


CHECKS = {
    ("config.kwok.x-k8s.io", "KwokConfiguration"): check_configuration,
    ("kwok.x-k8s.io", "Stage"): check_stage,
}
