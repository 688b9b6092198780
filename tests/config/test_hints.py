"""Slips that are hard to see: a key at the wrong depth, and a character that looks like a space."""

import pytest

PROFILE = "addons: {descheduler: {policy: {profiles: [{name: a, pluginConfig: [%s]}]}}}"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (PROFILE % "{name: DefaultEvictor, nodeFit: true}", "it belongs under args"),
        (PROFILE % "{name: DefaultEvictor, args: {plugins: {}}}", "further out, beside pluginConfig"),
        (PROFILE % "{name: RemoveDuplicates, args: {nodeFit: true}}", "args of the profile's DefaultEvictor"),
        ("coredns: {}", "it belongs under addons"),
        ("taints: []", "it belongs under nodePools.<name>"),
        ("target: {kind: Service}", "it belongs under an item of patches"),
        ("addons: {coredns: {}, replicas: 2}", "it belongs under coredns"),
        ("addons: {patches: []}", "it belongs further out, in the top level"),
        ("addons: {coredns: {kube-proxy: {}}}", "it belongs further out, in addons"),
        ("addons: {coredns: {nodePools: {}}}", "it belongs further out, in the top level"),
        ("addons: {kube-proxy: {config: {iptables: {strictARP: true}}}}", "under ipvs, not under iptables"),
        ("nodePools: {a: {kubelet: {maxPods: 50}}}", "it belongs under config"),
        ("nodePools: {a: {kubelet: {taints: []}}}", "it belongs further out, in nodePools.a"),
        ("nodePools: {count: 3}", "it belongs under nodePools.<name>"),
        ("nodePools: {labels: {a: b}}", "it belongs under nodePools.<name>"),
    ],
)
def test_a_key_one_level_off_is_told_where_it_belongs(gm, text, hint):
    assert any(hint in (each.get("hint") or "") for each in gm.findings(text))


def test_a_key_of_an_object_is_told_of_the_list_that_the_user_has_written(gm):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}], env: []}"
    (found,) = gm.diagnostics("validate", gm.write("pod.yaml", pod))
    assert found["hint"] == "it belongs under an item of containers"


@pytest.mark.parametrize(
    ("character", "name"),
    [
        ("\u00a0", "U+00A0 (no-break space)"),
        ("\u202f", "U+202F (narrow no-break space)"),
        ("\u200b", "U+200B (zero width space)"),
        ("\ufeff", "U+FEFF (zero width no-break space)"),
    ],
)
@pytest.mark.parametrize(
    "text",
    [
        "owner:~me",
        "addons:\n  coredns:~",
        "addons:\n  coredns~: {}",
        "addons:\n  coredns:\n    replicas:~2",
        "addons:\n  coredns:\n    replicas: ~2",
        "addons:\n  coredns:\n  ~~replicas: 2",
        "addons: {coredns: {replicas:~2}}",
        "nodePools:\n  a:\n    count:~2\n    role: worker",
        "nodePools:\n  a:\n    role: worker~",
        "patches:\n- target:~{}",
        "vars: {a:~b}",
        "vars:\n  image:\n    tag:~v1",
    ],
)
def test_an_invisible_character_is_named(gm, text, character, name):
    found = gm.finding(text.replace("~", character))
    assert name in f"{found['message']} {found['hint']}"


def test_an_invisible_character_in_a_text_or_in_quotes_is_kept(gm):
    objects = gm.objects(
        """
        vars: {"a\u00a0": b}
        addons:
          a:
            objects:
              - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {note: Prix:\u00a05}}
        """
    )
    assert objects["ConfigMap/a"]["data"] == {"note": "Prix:\u00a05"}
