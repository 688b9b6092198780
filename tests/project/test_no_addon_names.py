"""The core knows addons only by what they declare."""

import ast
from pathlib import Path

import pytest

from gen.addons.declarations import built_in_declarations
from gen.files.precompiled import shipped_yaml
from gen.schema.catalog import own_schema

GEN = Path(__file__).parents[2] / "gen"
ADDONS = built_in_declarations().addons
# The rules of one program or kind of document.
RULES = ("checks/documents/", "checks/programs/")
# Where the word is the name of something else.
HOMONYMS = {
    ("checks/cluster/host_ports.py", "kube-proxy"): "the program",
    ("checks/cluster/network/discovery.py", "flannel"): "the program",
    ("checks/config/kubelet_flags.py", "extended-resources"): "a patched kubelet's flag",
    ("checks/config/kubelet_flags.py", "kubelet"): "a pool's key",
    ("checks/config/node_settings.py", "kubelet"): "a pool's key",
    ("checks/config/pools.py", "kubelet"): "a pool's key",
    ("commands/control_plane_images.py", "coredns"): "the image",
    ("commands/apply/takeover.py", "kubeadm"): "a field manager",
    ("config/model.py", "kubelet"): "a pool's key",
    ("diff/live.py", "kubelet"): "a field manager",
    ("diff/node_traits.py", "extended-resources"): "a patched kubelet's flag",
    ("importing/own_pools.py", "extended-resources"): "a patched kubelet's flag",
    ("importing/own_pools.py", "kubelet"): "a pool's key",
    ("importing/pools.py", "kubelet"): "a pool's key",
    ("importing/reading.py", "coredns"): "kubeadm's ConfigMap",
    ("importing/reading.py", "kube-proxy"): "kubeadm's ConfigMap",
    ("kube/proxy.py", "kube-proxy"): "upstream's label",
    ("kubectl/identity.py", "kube-proxy"): "kubeadm's ConfigMap",
}


def mentions(source):
    """What a module's strings name of the built-in addons, outside docstrings and the examples of --help."""
    nodes = list(ast.walk(ast.parse(source)))
    prose = [node.value for node in nodes if isinstance(node, ast.Expr)]
    prose += [node for node in nodes if isinstance(node, ast.Constant) and "Examples:" in str(node.value)]
    found = set()
    for node in nodes:
        if isinstance(node, ast.Subscript) and ast.unparse(node.value).endswith("['addons']"):
            found |= {f"addons.{node.slice.value}"} if isinstance(node.slice, ast.Constant) else set()
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose:
            for addon in ADDONS:
                found |= {node.value} & {addon.name, f"{addon.name}-"}
                found |= {word for word in own_words(addon) if word in node.value}
    return found


def own_words(addon):
    files = [Path(output.node_file).name for output in addon.outputs if output.node_file]
    declared = [addon.tolerates_all_with, *(addon.advertises_resources or {}).values()]
    return [f"addons.{addon.name}", *files, *filter(None, declared)]


def test_the_core_names_no_built_in_addon():
    modules = {path.relative_to(GEN).as_posix(): path for path in GEN.rglob("*.py")}
    found = {
        (name, word)
        for name, path in modules.items()
        if not name.startswith(RULES)
        for word in mentions(path.read_bytes())
    }
    assert found == set(HOMONYMS)


@pytest.mark.parametrize(
    "source",
    [
        'if addon.name == "lbex": pass',
        'config.field["addons"]["kubelet"]',
        'mark("addons.descheduler.policy")',
        'name.removeprefix("fake-nodes-")',
        'path = f"{folder}20-genmanifests.conf"',
        'hint = "set tolerateAll: true"',
    ],
)
def test_a_name_is_noticed(source):
    assert mentions(source) - {"kubelet"}


def test_each_setting_that_import_finds_goes_to_one_option_that_exists():
    settings = own_schema("addon")["properties"]["imports"]["additionalProperties"]["enum"]
    assert sorted(each for addon in ADDONS for each in addon.imports.values()) == sorted(settings)
    for addon in ADDONS:
        assert set(addon.imports) <= set(shipped_yaml(addon.folder / "addon.yaml")["options"]["properties"])
