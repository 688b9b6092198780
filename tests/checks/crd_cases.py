"""CRDs, each with the rule and the end of the path of its one error, or with "" if it is valid."""

STRING = {"type": "string"}
INTEGER = {"type": "integer"}
OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
EMBEDDED = {"type": "object", "x-kubernetes-embedded-resource": True}
INT_OR_STRING = {"x-kubernetes-int-or-string": True}
URL = {"clientConfig": {"url": "https://example.com"}, "conversionReviewVersions": ["v1"]}


def record(**properties):
    return {"type": "object", "properties": properties}


def array(items, kind="atomic", *keys):
    return {
        "type": "array",
        "maxItems": 4,
        "items": items,
        "x-kubernetes-list-type": kind,
        "x-kubernetes-list-map-keys": list(keys),
    }


def crd(root=OPEN, version=None, approval=None, **spec):
    spec = {"group": "example.com", "scope": "Cluster", "names": {"kind": "A", "plural": "as"}} | spec
    only = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": root}}
    annotations = {"api-approved.kubernetes.io": approval} if approval else {}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"as.{spec['group']}", "annotations": annotations},
        "spec": spec | {"versions": [only | (version or {})]},
    }


def field(schema):
    return crd(record(spec=schema))


def ruled(schema, text, **more):
    return schema | {"x-kubernetes-validations": [{"rule": text, **more}]}


