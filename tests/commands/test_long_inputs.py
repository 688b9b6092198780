"""A long input is packed, cut into chunks, and checked without holding its objects. Nothing may show that."""

import json
import textwrap
import tracemalloc

import pytest

from gen.commands import batches, scan, workers
from gen.commands.validate import validate
from gen.diagnostics import Source
from gen.files import limits, packed, text
from gen.files.yaml import Dialect, read_documents
from gen.output import diagnostics
from gen.sources import manifest_chunks

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
  namespace: shop
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
"""
CLUSTER = """\
apiVersion: example.com/v1
kind: Widget
metadata: {name: early}
spec: {size: large}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: htp}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: wep
      hostPID: true
      containers:
      - name: web
        image: web:1
        args: [__PILLAR__DNS__DOMAIN__, "\\x5f_PILLAR__LOCAL__DNS__"]
        ports: [{name: http, containerPort: 80}]
        env:
        - name: COLOUR
          valueFrom:
            configMapKeyRef: {name: settings, key: color}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data:
  colour: grün
  proxy.yaml: |
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    ipvs: {strictArp: true}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
---
apiVersion: v1
kind: Secret
metadata: {name: plain}
stringData: {password: hunter2, pin: 1234}
---
apiVersion: v1
kind: Secret
metadata: {name: encrypted}
data: {password: "ENC[AES256_GCM,data:abc,type:str]"}
sops: {version: 3.9.0}
---
apiVersion: v1
kind: Service
metadata: {name: Flux}
spec:
  ports: [{port: 80, nodePort: "${PORT}"}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties: {size: {type: integer}}
            x-kubernetes-validations: [{rule: self.size > 0}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: late}
spec: {size: 0}
---
apiVersion: example.com/v1
kind: Gadget
metadata: {name: unknown}
"""
RULES = {
    *("cel-rule", "duplicate-object", "invalid-name", "no-schema", "placeholder", "pod-security"),
    *("undefined-port", "undefined-reference", "unknown-field", "wrong-type"),
}
OBJECTS = list(read_documents(Source("", CLUSTER), Dialect.KUBECTL, origins=False))
ITEMS = "".join(f"- {textwrap.indent(each, '  ')[2:]}" for each in CLUSTER.split("---\n"))
YAML_LIST = f"apiVersion: v1\nitems:\n{ITEMS}kind: List\nmetadata:\n  resourceVersion: ''\n"
JSON_LIST = json.dumps({"apiVersion": "v1", "items": OBJECTS, "kind": "List"}, indent=4)
JSON_STREAM = "".join(f"{json.dumps(each, indent=2)}\n" for each in OBJECTS)
DASHBOARD = {"items": [{"kind": "AlertList", "id": number} for number in range(20)]}
WITH_ITEMS = {"apiVersion": "example.com/v1", "kind": "Board", "metadata": {"name": "a"}, "spec": DASHBOARD}
WITH_A_FILE = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: board}\ndata:\n  board.json: |\n"
WITH_A_FILE += textwrap.indent(json.dumps(DASHBOARD, indent=2), "    ")
WITHOUT_KINDS = [{"metadata": {"name": f"job-{number}"}} for number in range(20)]
TYPED_LIST = json.dumps({"kind": "JobList", "apiVersion": "batch/v2", "items": WITHOUT_KINDS}, indent=2)
FORMS = {
    "documents": CLUSTER.encode(),
    "CRLF and a mark": CLUSTER.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": CLUSTER.encode("utf-16"),
    "a List": YAML_LIST.encode(),
    "an indented List": YAML_LIST.replace(ITEMS, textwrap.indent(ITEMS, "  ")).encode(),
    "a List in JSON": JSON_LIST.encode(),
    "JSON objects": JSON_STREAM.encode(),
    "JSON objects with items": f"{json.dumps(WITH_ITEMS, indent=2)}\n{JSON_STREAM}".encode(),
    "a long file in a ConfigMap": f"{WITH_A_FILE}\n---\n{CLUSTER}".encode(),
    "a typed List": YAML_LIST.replace("kind: List", "kind: PodList").encode(),
}
ODD_FORMS = {
    "a syntax error before the CRD": CLUSTER.replace("  name: shop\n", "  name: [\n").encode(),
    "Latin-1": CLUSTER.encode("latin-1"),
    "other line breaks": f"# a\u2028# b\x85\n{CLUSTER}".encode(),
    "a syntax error in a List": YAML_LIST.replace("{name: late}", "{name: late").encode(),
    "a key among the items": YAML_LIST.replace("\n- apiVersion: apps", "\nx:\n- apiVersion: apps").encode(),
    "a typed List that ends with its version": json.dumps(
        {"kind": "JobList", "items": WITHOUT_KINDS, "apiVersion": "batch/v2"}, indent=2
    ).encode(),
    "items of what is no List": YAML_LIST.replace("kind: List", "kind: Pod").encode(),
    "objects after the items": json.dumps(
        {"apiVersion": "v1", "kind": "List", "items": OBJECTS[:7], "removed": OBJECTS[7:]}, indent=2
    ).encode(),
    "another tool's List": YAML_LIST.replace("v1\nitems", "backstage.io/v1\nitems").encode(),
    "an alias between items": YAML_LIST.replace("{name: early}", "&a {name: a}")
    .replace("{name: late}", "*a")
    .encode(),
    "a lost comma": JSON_LIST.replace("\n        },\n", "\n        }\n").encode(),
    "JSON objects and a separator": f"{JSON_STREAM}---\n{CLUSTER}".encode(),
    "JSON objects and YAML": f"{JSON_STREAM}{{a: b}}\n".encode(),
}


@pytest.fixture
def as_if_long(monkeypatch):
    """A call makes any input a long one, with blocks of that size."""

    def shrink(size=128):
        monkeypatch.setattr(packed, "_MOST_PLAIN", 0)
        for module in (manifest_chunks, packed, scan, text):
            monkeypatch.setattr(module, "BLOCK_BYTES", size)

    return shrink


@pytest.fixture
def reads_again(monkeypatch):
    """The names of the objects that are parsed a second time."""
    names, read = set(), batches.Batch.read

    def counting(batch, place):
        names.add((manifest := read(batch, place)).identity.name)
        return manifest

    monkeypatch.setattr(batches.Batch, "read", counting)
    return names


def outcomes(gm, *args, stdin=None):
    styles = ("text", "json", "sarif", "github")
    return [gm("validate", "--diagnostics", style, *args, stdin=stdin) for style in styles]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_findings_of_a_short_input(gm, as_if_long, monkeypatch, form):
    short = outcomes(gm, "-", stdin=FORMS[form])
    assert {each["rule"] for each in json.loads(short[1].err)} == RULES
    as_if_long()
    monkeypatch.delattr("gen.commands.contents.read_manifests")  # it would hold all objects
    assert outcomes(gm, "-", stdin=FORMS[form]) == short
    assert "hunter2" not in str(short)


def test_the_items_of_a_typed_list_take_its_kind_and_the_place_of_its_version(gm, as_if_long, monkeypatch):
    stdin = f"{CLUSTER}---\n{TYPED_LIST}\n"
    short = outcomes(gm, "-", stdin=stdin)
    places = {each["object"]: (each["line"], each["column"]) for each in json.loads(short[1].err)}
    assert places["Job job-0"] == (CLUSTER.count("\n") + 4, 17)
    as_if_long()
    monkeypatch.delattr("gen.commands.contents.read_manifests")
    assert outcomes(gm, "-", stdin=stdin) == short


def test_json_objects_are_cut_after_a_long_first_one(as_if_long, tmp_path):
    (path := tmp_path / "in.json").write_text(f"{json.dumps(WITH_ITEMS, indent=2)}\n{JSON_STREAM}")
    as_if_long()
    source = packed.Store().read(path, text.Budget.for_manifests())
    assert len(manifest_chunks.chunks_of(source)) > len(OBJECTS) // 2


def test_a_long_file_is_searched_once_for_a_pattern(as_if_long, monkeypatch, tmp_path):
    (path := tmp_path / "in.yaml").write_bytes(FORMS["documents"])
    as_if_long()
    source = packed.Store().read(path, text.Budget.for_manifests())
    assert (source.has("Gadget"), source.has("Gizmo")) == (True, False)
    monkeypatch.delattr(packed.Store, "text")
    assert (source.has("Gadget"), source.has("Gizmo")) == (True, False)


@pytest.mark.parametrize("stdin", [CLUSTER, DEPLOYMENT % "web"], ids=["findings", "none"])
def test_json_that_is_written_in_parts_is_one_array(gm, monkeypatch, stdin):
    monkeypatch.setattr(diagnostics, "_RECORDS_AT_ONCE", 2)
    written = gm("validate", "--diagnostics", "json", "-", stdin=stdin).err
    assert written == json.dumps(json.loads(written), indent=2) + "\n"


@pytest.mark.parametrize("form", ODD_FORMS)
def test_what_cannot_be_cut_gives_them_too(gm, as_if_long, tmp_path, form):
    (tmp_path / "in.yaml").write_bytes(ODD_FORMS[form])
    short = outcomes(gm, ".")
    as_if_long()
    assert outcomes(gm, ".") == short


@pytest.mark.parametrize("plain", [0, 300, 2000])
def test_files_that_are_held_and_files_that_are_not_see_each_other(gm, as_if_long, monkeypatch, plain):
    for number, document in enumerate(CLUSTER.split("---\n")):
        gm.write(f"in/{number:02}.yaml", document)
    short = outcomes(gm, "in")
    as_if_long(512)
    monkeypatch.setattr(packed, "_MOST_PLAIN", plain)
    assert outcomes(gm, "in") == short


@pytest.mark.parametrize("folder", ["tests/corpus/kinds", "tests/corpus/manifests", "out"])
def test_workers_give_the_same_on_the_corpus(gm, as_if_long, monkeypatch, project, folder):
    monkeypatch.setattr(packed, "_MOST_PLAIN", limits.MANIFEST_BYTES)
    held = gm("validate", "--diagnostics", "json", project / folder), gm("validate", project / folder)
    as_if_long(4096)
    monkeypatch.setattr(scan, "_BYTES_PER_SECOND", 1)
    monkeypatch.setattr(workers, "_usable_cores", lambda: 2)
    assert (
        gm("validate", "--diagnostics", "json", project / folder),
        gm("validate", project / folder),
    ) == held


def test_resources_wait_when_too_many_crds_are_held(gm, as_if_long, monkeypatch):
    short = outcomes(gm, "-", stdin=CLUSTER)
    as_if_long()
    monkeypatch.setattr(scan, "_MOST_CRD_BYTES", -1)
    assert outcomes(gm, "-", stdin=CLUSTER) == short


@pytest.mark.parametrize(
    "data", ["a: " + "<" * 50_000, f"a: &a {'x' * 9000}, " + ", ".join(f"b{n}: *a" for n in range(30))]
)
def test_an_object_that_outgrows_its_text_is_too_large(gm, as_if_long, data):
    as_if_long()
    stdin = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{{data}}}\n"
    assert [each["rule"] for each in gm.diagnostics("validate", "-", stdin=stdin)] == ["too-large-to-apply"]


def test_references_are_judged_without_parsing_twice(gm, as_if_long, reads_again):
    _, service, web, _, *accounts = CLUSTER.split("---\n")[:6]
    as_if_long()
    web = "".join(line for line in web.splitlines(keepends=True) if "args" not in line)
    found = gm.diagnostics("validate", "-", stdin="---\n".join([service, web, *accounts]))
    assert {each["rule"] for each in found} == {"undefined-port", "undefined-reference", "duplicate-object"}
    assert reads_again == set()


def test_the_limit_on_aliases_is_one_for_the_whole_file(gm, as_if_long, monkeypatch):
    monkeypatch.setattr(limits, "ALIAS_NODES", 20)
    shared = DEPLOYMENT.replace("Labels: {", "Labels: &l {").replace("labels: {app: web}", "labels: *l")
    stdin = "---\n".join(shared % f"web-{n}" for n in range(10))
    short = gm("validate", "-", stdin=stdin)
    assert "aliases expand past the limit" in short.err
    as_if_long()
    assert gm("validate", "-", stdin=stdin) == short


def test_the_limit_on_objects_is_told_at_the_first_one_past_it(gm, as_if_long, monkeypatch):
    monkeypatch.setattr(limits, "CHECKED_OBJECTS", 3)
    stdin = "---\n".join(DEPLOYMENT % f"web-{n}" for n in range(10))
    short = gm("validate", "-", stdin=stdin)
    assert short.err.startswith("<stdin>:49:1: error[limit-exceeded]: the limit for one cluster is 3 objects")
    as_if_long()
    assert gm("validate", "-", stdin=stdin) == short


def test_an_object_takes_a_few_hundred_bytes(gm, as_if_long, monkeypatch):
    """Parsed, one of these takes 12,000."""
    as_if_long(2048)
    monkeypatch.setattr("gen.files.yaml.events._HEADROOM", 0)

    def peak(count):
        path = gm.write("in.yaml", "---\n".join(DEPLOYMENT % f"web-{n}" for n in range(count)))
        tracemalloc.start()
        try:
            assert validate([path]).tally.valid == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # for the imports
    assert (peak(800) - peak(200)) / 600 < 1500
