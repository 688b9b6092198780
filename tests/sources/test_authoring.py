"""What an addon's author would write first either works or is refused at their own line."""

import shutil

import pytest

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\ndata:\n"
MAIN = "addons/mine/main.j2"
NODE_FILE = "{template: main.j2, nodeFile: /etc/a}"


@pytest.fixture
def addon(gm):
    """Writes an addon with the one option `o`, and gives a config that sets it."""

    def write(template, value="", schema="{}", defs="{}", output="{template: main.j2}"):
        gm.write(MAIN, template if output == NODE_FILE else HEAD + template)
        gm.write(
            "addons/mine/addon.yaml",
            f"apiVersion: genmanifests/v1\nkind: Addon\ndescription: A test.\noutputs: [{output}]\n"
            f"options: {{properties: {{o: {schema}}}, $defs: {defs}}}",
        )
        return f"addonPaths: [addons]\nnodePools: {{p: }}\naddons: {{mine: {{o: {value}}}}}"

    return write


def data(gm, config):
    return gm.objects(config)["ConfigMap/a"]["data"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("{{ options.o | yaml }}", "a: 1\n  b:\n    c: 2\n"),
        ("{{ options.o | yaml | trim }}", "a: 1\n  b:\n    c: 2"),
        ("{{ options.o | yaml | indent(2) }}", "a: 1\n  b:\n    c: 2\n"),
        ("- {{ options.o | yaml }}", "- a: 1\n    b:\n      c: 2\n"),
        ("{{ 'one\\ntwo' }}", "one\n  two"),
    ],
)
def test_every_line_of_a_value_is_indented_in_a_block(gm, addon, line, expected):
    config = addon(f"  f: |\n    top:\n      {line}\n", "{a: 1, b: {c: 2}}")
    assert data(gm, config) == {"f": f"top:\n  {expected}\n"}


def test_a_node_file_indents_yaml_but_not_a_shell_word(gm, addon):
    template = "top:\n  {{ options.o | yaml }}echo \\\n  {{ 'a\\nb' | shell }}\n"
    files = gm.node_files(addon(template, "{a: 1, b: 2}", output=NODE_FILE), "p")
    assert files["/etc/a"] == "top:\n  a: 1\n  b: 2\necho \\\n  'a\nb'\n"


@pytest.mark.parametrize("template", ["  {{ options.o }}: x\n  a: z\n", "  a: z\n  {{ options.o }}: x\n"])
def test_a_computed_key_cannot_repeat_another(gm, addon, template):
    found = gm.finding(addon(template, "a"))
    assert (found["rule"], found["file"], found["notes"][0]["file"]) == ("duplicate-key", "config.yaml", MAIN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ options.o | default('x') }}", "x"),
        ("{{ options.o | d('x') }}{{ '' | d('y') }}{{ '' | d('z', true) }}", "xz"),
        ("'{{ options.o is defined }} {{ options.o is undefined }}'", "true false"),
        ("{% set v = none %}'{{ v is defined }} {{ w is defined }}'", "true false"),
        (
            "${#a[@]} ${#}{# a comment #} {{ '${#b}' }}{% raw %} ${#c}{% endraw %}",
            "${#a[@]} ${#} ${#b} ${#c}",
        ),
    ],
)
def test_unset_options_and_shell_lengths_mean_what_they_say(gm, addon, text, expected):
    assert data(gm, addon(f"  a: {text}")) == {"a": expected}


