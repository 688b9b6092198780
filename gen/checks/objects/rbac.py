"""Roles and their bindings."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.vocabulary import Scope, choice, forbidden, required, valid_name
from gen.diagnostics import Diagnostic, did_you_mean, nearest
from gen.diagnostics.rules import warning
from gen.kube.names import dns_subdomain_problem, path_segment_problem
from gen.values.field import Field

IDLE_GRANT = warning(
    "idle-grant", "An RBAC rule names a verb, group or resource that looks misspelt, and so grants nothing."
)

GROUP = "rbac.authorization.k8s.io"
_VERBS = (
    *("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "*"),
    *("bind", "escalate", "impersonate", "use", "approve", "sign", "attest", "proxy"),
    *("post", "put", "head", "options"),  # of URLs
)


def _role(role: Field, scope: Scope) -> Iterator[Diagnostic]:
    for rule in role["rules"]:
        yield from required(rule["verbs"])
        yield from _targets(rule, role["kind"].text)
        yield from _slips(rule)
    if role["aggregationRule"].is_set:
        selectors = role["aggregationRule"]["clusterRoleSelectors"]
        yield from required(selectors)
        for selector in selectors:
            yield from check_label_selector(selector, scope, parsed=True)


def _targets(rule: Field, kind: str) -> Iterator[Diagnostic]:
    urls = rule["nonResourceURLs"]
    if not urls:
        yield from required(rule["apiGroups"], 'the core group is written ""')
        yield from required(rule["resources"])
    elif kind == "Role":
        yield from forbidden(urls, "in a Role", "grant URLs in a ClusterRole")
    elif rule["apiGroups"] or rule["resources"] or rule["resourceNames"]:
        yield from forbidden(urls, "in a rule about resources", "give the URLs a rule of their own")


def _slips(rule: Field) -> Iterator[Diagnostic]:
    """Anyone may define a verb, so only what is close to a known one counts as a slip."""
    for verb in rule["verbs"]:
        if verb.text not in _VERBS and nearest(verb.text, _VERBS, cutoff=0.75):
            yield verb.report(IDLE_GRANT, f"{verb.quoted} is not a verb", did_you_mean(verb.text, _VERBS))
    for group in rule["apiGroups"]:
        if group.text in ("v1", "core") or "/" in group.text:
            hint = f'write "{group.text.rpartition("/")[0]}"'
            yield group.report(IDLE_GRANT, f"{group.quoted} is not an API group", hint)
    for resource in rule["resources"]:
        if resource.text[:1].isupper():
            hint = "resources are lower case and plural, as kubectl api-resources lists them"
            yield resource.report(IDLE_GRANT, f"{resource.quoted} is not a resource", hint)


def _binding(binding: Field, _scope: Scope) -> Iterator[Diagnostic]:
    reference, namespaced = binding["roleRef"], binding["kind"].text == "RoleBinding"
    kinds = ("Role", "ClusterRole") if namespaced else ("ClusterRole",)
    yield from choice(reference["apiGroup"], (GROUP,), "the group of roles")
    yield from choice(reference["kind"], kinds, "a kind that this can bind", needed=True)
    yield from valid_name(reference["name"], path_segment_problem)
    for subject in binding["subjects"]:
        kind = subject["kind"]
        yield from choice(kind, ("ServiceAccount", "User", "Group"), "a kind of subject", needed=True)
        if kind.text != "ServiceAccount":
            yield from required(subject["name"])
            yield from choice(subject["apiGroup"], (GROUP,), "the group of users and groups")
            continue
        yield from valid_name(subject["name"], dns_subdomain_problem)
        if subject["apiGroup"]:
            yield from forbidden(subject["apiGroup"], "for a ServiceAccount")
        if not namespaced:
            yield from required(subject["namespace"], "a ClusterRoleBinding has no namespace to lend")


CHECKS = {
    (GROUP, "Role"): _role,
    (GROUP, "ClusterRole"): _role,
    (GROUP, "RoleBinding"): _binding,
    (GROUP, "ClusterRoleBinding"): _binding,
}
