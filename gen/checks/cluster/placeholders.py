"""Placeholders that upstream leaves for an install script, or for the reader, to replace."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gen.checks.cluster.hints import json_patch
from gen.checks.documents.discovery import config_map_readers
from gen.config.model import recall
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import error
from gen.kube.manifest import Manifest
from gen.kube.workloads import containers
from gen.values.field import Field

if TYPE_CHECKING:
    from gen.config.memo import Memo

PLACEHOLDER = error(
    "placeholder",
    "A manifest still holds a placeholder that should be replaced before it is applied. The placeholders "
    "in Kubernetes' own addon manifests are errors, and other text that looks like one is a warning.",
)

# A CRD's descriptions name placeholders, and a render can have many thousands of Nodes.
_UNSEARCHED = ("CustomResourceDefinition", "Node")
_SURE = ("__PILLAR__", "__DNS__")
_TOKEN = r"(?<![\w<])(?:__[A-Z][A-Z0-9]*_[A-Z0-9_]{1,80}__|<[A-Z][A-Z0-9]*[_-][A-Z0-9_-]{1,80}>)(?!\w)"
# What Calico's installer replaces in the plugin's configuration. Other plugins' installers took some over.
_CNI_FILLS = (
    r"__(CALICO_API_GROUP|CNI_MTU|DATASTORE_TYPE|ETCD_\w+|KUBECONFIG_FILEPATH|KUBERNETES_(NODE_NAME|SERVICE_\w+)"
    r"|LOG_(LEVEL|FILE_\w+)|REQUIRE_MTU_FILE|SERVICEACCOUNT_TOKEN)__"
)
# What node-local-dns replaces in its Corefile, though not in its arguments or its probe.
_CACHE_FILLS = r"__PILLAR__(CLUSTER__DNS|UPSTREAM__SERVERS|LOCAL__DNS|DNS__SERVER)__"
_MEANINGS = {
    "DNS__DOMAIN__": "the value of cluster.networking.dnsDomain",
    "DNS__SERVER__": "the address of the Service kube-dns",
    "LOCAL__DNS__": "a link-local address such as 169.254.20.10",
}


def check_placeholders(manifests: Sequence[Manifest], memo: "Memo | None" = None) -> Iterator[Diagnostic]:
    readers = None
    for manifest in (each for each in manifests if each.kind not in _UNSEARCHED):
        for path in recall(memo, _suspects_in, manifest):
            readers = config_map_readers(manifests) if readers is None else readers
            users = readers.get(manifest.identity[2:], []) if manifest.kind == "ConfigMap" else [manifest]
            yield from _check(manifest.field.at(*path), manifest, users)


def has_placeholder(manifest: Manifest) -> bool:
    """Or a text that looks like one."""
    return manifest.kind not in _UNSEARCHED and bool(_suspects_in(manifest))


def _suspects_in(manifest: Manifest) -> list[tuple[str | int, ...]]:
    return _suspects(manifest.body, ())


def _suspects(value: object, path: tuple[str | int, ...]) -> list[tuple[str | int, ...]]:
    found = []
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, item in entries:
        if isinstance(item, str):
            if ("__" in item or "<" in item) and re.search(_TOKEN, item):
                found.append((*path, key))
        elif isinstance(item, dict | list) and key != "annotations":
            found += _suspects(item, (*path, key))
    return found


def _check(field: Field, manifest: Manifest, users: Sequence[Manifest]) -> Iterator[Diagnostic]:
    text = re.sub(r"(?m)^[ \t]*(#|//).*", "", field.text)
    tokens = dict.fromkeys(re.findall(_TOKEN, text))
    running = [each for user in users if user.pod for each in containers(user.pod["spec"])] if tokens else []
    left = [token for token in tokens if not _is_filled_in(token, field, running)]
    sure = [token for token in left if token.startswith(_SURE)]
    if "\n" in text.strip() and field.key != "Corefile":
        # In a file, angle brackets are a usage line's or a log format's.
        left = [token for token in left if not token.startswith("<")]
    if not left:
        return
    rule = PLACEHOLDER if sure else PLACEHOLDER.as_warning()
    if field.is_secret or manifest.holds_secret:
        yield field.report(rule, "this still holds a placeholder", "replace it")
        return
    left = left[:10]
    steps = [
        f"{token} stands for {meaning}"
        for token in left
        for end, meaning in _MEANINGS.items()
        if token.endswith(end)
    ]
    steps.append(
        f"replace it in the file, or {json_patch(field, 'VALUE')}" if manifest.addon else "replace it"
    )
    yield field.report(rule, f"nothing fills in {listed(left)}", "\n".join(steps))


def _is_filled_in(token: str, field: Field, running: Sequence[Field]) -> bool:
    if "cniVersion" in field.text and re.fullmatch(_CNI_FILLS, token):
        return True
    if field.key == "Corefile" and re.fullmatch(_CACHE_FILLS, token):
        return not running or any("node-cache" in each["name"].text + each["image"].text for each in running)
    # A script replaces it, or a program does from the variable of that name.
    words = [word.text for each in running for word in (*each["command"], *each["args"])]
    words += [entry.text for _, entry in field.root["data"].items()]
    names = {variable["name"].text for each in running for variable in each["env"]}
    is_replaced = any(token in word and re.search(r"\b(sed|awk|perl|replace)\b", word) for word in words)
    is_variable = token.strip("_") in names and field.root["kind"].text == "ConfigMap"
    return is_replaced or is_variable or ("sed" in words and any(token in word for word in words))
