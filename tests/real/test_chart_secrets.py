"""Secrets by reference in a chart's values, through the real Helm."""

import base64
import hashlib
import os
import random
from pathlib import Path

import pytest

from tools.testbed.programs import program

TEMPLATE = """
{{ if contains "!" .Values.token }}{{ fail (print "bad token " (b64enc .Values.token)) }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: encoded}
data: {token: {{ .Values.token | b64enc }}, key: {{ .Values.key }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: hashed}
data: {token: {{ .Values.token | sha256sum | quote }}}
---
apiVersion: v1
kind: Service
metadata: {name: numbered}
spec: {type: ExternalName, externalName: example.com, ports: [{port: {{ .Values.port }}}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: open}
"""
CONFIG = """
vars: {key: {$file: key.txt}}
addons:
  app:
    chart: app
    values: {token: {$env: TOKEN}, key: {$from: vars.key}, port: {$env: PORT}}
"""


@pytest.fixture(autouse=True)
def chart(gm, monkeypatch):
    """Helm stands behind a script that logs each run's arguments."""
    log = Path("arguments").absolute()
    gm.write("bin/helm", f'#!/bin/sh\necho "$@" >>"{log}"\nexec "{program("helm")}" "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("TOKEN", raising=False)
    gm.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")
    gm.write("app/templates/all.yaml", TEMPLATE)
    gm.config(CONFIG)


def test_a_marker_in_values_reaches_only_what_render_prints(gm, monkeypatch):
    token, key = (random.Random(seed).randbytes(12).hex() for seed in (1, 2))
    spellings = [token, base64.b64encode(token.encode()).decode(), hashlib.sha256(token.encode()).hexdigest()]

    def the_others():
        results = [gm(name, "config.yaml") for name in ("validate", "config", "images", "placement")]
        results += [
            gm("render", "config.yaml", "--out", "tree", "--check"),
            gm("diff", "tree", "config.yaml"),
        ]
        assert [each.code for each in results] == [0] * 6, results
        return repr(results)

    code, _, err = gm("render", "config.yaml", "--out", "tree")
    assert code == 0, err
    assert [line.split()[4] for line in err.splitlines() if "left out" in line] == [
        f"default/{name}," for name in ("encoded", "hashed", "numbered")
    ]
    without = the_others()
    monkeypatch.setenv("TOKEN", token)
    monkeypatch.setenv("PORT", "8443")
    gm.write("key.txt", key)
    assert the_others() == without

    code, out, err = gm("render", "config.yaml", "--secrets")
    assert code == 0, err
    assert all(each in out for each in (*spellings[1:], key, "port: 8443"))
    assert "name: open" not in out

    monkeypatch.setenv("TOKEN", f"{token}!")
    refused = gm("render", "config.yaml")
    assert (refused.code, refused.out) == (2, "")
    assert "program-failed" in refused.err
    told = without + err + refused.err + Path("arguments").read_text()
    assert not any(each in told for each in (*spellings, key))


@pytest.mark.parametrize("helm", ["helm", "helm3"])
def test_a_schema_judges_the_real_secret_and_all_other_values(gm, monkeypatch, helm):
    gm.write("bin/helm", f'#!/bin/sh\nexec "{program(helm)}" "$@"')
    gm.write("app/templates/all.yaml", TEMPLATE.split("---")[1])
    schema = '{"properties": {"token": {"pattern": "^tk-[0-9]+$"}, "size": {"type": "integer"}}}'
    gm.write("app/values.schema.json", schema)
    gm.config("addons: {app: {chart: app, values: {token: {$env: TOKEN}, size: 1}}}")
    assert gm.diagnostics("validate", "config.yaml") == []
    refused = gm("validate", "config.yaml", "--set", "addons.app.values.size=big")
    assert (refused.code, "/size" in refused.err, "/token" in refused.err) == (2, True, False)
    monkeypatch.setenv("TOKEN", "tk-123")
    assert hashlib.sha256(b"tk-123").hexdigest() in gm("render", "config.yaml").out
    monkeypatch.setenv("TOKEN", "other-123")
    refused = gm("render", "config.yaml")
    assert (refused.code, "other-123" in refused.err) == (2, False)


def test_a_chart_that_only_tests_a_secret_gets_the_real_one(gm, monkeypatch):
    text = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {live: '{{ eq .Values.t `live` }}'}}"
    gm.write("app/templates/all.yaml", text)
    config = "addons: {app: {chart: app, values: {t: {$env: TOKEN}}}}"
    assert gm.finding(config)["rule"] == "missing-secret"
    monkeypatch.setenv("TOKEN", "live")
    assert gm.objects(config)["ConfigMap/a"]["data"] == {"live": "true"}


@pytest.mark.parametrize(
    ("text", "args"),
    [
        ("addons: {app: {chart: app, values: {a: {x: null}}}}", ()),
        ("extends: base.yaml\naddons: {app: {values: {a: {x: null}}}}", ()),
        ("extends: empty.yaml\naddons: {app: {chart: app, values: {a: {x: null}}}}", ()),
        ("extends: base.yaml", ("--set", "addons.app.values.a.x=null")),
    ],
)
def test_a_null_drops_the_charts_default_from_any_layer(gm, text, args):
    gm.write("app/values.yaml", "a: {x: chart, z: chart}")
    gm.write(
        "app/templates/all.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {{ toJson .Values.a }}",
    )
    gm.write("base.yaml", "addons: {app: {chart: app, values: {a: {x: base}}}}")
    gm.write("empty.yaml", "vars: {}")
    assert gm.objects(text, *args)["ConfigMap/a"]["data"] == {"z": "chart"}