SPEC = record(
    size=INTEGER,
    share={"type": "number"},
    name=STRING | {"maxLength": 9},
    namespace=STRING | {"maxLength": 9},
    at=STRING | {"format": "date-time"},
    port=INT_OR_STRING,
    ports=array(record(number=INTEGER)),
    labels={"type": "object", "maxProperties": 4, "additionalProperties": STRING},
    **{"max-age": INTEGER},
)
GOOD_RULES = [
    "self.size > 0 && self.share < 1 && self.size < 1.5",
    "!has(self.name) || self.name.startsWith('self.x') // self.y",
    "self.ports.all(p, self.ports.exists_one(q, q.number == p.number))",
    "self.ports.map(p, p.number).all(p, p > 0)",
    "self.ports.all(self, self.number > 0) && self.size > 0",
    "self.labels.all(k, k != '') && self.labels.app == 'a' && 'a' in self.labels",
    "self.max__dash__age > 0 && self.__namespace__ != ''",
    "self.at > timestamp('2020-01-01T00:00:00Z')",
    "type(self.port) == string ? self.port == 'a' : self.port == 1",
    "self.ports[0].number == 0x1F && self.ports.size() < 1e3",
    "self.name.lowerAscii() == 'a' || isURL(self.name)",
    "self.size >= oldSelf.size",
]
BAD_RULES = [
    "self.size >",
    "self.sise > 0",
    "slef.size > 0",
    "has(self.missing)",
    "self.size.value > 0",
    "self.ports.all(p, p.numbr > 0)",
    "self.ports.all(p, p.number > 0) && p.number > 0",
    "self.ports[0].name == 'a'",
    "self.size == 'a'",
    "self.name > 1",
    "self.size",
    "self.size + 1",
    " ",
]
CASES = [
    *((field(ruled(SPEC, text)), "") for text in GOOD_RULES),
    *((field(ruled(SPEC, text)), "invalid-value rule") for text in BAD_RULES),
    (crd(ruled(OPEN, "self.metadata.name != self.kind")), ""),
    (crd(ruled(OPEN, "has(self.metadata.labels)")), "invalid-value rule"),
    (field(ruled(SPEC, "self.?size.orValue(0) > 0 && self.namespace != ''")), ""),
    (field(ruled(SPEC, "oldSelf.hasValue()", optionalOldSelf=True)), ""),
    (field(ruled(SPEC, "true", optionalOldSelf=True)), "conflicting-fields optionalOldSelf"),
    (field(ruled(SPEC, "true ||\nfalse")), "required-field message"),
    (field(ruled(SPEC, "true", message="a\nb")), "invalid-value message"),
    (field(ruled(SPEC, "true", messageExpression="self.size")), "invalid-value messageExpression"),
    (field(ruled(SPEC, "true", reason="Wrong")), "invalid-value reason"),
    (field(ruled(SPEC, "true", fieldPath=".labels['a.b']")), ""),
    (field(ruled(SPEC, "true", fieldPath=".ports[0]")), "invalid-value fieldPath"),
    (field(array(ruled(INTEGER, "self == oldSelf"))), "conflicting-fields rule"),
    (
        field(ruled({"x-kubernetes-preserve-unknown-fields": True}, "true")),
        "conflicting-fields x-kubernetes-validations",
    ),
    (crd(group="a.k8s.io"), "required-field group"),
    (crd(group="a.k8s.io", approval="yes"), "invalid-value io]"),
    (crd(group="a.k8s.io", approval="unapproved, a trial"), ""),
    (field(ruled(array(INTEGER), "self.all(a, self.exists_one(b, a == b))")), ""),
    (field(ruled({"type": "array", "items": INTEGER}, "self.all(a, a > 0)")), ""),
    (
        field(ruled({"type": "array", "items": INTEGER}, "self.all(a, self.exists_one(b, a == b))")),
        "out-of-range rule",
    ),
    (field(array(ruled(STRING, "self.matches('^a')"))), ""),
    (field({"type": "array", "items": ruled(STRING, "self.matches('^a')")}), "out-of-range rule"),
    (field(ruled(INTEGER, "self > 0") | {"default": 0}), "cel-rule default"),
    (field(ruled(INTEGER, "self > 0") | {"default": 1}), ""),
    (field(STRING | {"format": "duration", "default": "soon"}), "invalid-value default"),
    (crd(group="a.x-k8s.io"), ""),
    (crd(names={"kind": "A", "plural": "as", "listKind": "A"}), "conflicting-fields listKind"),
    (crd(names={"kind": "A", "plural": "as", "singular": "A"}), "invalid-name singular"),
    (crd(preserveUnknownFields=True), "invalid-value preserveUnknownFields"),
    (crd(conversion={"strategy": "Webhook", "webhook": URL}), ""),
    (
        crd(conversion={"strategy": "None", "webhook": URL | {"conversionReviewVersions": []}}),
        "conflicting-fields clientConfig",
    ),
    (crd(version={"deprecationWarning": "old"}), "conflicting-fields deprecationWarning"),
    (
        crd(version={"additionalPrinterColumns": [{"name": "A", "type": "date", "jsonPath": "a"}]}),
        "invalid-value jsonPath",
    ),
    (crd(SPEC, {"selectableFields": [{"jsonPath": ".name"}]}), ""),
    (crd(SPEC, {"selectableFields": [{"jsonPath": ".ports"}]}), "invalid-value jsonPath"),
    (
        crd(OPEN | {"anyOf": [{"required": ["a"]}]}, {"subresources": {"status": {}}}),
        "conflicting-fields anyOf",
    ),
    (crd(STRING), "invalid-value type"),
    (crd(record(metadata=record(labels=OPEN))), "conflicting-fields labels"),
    (crd(record(metadata={"type": "object", "description": "a"})), "conflicting-fields description"),
    (crd(record(kind=STRING | {"default": "A"})), "conflicting-fields default"),
    (crd(OPEN | {"not": {"properties": {"a": {"minimum": 1}}}}), "required-field a"),
    (field(OPEN | {"not": {"properties": {"a": {"minimum": 1}}}}), ""),
    (field(INT_OR_STRING | {"anyOf": [INTEGER, STRING]}), ""),
    (field(INT_OR_STRING | {"allOf": [{"anyOf": [INTEGER, STRING]}]}), ""),
    (field(INT_OR_STRING | {"anyOf": [INTEGER]}), "conflicting-fields type"),
    (field(EMBEDDED), "required-field properties"),
    (field(SPEC | {"additionalProperties": True}), ""),
    (field(SPEC | {"additionalProperties": STRING}), "conflicting-fields additionalProperties"),
    (field(STRING | {"x-kubernetes-preserve-unknown-fields": False}), "invalid-value fields"),
    (field(OPEN | {"patternProperties": {"a": STRING}}), "conflicting-fields patternProperties"),
    (field(array([STRING])), "wrong-type items"),
    (field(array(STRING | {"const": "a"})), ""),
    (field(array(SPEC, "set")), "conflicting-fields x-kubernetes-map-type"),
    (field(array(SPEC, "map", "nmae")), "invalid-value keys[0]"),
    (field(array(SPEC | {"required": ["name"]}, "map", "name")), ""),
    (field(STRING | {"enum": ["a"], "default": "b"}), "invalid-value default"),
    (field(STRING | {"pattern": "^a$", "default": "b"}), "invalid-value default"),
    (field(SPEC | {"default": {"other": 1}}), "unknown-field other"),
    (field(record(a=STRING | {"default": ""}) | {"required": ["a"], "default": {}}), "required-field a"),
    (field(array(STRING, "set") | {"default": ["a", "a"]}), ""),
    (field({"type": "object", "additionalProperties": STRING | {"default": 1}}), ""),
    (field(STRING | {"pattern": r"(a)\1"}), "invalid-value pattern"),
]
