"""The jq and CEL in KWOK's Stages."""

import json

import pytest

from gen.kube.jq import check_query


@pytest.mark.parametrize(
    "query",
    [
        '.status.conditions.[] | select( .type == "Ready" ) | .status',
        '.metadata.annotations["a.b/c-d"] // .a."b"[0]?[1:][:2]',
        'if .a then "x\\(.b + "y\\(1)")\\n" elif .end then -1.5e3 else @base64 "a" end  # why',
        "def f($a; g): $a | g; reduce .[] as {a: [$x], $y} (0; f($x; . + $y))",
        'label $out | try {a, "b": 1 | 2, (.c): [..], if: 3} catch break $out',
        ".a == 1 and .b < 2 | not",
    ],
)
def test_queries_that_gojq_compiles(query):
    check_query(query)


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        (".a | select(.b", "ends too early"),
        ('.a["b]', "ends too early"),
        (".a['b']", "expect ' at its character 4"),
        (".a[?(@.b)]", "expect ?"),
        (".a && .b", "expect &"),
        (".a < 1 < 2", "expect < at its character 8"),
        ('"\\d"', "character 2"),
        ("status.phase", "status is not defined"),
        (".labels.node-role", "role is not defined"),
        ("$x", "$x is not defined"),
    ],
)
def test_queries_that_gojq_refuses(query, fault):
    with pytest.raises(ValueError, match=r".") as raised:
        check_query(query)
    assert fault in str(raised.value)


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ({"selector": {"matchExpressions": [{"key": "X", "operator": "Exists"}]}}, "[0].key"),
        ({"selector": {"matchExpressions": [{"jq": {"key": "X", "operator": "Exists"}}]}}, "jq.key"),
        ({"selector": {"matchExpressions": [{"cel": {"expression": "X"}}]}}, "cel.expression"),
        ({"weightFrom": {"expressionFrom": "X"}}, "weightFrom.expressionFrom"),
        ({"delay": {"durationFrom": {"cel": {"expression": "X"}}}}, "durationFrom.cel.expression"),
        ({"delay": {"jitterDurationFrom": {"jq": {"expression": "X"}}}}, "jitterDurationFrom.jq.expression"),
    ],
)
def test_each_expression_of_a_stage_is_parsed(gm, spec, path):
    header = {"apiVersion": "kwok.x-k8s.io/v1alpha1", "kind": "Stage", "metadata": {"name": "a"}}
    text = json.dumps(header | {"spec": {"resourceRef": {"kind": "Pod"}, "selector": {}} | spec})
    assert gm.diagnostics("validate", "-", stdin=text.replace("X", "(1)")) == []
    [found] = gm.diagnostics("validate", "-", stdin=text.replace("X", "(1"))
    assert (found["rule"], found["path"][-len(path) :]) == ("invalid-value", path)
