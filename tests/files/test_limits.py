"""Past a limit there is a refusal that names it, in a process that has 1 GiB."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from gen.files import limits

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\n"
ADDON = "apiVersion: genmanifests/v1\nkind: Addon\ndescription: A test.\noutputs: [{template: main.j2}]\n"
DEEP = 50_000
LEVELS, NODES, STEPS, TEXT = "100 levels", "1,000,000 nodes", "2,000,000 steps", "128 MiB"


def capped(*args, stdin=subprocess.DEVNULL, memory=1024 * limits.MIB, **variables):
    return subprocess.run(
        [sys.executable, "-m", "gen", *map(str, args)],
        stdin=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        env={"PYTHONPATH": str(Path(limits.__file__).parents[2]), **variables},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (memory, memory)),
    )


def refusal(*args, **how):
    done = capped(*args, "--diagnostics", "json", **how)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[-2000:]
    [found] = json.loads(done.stderr)
    assert found["rule"] == "limit-exceeded", found
    return found["message"]


def chain(first, step, length):
    """Anchors, each of which is `step` with @ for an alias of the one before."""
    rest = (f"a{n}: &a{n} {step.replace('@', f'*a{n - 1}')}\n" for n in range(1, length))
    return f"a0: &a0 {first}\n" + "".join(rest)


DOCUMENTS = {
    "block mappings": ("".join(f"{' ' * n}a:\n" for n in range(1000)), LEVELS),
    "block lists": ("a:\n" + "- " * DEEP + "x", LEVELS),
    "flow": ("a: " + "[" * DEEP + "]" * DEEP, LEVELS),
    "flow, never closed": ("a: " + "{a: " * DEEP, LEVELS),
    "JSON": ('{"a":' * DEEP + "1" + "}" * DEEP + '{"a":1}', LEVELS),
    "nesting through aliases": (chain("x", "[@]", 1000), LEVELS),
    "aliases": (chain("x", "[@, @, @, @]", 40), NODES),
    "aliases of a long text": (chain("x" * limits.MIB, "[@, @]", 12), "64 MiB"),
    "merges": (chain("{a: b}", "{<<: [@, @, @, @]}", 40), NODES),
}


@pytest.mark.parametrize("case", DOCUMENTS)
def test_a_config_that_nests_or_expands_without_end(gm, case):
    text, limit = DOCUMENTS[case]
    assert limit in refusal("render", gm.write("in.yaml", text))


@pytest.mark.parametrize("command", ["validate in.yaml", "import in.yaml", "diff in.yaml in.yaml"])
def test_the_other_commands_have_the_same_limits(gm, command):
    gm.write("in.yaml", CONFIG_MAP + DOCUMENTS["merges"][0])
    assert NODES in refusal(*command.split())


def test_nesting_at_the_limit_is_read(gm):
    lists = limits.NESTING - 1
    text = f"apiVersion: a.io/v1\nkind: A\nmetadata: {{name: a}}\nspec: {'[' * lists}{']' * lists}"
    assert capped("diff", gm.write("in.yaml", text), "in.yaml").returncode == 0


def test_layers_that_nest_without_end(gm):
    for n in range(limits.NESTING + 1):
        gm.write(f"{n}.yaml", f"extends: {n + 1}.yaml")
    assert "limit of 100" in refusal("render", "0.yaml")


@pytest.mark.parametrize("counts", [[10**15], [150_000, 150_000]])
def test_a_huge_count(gm, counts):
    pools = {f"p{n}": {"fake": True, "count": count} for n, count in enumerate(counts)}
    assert "200,000 objects" in refusal("render", gm.config(f"nodePools: {json.dumps(pools)}"))


def test_layers_count_towards_a_config_s_size(gm):
    padding = f"# {'x' * 5 * limits.MIB}\n"
    gm.write("base.yaml", padding)
    assert "8 MiB" in refusal("render", gm.config(f"extends: base.yaml\n{padding}"))


def test_oversize_manifests(gm):
    sparse("in.yaml", limits.MANIFEST_BYTES + 1)
    assert "256 MiB" in refusal("validate", "in.yaml")


@pytest.mark.parametrize(("command", "limit"), [("render", "8 MiB"), ("validate", "256 MiB")])
def test_endless_standard_input(command, limit):
    with Path("/dev/zero").open("rb") as endless:
        assert limit in refusal(command, "-", stdin=endless)


def sparse(name, size):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with Path(name).open("ab") as file:
        file.truncate(size)


SECRET = """
    addons:
      a:
        objects:
          - {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: default}, stringData: {a: VALUE}}
