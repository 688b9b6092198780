"""Secrets that an own addon's template only tests, or takes straight from `vars`."""

import pytest

ADDON = """
apiVersion: genmanifests/v1
kind: Addon
description: Mine.
options: {type: object, properties: {key: {type: string, default: none}}}
outputs: [{template: manifests.yaml.j2}, {template: file.j2, nodeFile: /etc/mine}]
"""
MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  mode: TEXT\n"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  key: TEXT\n"
BASE = "addonPaths: [own]\nnodePools: {workers: {}}\n"


def addon(gm, manifests, file="plain"):
    gm.write("own/mine/addon.yaml", ADDON)
    gm.write("own/mine/manifests.yaml.j2", manifests)
    gm.write("own/mine/file.j2", file)


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("'live' if options.key == 'sesame' else 'test'", "{key: {$env: KEY}}"),
        ("'live' if options['key'] == 'sesame' else 'test'", "{key: {$from: vars.key}}"),
        ("'live' if vars.key == 'sesame' else 'test'", "{}"),
        ("options.key", "{key: {$template: \"{{ 'live' if vars.key == 'sesame' else 'test' }}\"}}"),
    ],
)
def test_a_secret_that_is_only_tested_is_read(gm, monkeypatch, code, options):
    addon(gm, MAP.replace("TEXT", f"{{{{ {code} }}}}"), f"mode={{{{ {code} }}}}")
    config = f"{BASE}vars: {{key: {{$env: KEY}}}}\naddons: {{mine: {options}}}"
    monkeypatch.delenv("KEY", raising=False)
    assert gm.finding(config)["rule"] == "missing-secret"
    assert gm("validate", "config.yaml").code == 0
    monkeypatch.setenv("KEY", "sesame")
    assert gm.objects(config)["ConfigMap/a"]["data"] == {"mode": "live"}
    assert "ConfigMap/a" in gm.objects(config, "--secrets")
    assert "mode=live" in gm("node-files", "config.yaml", "workers").out


def test_a_tested_secret_is_read_though_another_changes_the_same_text(gm, monkeypatch):
    """CoreDNS's address follows from the subnet, and does not show its size."""
    config = """
apiVersion: genmanifests/v1
vars: {size: {$env: SIZE}, site: {$env: SITE}}
cluster:
  kubernetesVersion: v1.34.3
  networking:
    serviceSubnet: {$template: "10.{{ 100 if vars.site == 'east' else 96 }}.0.0/{{ vars.size | length }}"}
addons: {coredns: {}}
"""
    monkeypatch.delenv("SIZE", raising=False)
    monkeypatch.setenv("SITE", "east")
    assert "clusterIP: 10.100.0.10\n" in gm("render", gm.write("config.yaml", config)).out


def test_an_object_that_only_the_real_secret_brings_is_refused(gm, monkeypatch):
    addon(gm, "{% if options.key == 'sesame' %}\n" + MAP + "{% endif %}")
    monkeypatch.setenv("KEY", "sesame")
    assert gm.finding(BASE + "addons: {mine: {key: {$env: KEY}}}")["rule"] == "misplaced-secret"


@pytest.mark.parametrize(
    "template",
    [
        SECRET.replace("TEXT", "{{ vars.key }}"),
        "{% set key = vars.key %}\n---\n" + SECRET.replace("TEXT", "{{ key }}"),
    ],
)
def test_a_var_that_is_printed_in_a_secret_is_one(gm, template):
    addon(gm, template)
    shown = gm("config", gm.config(BASE + "vars: {key: sesame, other: public}\naddons: {mine: }")).out
    assert ("sesame" in shown, "public" in shown) == (False, True)


@pytest.mark.parametrize(
    "paths", ["[{$from: vars.folder}]", "[{$template: '{{ vars.folder }}'}]", "{$from: vars.all}"]
)
def test_explain_and_schema_follow_references_to_addons(gm, paths):
    addon(gm, MAP)
    config = gm.config(f"vars: {{folder: own, all: [own], broken: {{$from: nowhere}}}}\naddonPaths: {paths}")
    assert "Mine." in gm("explain", "addons.mine", "--config", config).out
    assert "Mine." in gm("schema", "--config", config).out
