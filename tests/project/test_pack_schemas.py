"""The packer's logic on made-up inputs, and the integrity of the files that it wrote."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest

from tools.pack_schemas import inputs
from tools.pack_schemas.components import pack_components
from tools.pack_schemas.definitions import pack_definitions
from tools.pack_schemas.dialect import convert
from tools.pack_schemas.enums import allowed_values
from tools.pack_schemas.flags import pack_flags, parse_help
from tools.pack_schemas.gates import pack_gates
from tools.pack_schemas.inputs import Corrections, Observation, PackError, Programs
from tools.pack_schemas.kinds import pack_kinds
from tools.pack_schemas.layout import dumps
from tools.pack_schemas.pack import pack_programs
from tools.pack_schemas.ranges import Schema, Span, at_minor
from tools.pack_schemas.upstream import Definitions, definitions_by_minor

SCHEMAS = Path(__file__).parents[2] / "schemas"
CORRECTIONS: Corrections = inputs.read("corrections.json")
STRING = {"type": "string"}


def packed(name: str) -> Any:
    return json.loads((SCHEMAS / name).read_text(encoding="utf-8"))


def server(
    namespaced: dict[str, bool] | None = None, enums: dict[str, list[str]] | None = None
) -> Observation:
    return {"namespaced": namespaced or {}, "enums": enums or {}}


def widget(version: str) -> Definitions:
    return {
        f"toys.{version}.Widget": {
            "properties": {"metadata": {"$ref": "#/$defs/io.k8s.meta.v1.ObjectMeta"}},
            "x-kubernetes-group-version-kind": [{"group": "toys", "version": version, "kind": "Widget"}],
        }
    }


def mappings(node: object) -> Iterator[Schema]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from mappings(child)


def test_a_range_is_open_at_the_ends_and_splits_at_a_gap() -> None:
    span = Span(16, 19)
    assert span.fold(dict.fromkeys(range(16, 20), STRING)) == STRING
    assert span.fold({17: STRING, 18: STRING}) == STRING | {"x-since": "1.17", "x-until": "1.18"}
    assert span.fold({16: STRING, 19: STRING}) == {
        "x-variants": [STRING | {"x-until": "1.16"}, STRING | {"x-since": "1.19"}]
    }


def test_a_field_loses_prose_and_null_and_keeps_its_merge_key() -> None:
    field = {
        "description": "Prose.",
        "type": ["array", "null"],
        "items": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"},
        "x-kubernetes-patch-merge-key": "name",
        "x-kubernetes-patch-strategy": "merge|retainKeys",
    }
    assert convert(field, {}) == {
        "type": "array",
        "items": {"type": ["string", "number"], "format": "quantity"},
        "x-merge-key": "name",
        "x-patch": "merge,retainKeys",
    }


def test_required_is_dropped_for_status_booleans_and_fields_that_upstream_relaxed() -> None:
    def definitions(*required: str) -> Definitions:
        status = {"$ref": "#/$defs/io.k8s.api.toys.v1.Status"}
        fields = {"name": STRING, "relaxed": STRING, "on": {"type": "boolean"}, "status": status}
        return {
            "toys.v1.Widget": {"properties": fields, "required": ["name", "on", "status", *required]},
            "toys.v1.Status": {"properties": {"phase": STRING}, "required": ["phase"]},
            "toys.v1.Unused": {"properties": {"name": STRING}},
        }

    result = pack_definitions(
        ["toys.v1.Widget"], {16: definitions("relaxed"), 17: definitions()}, CORRECTIONS, {}
    )
    assert {name: definition["properties"] for name, definition in result.items()} == {
        "toys.v1.Status": {"phase": STRING},
        "toys.v1.Widget": {
            "name": STRING | {"x-required": True},
            "on": {"type": "boolean"},
            "relaxed": STRING,
            "status": {"$ref": "#/$defs/toys.v1.Status"},
        },
    }


def test_a_minor_without_a_server_gets_the_values_of_both_neighbours() -> None:
    observed = {25: server(enums={"f": ["A", "Old"]}), 29: server(enums={"f": ["A", "New"]})}
    corrections = CORRECTIONS.copy()
    corrections["enumGainedValues"] = {"f": {"Newer": 31}}
    assert [allowed_values("f", minor, corrections, observed) for minor in (16, 27, 30, 31)] == [
        {"enum": ["A", "Old"]},
        {"enum": ["A", "New", "Old"]},
        {"enum": ["A", "New"]},
        {"x-known": ["A", "New", "Newer"]},
    ]


def test_alphas_and_new_betas_are_opt_in() -> None:
    upstream = {23: widget("v1alpha1") | widget("v1beta1"), 24: widget("v1beta2") | widget("v1")}
    kinds = pack_kinds(upstream, CORRECTIONS, {})
    assert [kind for kind in kinds if kinds[kind].get("optIn")] == [
        "toys/v1alpha1 Widget",
        "toys/v1beta2 Widget",
    ]


@pytest.mark.parametrize("discovery", [{}, {"toys/v1 Widget": False}])
def test_a_server_that_disagrees_about_a_kind_stops_the_packing(discovery: dict[str, bool]) -> None:
    with pytest.raises(PackError, match="toys/v1 Widget"):
        pack_kinds({30: widget("v1")}, CORRECTIONS, {30: server(discovery)})


def test_an_archive_with_another_hash_is_refused(tmp_path: Path) -> None:
    source: inputs.Source = inputs.read("sources.json")[0]
    (tmp_path / source["file"]).write_bytes(b"something else")
    with pytest.raises(PackError, match="sha256"):
        definitions_by_minor([source], tmp_path)


def test_component_paths_become_nested_objects() -> None:
    fields = {"taints": [("list[object]", 17, 18)], "taints[].key": [("string", 16, 18)]}
    result = pack_components({"Toy": {"apiVersion": "toys/v1", "fields": fields}}, Span(16, 18))
    assert result["definitions"]["Toy"]["properties"]["taints"] == {
        "type": "array",
        "items": {"type": "object", "properties": {"key": STRING}},
        "x-since": "1.17",
    }


def test_kubelet_help_gives_each_flag_its_type() -> None:
    text = """\
      --fail-swap-on          Makes the Kubelet fail. See
                              --max-pods too.
      --log_dir string        A folder.
      --taints []v1.Taint     Taints.
  -v, --v Level               Verbosity.
      --version version[=true]   Print it.
