"""ConfigMaps and Secrets. No message here holds a value."""

import base64
import json
from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import byte_length
from gen.checks.vocabulary import Scope, required
from gen.diagnostics import Diagnostic, listed, quote
from gen.diagnostics.rules import DUPLICATE_ENTRY, INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import data_key_problem
from gen.values.field import Field

_MOST_BYTES = 1024 * 1024
# Of each group of keys, a Secret of the type needs one.
_NEEDED_KEYS: dict[str, list[tuple[str, ...]]] = {
    "kubernetes.io/basic-auth": [("username", "password")],
    "kubernetes.io/dockercfg": [(".dockercfg",)],
    "kubernetes.io/dockerconfigjson": [(".dockerconfigjson",)],
    "kubernetes.io/ssh-auth": [("ssh-privatekey",)],
    "kubernetes.io/tls": [("tls.crt",), ("tls.key",)],
}


def _keys(holder: Field, *sections: str) -> Iterator[Diagnostic]:
    for section in sections:
        for key in filter(data_key_problem, holder[section].mapping):
            message = f"{quote(key)} is not a valid key"
            yield holder[section][key].as_key.report(INVALID_NAME, message, data_key_problem(key) or "")


def _size(holder: Field, size: int) -> Iterator[Diagnostic]:
    if size > _MOST_BYTES:
        message = f"the values have {size:,} bytes, and {_MOST_BYTES:,} is the most"
        yield holder["data"].report(OUT_OF_RANGE, message, "split them among several objects")


def _config_map(config_map: Field, _scope: Scope) -> Iterator[Diagnostic]:
    data, binary = config_map["data"], config_map["binaryData"]
    yield from _keys(config_map, "data", "binaryData")
    for key in filter(binary.mapping.__contains__, data.mapping):
        note = binary[key].as_key.note("the other is here")
        yield data[key].as_key.report(DUPLICATE_ENTRY, f"{quote(key)} is also a key of binaryData", "", note)
    size = sum(byte_length(value.text) for _, value in data.items())
    yield from _size(config_map, size + sum(len(base64.b64decode(value.text)) for _, value in binary.items()))


def _secret(secret: Field, _scope: Scope) -> Iterator[Diagnostic]:
    yield from _keys(secret, "data", "stringData")
    values = {key: (value, base64.b64decode(value.text)) for key, value in secret["data"].items()}
    values |= {
        key: (value, value.text.encode(errors="replace")) for key, value in secret["stringData"].items()
    }
    yield from _size(secret, sum(len(content) for _, content in values.values()))
    kind = secret["type"].text
    if kind == "kubernetes.io/service-account-token":
        yield from required(secret["metadata"]["annotations"]["kubernetes.io/service-account.name"])
    for keys in _NEEDED_KEYS.get(kind, ()):
        if present := next(filter(values.__contains__, keys), None):
            yield from _content(present, *values[present])
        else:
            message = f"a Secret of the type {kind} needs the key {listed(keys, 'or')}"
            yield secret["data"][keys[0]].report(REQUIRED_FIELD, message)


def _content(key: str, value: Field, content: bytes) -> Iterator[Diagnostic]:
    if key == "ssh-privatekey" and not content:
        yield from required(value)
    elif key.startswith(".docker") and not _is_json_object(content):
        hint = "make it with kubectl create secret docker-registry --dry-run=client -o yaml"
        yield value.report(INVALID_VALUE, f"{key} does not hold a JSON object", hint)


def _is_json_object(content: bytes) -> bool:
    try:
        return isinstance(json.loads(content.decode(errors="replace")), dict | None)
    except (ValueError, RecursionError):
        return False


CHECKS = {("", "ConfigMap"): _config_map, ("", "Secret"): _secret}
