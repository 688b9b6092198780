"""Any string in the config reaches kubectl unchanged. Only kubectl can judge that: YAML readers differ."""

import json
import subprocess
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, example, given, seed, settings
from hypothesis import strategies as st

from tests.real.product import genmanifests

# Each option that takes a Go template, and the variable from which fake-kubelet reads it.
TEMPLATES = {
    "nodeTemplate": "NODE_TEMPLATE",
    "nodeInitializationTemplate": "NODE_INITIALIZATION_TEMPLATE",
    "nodeHeartbeatTemplate": "NODE_HEARTBEAT_TEMPLATE",
    "podStatusTemplate": "POD_STATUS_TEMPLATE",
}

# Pieces that mean something to YAML, Jinja, Go templates or a pod's variable expansion.
WORDS = """
    yes no on off y n Y ON True null Null ~ 0644 0o17 0X1F 0b1 1_000 1.30 .5e3 1e1_0 1234e56 1:30
    .inf .NaN 2024-01-01 256Gi = << --- ... --flag=x !!str &a *a {{ }} {% %} {# $(HOME) $$
"""
AWKWARD = [
    *WORDS.split(),
    *"-?:,[]{}#|>'\"%@`\\+._0ea \t\n\r\x00\x1b\x7f\x85\xa0\u2028\u2029\ue000\ufeff\ufffe\uffff\U0001f600",
    *["", ": ", " #", "- ", "  ", "\n\n", "\n ", " \n", "\r\n", "\n---\n", "\n...\n", "key: value\n"],
]

STRINGS = st.one_of(
    st.text(),
    st.text(st.characters(codec="ascii")),
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=5).map("".join),
)


def quoted(text: str) -> str:
    """A YAML scalar that no reader can take for anything else."""
    return '"' + "".join(f"\\U{ord(character):08x}" for character in text) + '"'


def config_with(annotations: dict[str, str], templates: list[str]) -> str:
    return "\n".join(
        [
            "apiVersion: genmanifests/v1",
            "cluster: {name: strings, kubernetesVersion: v1.34.3}",
            "nodePools:",
            "  sim:",
            "    fake: true",
            "    count: 1",
            "    annotations:",
            *(f"      {key}: {quoted(text)}" for key, text in annotations.items()),
            "addons:",
            "  fake-nodes:",
            *(f"    {name}: {quoted(text)}" for name, text in zip(TEMPLATES, templates, strict=True)),
        ]
    )


def read_by(kubectl: Path, manifests: str) -> dict[str, Any]:
    """The objects by kind, as kubectl reads them with no cluster."""
    command = [str(kubectl), "--kubeconfig=/dev/null", "label", "--local", "-f", "-", "read=yes"]
    result = subprocess.run(
        [*command, "-o", "jsonpath={@}{'\\n'}"], input=manifests.encode(), capture_output=True
    )
    assert result.returncode == 0, result.stderr
    return {item["kind"]: item for item in map(json.loads, result.stdout.splitlines())}


# Each example costs two processes, so it carries a batch, and the assert names the culprits unshrunk.
@seed(1)
@settings(
    max_examples=10,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    strings=st.lists(STRINGS, min_size=150, max_size=150),
    templates=st.lists(STRINGS.filter(str.strip), min_size=4, max_size=4),
)
@example(strings=AWKWARD, templates=["a: {{ Now }}\n", " {{ $x }}\n\n", "$(HOME) $$", "a\n---\nb"])
def test_kubectl_reads_back_the_strings_of_the_config(
    kubectl: Path, strings: list[str], templates: list[str]
) -> None:
    annotations = {f"example.com/s{index}": text for index, text in enumerate(strings)}

    objects = read_by(kubectl, genmanifests("render", "-", config=config_with(annotations, templates)))

    read = objects["Node"]["metadata"]["annotations"]
    assert [(text, read.get(key)) for key, text in annotations.items() if read.get(key) != text] == []
    assert [objects["ConfigMap"]["data"][variable] for variable in TEMPLATES.values()] == templates
