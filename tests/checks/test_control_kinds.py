"""Webhooks, admission policies, APIServices and flow control. A case is a valid sample with one change."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version

FILE = Path(__file__).parents[2] / "tools/differential/samples/control.yaml"
SAMPLES = YAML(typ="safe").load(FILE)
HOOKS, POLICY = "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy"
BINDING, MUTATING = "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy"
LEVEL = "PriorityLevelConfiguration"
QUEUING = "spec.limited.limitResponse.queuing"


def changed(kind, path, value):
    node = body = json.loads(json.dumps(next(each for each in SAMPLES if each["kind"] == kind)))
    *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    for step in steps:
        node = node[step]
    node[last] = value
    if kind == LEVEL:
        del body["spec"]["limited"]["assuredConcurrencyShares"]
    return body


def found(body, minor=36):
    return list(check_objects([Manifest(body)], parse_version(f"1.{minor}")))


@pytest.mark.parametrize(
    ("kind", "path", "valid", "invalid", "rule"),
    [
        (HOOKS, "webhooks.0.name", "a.b.c", "a.b", "invalid-name"),
        (HOOKS, "webhooks.0.name", "a.b.c", "audit.kettles.example.com", "duplicate-entry"),
        (HOOKS, "webhooks.0.timeoutSeconds", 30, 31, "out-of-range"),
        (HOOKS, "webhooks.0.sideEffects", "NoneOnDryRun", "Some", "invalid-value"),
        (HOOKS, "webhooks.0.admissionReviewVersions", ["v2", "v1"], ["v2"], "invalid-value"),
        (HOOKS, "webhooks.0.clientConfig.service.path", "/a/", "/a_b", "invalid-name"),
        (HOOKS, "webhooks.0.clientConfig.url", None, "https://a.invalid", "conflicting-fields"),
        (HOOKS, "webhooks.1.clientConfig.url", "HTTPS://a.invalid", "http://a.invalid", "invalid-value"),
        (HOOKS, "webhooks.1.clientConfig.url", "https://a.invalid?", "https://a.invalid?a", "invalid-value"),
        (HOOKS, "webhooks.1.clientConfig.url", "https://[::1]:1/", "https://[::1", "invalid-value"),
        (HOOKS, "webhooks.0.rules.0.resources", ["pods", "*"], ["*", "pods"], "conflicting-fields"),
        (HOOKS, "webhooks.0.rules.0.resources", ["a/b", "a/*"], ["a/*", "a/b"], "conflicting-fields"),
        (HOOKS, "webhooks.0.rules.0.operations", ["*"], ["*", "CREATE"], "conflicting-fields"),
        (HOOKS, "webhooks.0.matchConditions.0.expression", "object.a==1", "params.a==1", "invalid-value"),
        (POLICY, "spec.validations.0.message", "a\n", "a\nb", "invalid-value"),
        (POLICY, "spec.validations.0.messageExpression", "'a' + object.b", "object.b", "invalid-value"),
        (POLICY, "spec.auditAnnotations.0.valueExpression", "null", "1", "invalid-value"),
        (POLICY, "spec.variables.0.expression", "params.a", "variables.tooMany", "invalid-value"),
        (POLICY, "spec.matchConditions.0.expression", "params.a == 1", "variables.tooMany", "invalid-value"),
        (POLICY, "spec.paramKind.apiVersion", "v1", "a/b/v1", "invalid-name"),
        (BINDING, "spec.validationActions", ["Warn", "Audit"], ["Warn", "Deny"], "conflicting-fields"),
        (BINDING, "spec.paramRef.selector", None, {}, "conflicting-fields"),
        (BINDING, "spec.paramRef.parameterNotFoundAction", "Allow", None, "required-field"),
        (MUTATING, "spec.matchConstraints.resourceRules.0.operations", ["*"], ["DELETE"], "invalid-value"),
        (MUTATING, "spec.mutations.0.jsonPatch", None, {}, "conflicting-fields"),
        ("APIService", "spec.version", "v1beta1", "v1", "invalid-name"),
        ("APIService", "spec.caBundle", "", "Cg==", "conflicting-fields"),
        ("APIService", "spec.versionPriority", 1000, 1001, "out-of-range"),
        ("FlowSchema", "spec.matchingPrecedence", 0, 1, "out-of-range"),
        ("FlowSchema", "spec.rules.0.resourceRules.1.clusterScope", True, False, "required-field"),
        ("FlowSchema", "spec.rules.0.nonResourceRules.0.nonResourceURLs", ["/*"], ["/a*"], "invalid-name"),
        (LEVEL, "spec.type", "Limited", "Exempt", "conflicting-fields"),
        (LEVEL, QUEUING, {"queues": 181}, {"queues": 182}, "out-of-range"),
        (LEVEL, QUEUING, {"queues": 8}, {"queues": 4}, "out-of-range"),
        (LEVEL, QUEUING, {}, None, "required-field"),
    ],
)
def test_each_side_of_a_rule(kind, path, valid, invalid, rule):
    assert found(changed(kind, path, valid)) == []
    assert [each.rule.id for each in found(changed(kind, path, invalid))] == [rule]


@pytest.mark.parametrize(
    "expression",
    [
        "authorizer.group('').resource('pods').check('get').allowed()",
        "quantity('1Gi').isLessThan(quantity(object.a))",
        "!format.dns1123Label().validate(object.a).hasValue()",
        "object.x.all(k, v, v > 1 && k != '')",
        "object.a.exists(x,x in object.b)",
        "object\n .spec\n .?x.hasValue() // a note\n",
        "r'a\\d'.matches(R\"x\") && b'a' == b'a'",
        "type(object.a) == string",
        "variables.tooMany",
    ],
)
def test_cel_that_a_server_takes(expression):
    assert found(changed(POLICY, "spec.validations.0.expression", expression)) == []


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (" ", '"expression" needs a CEL expression'),
        ("object.a <", "this is not a CEL expression"),
        ("self.a == 1", 'the expression reads the unknown name "self"'),
        ("request.object.a == 1", 'a request has no field "object"'),
        ("variables.toomany", 'there is no variable "toomany" here'),
        ("object.a.startswith('a')", 'there is no function "startswith"'),
        ("'a'", "the expression must give a bool, and its type is string"),
        ("object.a[0]", "the expression must give a bool, and the server does not know this field's type"),
    ],
)
def test_cel_that_a_server_refuses(expression, message):
    body = changed(POLICY, "spec.validations.0.expression", expression)
    assert [each.message for each in found(body)] == [message]


def test_a_password_in_a_url_is_not_shown():
    (problem,) = found(changed(HOOKS, "webhooks.1.clientConfig.url", "https://me:hunter2@a.invalid"))
    assert (problem.message, problem.hint) == ("a webhook's URL cannot hold a user or a password", "")


def test_a_beta_webhook_may_have_side_effects():
    body = changed(HOOKS, "webhooks.0.sideEffects", "Some")
    del body["webhooks"][0]["matchConditions"]
    assert found(body | {"apiVersion": "admissionregistration.k8s.io/v1beta1"}, 21) == []