"""
    assert parse_help(text) == {
        "fail-swap-on": "bool",
        "log-dir": "string",
        "taints": "[]v1.Taint",
        "v": "Level",
        "version": "version",
    }


def test_a_flag_is_known_up_to_the_kubelets_that_lack_it() -> None:
    seen = {17: {"old": "bool"}, 21: {"brief": "int"}, 25: {}}
    assert pack_flags(seen, Span(16, 25), {}, {})["flags"] == {
        "brief": {"type": "int", "x-since": "1.18", "x-until": "1.24"},
        "old": {"type": "bool", "x-until": "1.20"},
    }


def test_release_notes_narrow_a_flags_range_but_cannot_contradict_a_build() -> None:
    seen = {17: {"old": "bool"}, 21: {}}
    read = {"old": {"last": 18}, "new": {"type": "int", "first": 23}}
    assert pack_flags(seen, Span(16, 25), {}, read) == {
        "newest": "1.21",
        "flags": {"new": {"type": "int", "x-since": "1.23"}, "old": {"type": "bool", "x-until": "1.18"}},
    }
    with pytest.raises(PackError, match="--old"):
        pack_flags(seen, Span(16, 25), {}, {"old": {"last": 16}})


@pytest.mark.parametrize(("listed_in", "newest"), [(18, "1.21"), (24, "1.24")])
def test_the_flags_are_whole_up_to_the_newest_build_or_reference_page(listed_in: int, newest: str) -> None:
    assert pack_flags({21: {}}, Span(16, 25), {}, {}, listed_in)["newest"] == newest


def test_a_build_overrules_the_table_of_gates() -> None:
    table = {"gates": {"A": [("ga", 16, 18)], "B": [("beta", 16, 17)], "C": [("beta", 17, 17)]}, "off": {}}
    gates = {"A": "locked on", "D": "beta off"}
    build: Programs = {"kubeletFlags": {}, "kubeProxyFlags": {}, "gates": gates, "notInKubeProxy": ["D"]}
    result = pack_gates(table, {17: build}, in_patches=["C"])
    assert result["gates"] == {
        "A": [("ga", 16, 16), ("ga-locked", 17, 17), ("ga", 18, 18)],
        "B": [("beta", 16, 16)],
        "C": [("beta", 17, 17)],
        "D": [("beta", 17, 17)],
    }
    assert (result["off"], result["notInKubeProxy"]) == ({"D": [(17, 17)]}, {"D": [17]})


def test_flags_and_gates_are_packed_from_the_data_as_it_is() -> None:
    span = Span(*(int(packed("kubernetes.json")[end][2:]) for end in ("oldest", "newest")))
    for name, text in pack_programs(span).items():
        assert (SCHEMAS / name).read_text(encoding="utf-8") == text


@pytest.mark.parametrize("name", ["kubernetes.json", "components.json"])
def test_every_reference_resolves(name: str) -> None:
    document = packed(name)
    wanted = {kind["definition"] for kind in document["kinds"].values()}
    # JSONSchemaProps has a field that is itself named $ref.
    references = (node["$ref"] for node in mappings(document) if isinstance(node.get("$ref"), str))
    wanted |= {reference.removeprefix("#/$defs/") for reference in references}
    assert wanted == set(document["definitions"])


@pytest.mark.parametrize(
    "name", ["kubernetes.json", "components.json", "kubelet-flags.json", "kube-proxy-flags.json"]
)
def test_ranges_are_in_order_and_variants_do_not_overlap(name: str) -> None:
    def minors(node: Schema) -> tuple[int, int]:
        return int(node.get("x-since", "1.0")[2:]), int(node.get("x-until", "1.999")[2:])

    for node in mappings(packed(name)):
        first, last = minors(node)
        assert first <= last
        assert all(minors(a)[1] < minors(b)[0] for a, b in pairwise(node.get("x-variants", [])))


@pytest.mark.parametrize(
    "name",
    [
        "kubernetes.json",
        "components.json",
        "feature-gates.json",
        "kubelet-flags.json",
        "kube-proxy-flags.json",
    ],
)
def test_files_keep_the_packers_layout(name: str) -> None:
    assert dumps(packed(name)) == (SCHEMAS / name).read_text(encoding="utf-8")


def test_packed_kinds_are_those_that_the_recorded_servers_serve() -> None:
    kinds = packed("kubernetes.json")["kinds"]
    for minor, observation in inputs.observations().items():
        served = {k: v["namespaced"] for k, v in kinds.items() if at_minor(v, minor) and not v.get("optIn")}
        assert served == observation["namespaced"]