@pytest.mark.parametrize(
    "line",
    [
        "{{ options.o }}",
        "{{ none }}{% if true %}{% endif %}",
        "key: {{ options.o | yaml }}",
        "{{ {1: 2, '1': 3} | length }}{{ {1: 2, '1': 3} }}",
        "{# no end",
        "{% raw %} no end",
    ],
)
def test_a_fault_in_a_node_file_names_its_line(gm, addon, line):
    found = gm.finding(addon(f"{{{{ 1 }}}}\n{line}\nlast\n", "[a]", output=NODE_FILE))
    assert (found["rule"], found["file"], found["line"]) == ("template-error", MAIN, 2)


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("  a: {{ options.o }}", "3", "integer"),
        ("  a: {{ options.o }}", "1.5", "number"),
        ("  a: {{ options.o }}", "true", "boolean"),
        ("  a: {{ options.o }}", "[a]", "array"),
        ("immutable: {{ options.o }}", "'a'", "string"),
    ],
)
def test_an_option_of_the_right_type_is_not_blamed(gm, addon, template, value, kind):
    found = gm.finding(addon(template, value, f"{{type: {kind}}}"))
    assert (found["rule"], found["file"], found["line"]) == ("wrong-type", MAIN, 5)


BASE = "{base: {properties: {v: {type: string}, next: {allOf: [{$ref: '#/$defs/base'}]}}}}"
MORE = "{properties: {d: {type: integer, default: 7, maximum: 9}}}"
WHEN = "{if: {required: [v]}, then: {properties: {w: {type: string}}}}"


@pytest.mark.parametrize("first", ["{$ref: '#/$defs/base'}", "{properties: {v: {allOf: [{type: string}]}}}"])
def test_all_of_types_defaults_and_closes(gm, addon, first):
    def config(value):
        return addon("  a: {{ options.o | tojson }}", value, f"{{allOf: [{first}, {MORE}, {WHEN}]}}", BASE)

    assert data(gm, config("{v: 1.30, w: 1.10}")) == {"a": '{"d": 7, "v": "1.30", "w": "1.10"}'}
    assert gm.finding(config("{typo: 1}"))["rule"] == "unknown-field"
    assert gm.finding(config("{d: 10}"))["rule"] == "out-of-range"


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        ("{patternProperties: {v: {type: string}}}", "{v: 1.30}", '{"v": "1.30"}'),
        ("{prefixItems: [{type: integer}, {type: string}]}", "[1, 1.30]", '[1, "1.30"]'),
        ("{const: '1.30'}", "1.30", '"1.30"'),
    ],
)
def test_other_keywords_type_a_scalar_too(gm, addon, schema, value, expected):
    assert data(gm, addon("  a: {{ options.o | tojson }}", value, schema)) == {"a": expected}


@pytest.mark.parametrize(
    ("schema", "value", "rule", "path"),
    [
        ("{anyOf: [false, {type: integer}]}", "x", "wrong-type", ""),
        ("{oneOf: [false, false]}", "x", "invalid-value", ""),
        ("{allOf: [true, false]}", "x", "invalid-value", ""),
        ("{properties: {a: false}}", "{a: 1}", "invalid-value", ".a"),
    ],
)
def test_a_schema_may_be_false(gm, addon, schema, value, rule, path):
    found = gm.finding(addon("  a: b", value, schema))
    assert (found["rule"], found["path"]) == (rule, f"addons.mine.o{path}")


def test_an_all_of_that_is_itself_is_refused(gm, addon):
    found = gm.finding(addon("  a: b", "1", "{$ref: '#/$defs/a'}", "{a: {allOf: [{$ref: '#/$defs/a'}]}}"))
    assert found["file"] == "addons/mine/addon.yaml"


@pytest.mark.parametrize("fault", ["a: b: c", "a: x{{ none }}", "a: {{ nothing }}", "<<: {{ 1 }}"])
def test_a_fault_in_a_built_in_template_names_its_line(gm, project, tmp_path, monkeypatch, fault):
    templates = shutil.copytree(project / "templates", tmp_path / "templates")
    monkeypatch.setattr("gen.addons.library.TEMPLATES", templates)
    broken = gm.write(templates / "kube-proxy/manifests.yaml.j2", f"kind: ConfigMap\n{fault}\n")
    found = gm.finding("addons: {kube-proxy: }")
    assert (found["file"], found["line"]) == (str(broken), 2)
