"""The contract between genmanifests and an addon's templates."""

import textwrap

import pytest

ADDON = """
apiVersion: genmanifests/v1
kind: Addon
description: A test.
options:
  properties:
    text: {type: string}
    items: {type: array, default: [1, 2]}
    labels: {$ref: "#/$defs/labels"}
outputs:
  - template: main.j2
rules:
  too-short: {severity: warning, description: The text is short.}
"""
HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\ndata:\n"
AWKWARD = r'"a: b\n--- # {{ 1 }} \ue0000\ue001 ' + "'\""
AWKWARD_TEXT = "a: b\n--- # {{ 1 }} \ue0000\ue001 '"


@pytest.fixture
def addon(gm):
    """Writes an addon whose template's `data` starts on line 5, and gives a config for it."""

    def write(data, options="{}"):
        gm.write("addons/mine/addon.yaml", ADDON)
        gm.write("addons/mine/main.j2", HEAD + textwrap.indent(textwrap.dedent(data).lstrip("\n"), "  "))
        return f"addonPaths: [addons]\naddons: {{mine: {options}}}"

    return write


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("a: {{ options.text }}", "%s"),
        ("a: x:{{ options.text }}", "x:%s"),
        ("a: '{{ options.text }}'", "%s"),
        ("a: |\n  x {{ options.text }}\n", "x %s\n"),
        ("a: {{ 'x' ~ options.text }}", "x%s"),
        ("{% set t %}\n<{{ options.text }}>\n{% endset %}\na: {{ t }}", "  <%s>\n"),
        ("{% set n = namespace() %}{% set n.t %}<{{ options.text }}>{% endset %}\na: {{ n.t }}", "<%s>"),
        ("a: {{ dict.fromkeys([options.text]) | first }}", "%s"),
        ("{% macro m() %}<{{ options.text }}>{% endmacro %}\na: {{ m() | trim('<>') }}", "%s"),
        ("{% macro m() %}a: {{ options.text }}{% endmacro %}\n{{ m() }}", "%s"),
        (
            "{% macro m() %}  a: {{ caller() }}{% endmacro %}\n{% call m() %}{{ options.text }}{% endcall %}",
            "%s",
        ),
        ("a: {% filter trim('<>') %}<{{ options.text }}>{% endfilter %}", "%s"),
    ],
)
def test_a_user_s_text_stays_text(gm, addon, template, expected):
    objects = gm.objects(addon(template, f"{{text: {AWKWARD}}}"))
    assert objects["ConfigMap/a"]["data"] == {"a": expected % AWKWARD_TEXT}


def test_values_keep_their_type_unless_quoted_and_unset_ones_drop_out(gm, addon):
    template = """
        unset: {{ options.text }}
        quoted: "{{ 1 }}{{ true }}"
        {{ "key" }}: {{ options.items | tojson }}
        <<: {{ options.labels }}
    """
    data = gm.objects(addon(template, "{labels: {x: y}}"))["ConfigMap/a"]["data"]
    assert data == {"quoted": "1true", "key": "[1, 2]", "x": "y"}


@pytest.mark.parametrize(
    ("template", "rule", "says"),
    [
        ("a: {{ options.txet }}", "template-error", 'did you mean "text"?'),
        ("a: {{ nothing }}", "template-error", "'nothing' is undefined"),
        ("a: {{ 1 // 0 }}", "template-error", "by zero"),
        ("a: {% if %}", "template-error", "Expected an expression"),
        ("a: {{ [1, 2] | random }}", "template-error", "random"),
        ("a: {{ options.__class__ }}", "template-error", "unsafe"),
        ("a: {{ options.items.append(1) }}", "template-error", "unsafe"),
        ("{% do dict.update(options, text='x') %}", "template-error", "unsafe"),
        ("{% do dict['x'].pop(options, 'items') %}", "template-error", "unsafe"),
        ("{% set options.text %}x{% endset %}", "template-error", "non-namespace"),
        ("{% set options.text, other %}xy{% endset %}", "template-error", "non-namespace"),
        ("a: {% include '../../config.yaml' %}", "template-error", "has no file"),
        ("a: x{{ options.text }}", "template-error", "an unset value"),
        ("a: {% set t %}{{ options.items }}{% endset %}", "template-error", "cannot be used as text"),
        ("a: b: c", "yaml-syntax", "mapping values"),
        ("a: 1", "wrong-type", "expected a string"),
    ],
)
def test_a_template_s_error_names_its_file_and_line(gm, addon, template, rule, says):
    found = gm.finding(
        addon("{# a comment #}\n{% for n in [1, 2] %}\nk{{ n }}: v\n{% endfor %}\n" + template)
    )
    assert (found["rule"], found["file"], found["line"]) == (rule, "addons/mine/main.j2", 9)
    assert says in found["message"]


def test_a_fault_in_an_object_is_told_at_the_config_s_line(gm, addon):
    found = gm.finding(addon("a: {{ options.items | last }}", "{items: [3, 4]}"))
    assert (found["file"], found["path"], found["typed"]) == ("config.yaml", "addons.mine.items[1]", "4]}}")
    assert found["notes"][0]["message"] == "in ConfigMap default/a at data.a"


def test_an_addon_reports_by_its_own_rules(gm, addon):
    config = addon('{% do report("too-short", "it is short", at=options.text) %}\na: b', "{text: x}")
    found = gm.finding(config)
    assert (found["rule"], found["severity"], found["path"]) == ("too-short", "warning", "addons.mine.text")
    assert gm.findings(config + "\nchecks: {ignore: [too-short]}") == []
    assert "The text is short." in gm("explain", "too-short", "--config", "config.yaml").out


@pytest.mark.parametrize("template", ["REPORT\na: b", "a: b\nREPORT\nc: d", "a: |\n  b\n  REPORT\n  c"])
def test_a_report_that_is_printed_on_its_own_line_prints_nothing(gm, addon, template):
    call = '{{ report("too-short", "it is short", at=options.text) }}'
    assert gm.finding(addon(template.replace("REPORT", call), "{text: x}"))["rule"] == "too-short"


@pytest.mark.parametrize(
    ("wrong", "right", "rule"),
    [
        ("outputs:", "output:", "unknown-field"),
        ("type: string", "type: strng", "invalid-value"),
        ("#/$defs/labels", "#/$defs/lables", "invalid-value"),
        ("#/$defs/labels", "other.json", "invalid-value"),
        ("main.j2", "mian.j2", "template-error"),
    ],
)
def test_a_mistake_in_addon_yaml_is_told_there(gm, addon, wrong, right, rule):
    config = addon("a: b")
    gm.write("addons/mine/addon.yaml", ADDON.replace(wrong, right))
    found = gm.finding(config)
    assert (found["rule"], found["file"]) == (rule, "addons/mine/addon.yaml")


def test_a_kind_with_no_schema_is_reported(gm, addon):
    config = addon("a: b\n")
    gm.write("addons/mine/main.j2", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}")
    assert gm.finding(config)["rule"] == "no-schema"


@pytest.mark.parametrize(
    "path", ["/etc/systemd/system/kubelet.service.d/20-genmanifests.conf", "/etc/systemd"]
)
def test_a_node_file_cannot_take_another_s_place(gm, addon, path):
    config = addon("a: b") + "\nnodePools: {a: }"
    gm.write(
        "addons/mine/addon.yaml",
        ADDON.replace("template: main.j2", f"{{template: main.j2, nodeFile: {path}}}"),
    )
    found = gm.finding(config)
    assert (found["rule"], found["file"]) == ("duplicate-entry", "addons/mine/addon.yaml")