"""
OWN_ADDON = "addonPaths: [mine]\naddons: {mine: }"
FILES = {  # the file, the config's text, the command, and the limit in MiB
    "a secret": ("big", SECRET.replace("VALUE", "{$file: big}"), "render config.yaml", 8),
    "a file of an addon": ("mine/main.j2", OWN_ADDON, "render config.yaml", 8),
    "a policy": ("big", "addons: {descheduler: {policyFile: big}}", "render config.yaml", 8),
    "an addon's manifests": ("big.yaml", "addons: {a: {manifests: [big.yaml]}}", "render config.yaml", 256),
    "a kustomization": ("k/kustomization.yaml", "addons: {a: {kustomization: k}}", "render config.yaml", 256),
    "a folder of CRDs": ("crds/big.yaml", "", "validate config.yaml --crds crds", 256),
    "a folder of manifests": ("repo/big.yaml", "", "validate repo", 256),
    "workloads to place": ("big.yaml", "", "placement config.yaml big.yaml", 256),
    "a side of a diff": ("big.yaml", "", "diff big.yaml config.yaml", 256),
    "Nodes to import": ("big.yaml", "", "import big.yaml", 256),
    "other files to import": ("big.yaml", "", "import big.yaml", 8),
    "an index, to render": ("tree/.genmanifests", "", "render config.yaml --out tree", 8),
    "an index, to compare": ("tree/.genmanifests", "", "diff tree config.yaml", 8),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_that_is_one_byte_too_long(gm, case):
    file, config, command, limit = FILES[case]
    gm.write("mine/addon.yaml", ADDON)
    gm.config(config)
    sparse(file, limit * limits.MIB + 1)
    assert f"is {limit} MiB" in refusal(*command.split())


def test_the_longest_variable_that_linux_passes_on_is_a_secret(gm):
    token = "x" * (128 * 1024 - len("TOKEN=") - 1)
    assert token in capped("render", gm.config(SECRET.replace("VALUE", "{$env: TOKEN}")), TOKEN=token).stdout


def test_a_secret_at_the_limit_is_read(gm):
    gm.write("big", "".join(f"{n:063x}\n" for n in range(limits.CONFIG_BYTES // 64)))
    done = capped("render", gm.config(SECRET.replace("VALUE", "{$file: big}")))
    assert (done.returncode, done.stdout) == (2, "")
    assert "error[out-of-range]" in done.stderr  # a Secret holds 1 MiB


def test_a_gitignore_past_the_limit_hides_nothing(gm):
    gm.write("repo/a.yaml", CONFIG_MAP + "data: 1")
    gm.write("repo/.gitignore", "a.yaml\n#")
    sparse("repo/.gitignore", limits.CONFIG_BYTES + 1)
    assert "repo/a.yaml:4:7: error[wrong-type]" in capped("validate", "repo").stderr


def test_a_kubectl_that_prints_without_end(gm):
    gm.write("bin/kubectl", "#!/bin/sh\nexec /bin/cat /dev/zero\n").chmod(0o755)
    arguments = ("apply", gm.config("addons: {kube-proxy: }"), "--dry-run", "--kubeconfig", gm.write("k", ""))
    assert "kubectl is 256 MiB" in refusal(*arguments, PATH=str(Path("bin").absolute()))


@pytest.mark.parametrize(
    ("corefile", "limit"),
    [
        (". {\n" + "a {\n" * DEEP, "50 levels"),
        ("(a) {\nimport a\nimport a\n}\n. {\nimport a\n}", "100,000 words"),
    ],
    ids=["blocks", "imports"],
)
def test_a_corefile_that_nests_or_expands_without_end(gm, corefile, limit):
    done = capped("render", gm.config(f"addons: {{coredns: {{corefile: {json.dumps(corefile)}}}}}"))
    assert done.stderr.startswith("config.yaml:5:")
    assert limit in done.stderr


def test_a_built_in_addon_that_passes_a_limit_is_refused_at_its_line(gm, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 1000)
    hosts = {f"h{n}.example.com": "192.0.2.1" for n in range(1000)}
    found = gm.finding(f"addons:\n  coredns:\n    hosts: {json.dumps(hosts)}")
    assert (found["rule"], found["file"], found["typed"]) == ("limit-exceeded", "config.yaml", "coredns:")


def test_a_config_at_the_limit_renders(gm):
    line = f"# {'x' * 61}\n"
    config = gm.config("addons: {kube-proxy: }\n" + line * (limits.CONFIG_BYTES // len(line) - 3))
    assert "kind: DaemonSet" in capped("render", config).stdout


def test_an_object_that_does_not_fit_in_memory(gm):
    gm.write("in.yaml", f"{CONFIG_MAP}data: [{'{a: b},' * 300_000}]\n")
    assert "not enough memory" in refusal("validate", "in.yaml", memory=128 * limits.MIB)


def test_a_patch_that_copies_its_copies(gm):
    copies = [{"op": "copy", "from": "/spec", "path": f"/spec/a{n}"} for n in range(40)]
    patches = json.dumps([{"target": {"kind": "DaemonSet"}, "json": copies}])
    assert NODES in refusal("render", gm.config(f"addons: {{kube-proxy: }}\npatches: {patches}"))


def test_defaults_within_a_crd_s_defaults(gm):
    schema = {"type": "string", "default": "x"}
    for _ in range(12):
        item = {"type": "object", "properties": {"spec": schema}}
        schema = {"type": "array", "default": [{}] * 10, "items": item}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": item}}
    names = {"kind": "Thing", "plural": "things"}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.a.io"},
        "spec": {"group": "a.io", "scope": "Cluster", "names": names, "versions": [version]},
    }
    thing = "apiVersion: a.io/v1\nkind: Thing\nmetadata: {name: a}"
    assert NODES in refusal("validate", gm.write("in.yaml", f"{json.dumps(crd)}\n---\n{thing}"))


def growing(first, step):
    loop = "{% set ns = namespace(x=FIRST) %}{% for _ in range(60) %}{% set ns.x = STEP %}{% endfor %}"
    return loop.replace("FIRST", first).replace("STEP", step) + "a: {{ ns.x }}"


TEMPLATES = {
    "a long loop": ("{% for _ in range(10**12) %}{% endfor %}", STEPS),
    "loops in loops": (
        "{% set r = [0] * 9999 %}{% for _ in r %}{% for _ in r %}{% endfor %}{% endfor %}",
        STEPS,
    ),
    "a macro that calls itself": ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recurses"),
    "a template that includes itself": ("{% include 'main.j2' %}", "recurses"),
    "a template that loads itself": ("a: {{ load('main.j2') }}", "recurses"),
    "includes that double": (
        "{% with n = n | default(0) + 1 %}{% if n < 50 %}"
        + "{% include 'main.j2' %}" * 2
        + "{% endif %}{% endwith %}",
        STEPS,
    ),
    "a text that doubles": (growing("'x'", "ns.x ~ ns.x"), TEXT),
    "a list that doubles": (growing("[1]", "ns.x + ns.x"), TEXT),
    "a tuple that doubles": (growing("(1,)", "ns.x + ns.x"), TEXT),
    "a list that holds another twice": (growing("[1] * 999", "[ns.x, ns.x]"), NODES),
    "a number that squares": (growing("3", "ns.x * ns.x"), "4096 bits"),
    "repetition": ("a: {{ 'x' * 10**12 }}", TEXT),
    "a padding filter": ("a: {{ 'x' | center(10**10) }}", TEXT),
    "a padding method": ("a: {{ 'x'.ljust(10**10) }}", TEXT),
    "replacement": ("a: {{ ('x' * 10**5) | replace('x', 'y' * 10**5) }}", TEXT),
    "joining": ("a: {{ ('x' * 10**5).join(['y'] * 10**5) }}", TEXT),
    "endless text": ("{% for _ in range(10**6) %}" + "x" * 9999 + "{% endfor %}", TEXT),
    "one value printed often": (
        "{% set x = 'x' * 10**7 %}a: {% for _ in range(999) %}{{ x }}{% endfor %}",
        "256 MiB",
    ),
}


@pytest.mark.parametrize("case", TEMPLATES)
def test_a_runaway_template(gm, case):
    template, limit = TEMPLATES[case]
    gm.write("mine/addon.yaml", ADDON)
    gm.write("mine/main.j2", template)
    assert limit in refusal("render", gm.config("addonPaths: [mine]\naddons: {mine: }"))
