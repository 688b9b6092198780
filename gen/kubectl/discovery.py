"""Which kinds a server has, and which of its API groups do not answer."""

import re
from typing import NamedTuple
from urllib.parse import quote

from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl, failure
from gen.values.field import Field

_INCOMPLETE = "unable to retrieve the complete list of server APIs:"
_GROUP_VERSION = re.compile(r"(?:APIs:|,) ([a-z0-9.-]+)/([a-z0-9-]+): ")


class Resource(NamedTuple):
    group: str
    kind: str
    plural: str

    @property
    def name(self) -> str:
        """For kubectl. The last dot keeps a core kind from being taken for a custom one of its name."""
        return f"{self.plural}.{self.group}" if self.group else f"{self.plural}.v1."

    def path(self, manifest: Manifest) -> str:
        _, _, namespace, name = manifest.identity
        steps = ["apis" if self.group else "api", *manifest.api_version.split("/")]
        steps += ["namespaces", namespace] if namespace else []
        return "".join(f"/{quote(step, safe='')}" for step in (*steps, self.plural, name))


class Discovery(NamedTuple):
    resources: dict[tuple[str, str], Resource]  # those that can be listed and deleted, by group and kind
    extensions: dict[str, Manifest]  # the APIServices that another server answers, by name
    silent: dict[str, str]  # why one does not answer, by the name of its APIService


def discover(kubectl: Kubectl) -> Discovery:
    table = kubectl.run("api-resources", "--verbs=list,delete", check=False)
    unread = _GROUP_VERSION.findall(table.errors) if _INCOMPLETE in table.errors else []
    resources = _resources(table.output.decode(errors="replace"))
    if (table.status and not unread) or not resources:
        raise failure(table)
    silent = {f"{version}.{group}": "kubectl could not read its kinds" for group, version in unread}
    # Newer kubectls leave a dead group out of the table, and say nothing.
    services = kubectl.get("apiservices.apiregistration.k8s.io")
    extensions = {each.identity.name: each for each in services if Field(each.body)["spec"]["service"]}
    silent |= {name: reason for name, each in extensions.items() if (reason := _outage(each))}
    return Discovery({each[:2]: each for each in resources}, extensions, silent)


def _resources(table: str) -> list[Resource]:
    """The third column is APIGROUP up to kubectl 1.19, and APIVERSION since. Cells can be empty."""
    header, *rows = table.splitlines() or [""]
    column = re.search(r"API(GROUP|VERSION) +", header)
    if column is None:
        return []
    found = []
    for row in filter(str.strip, rows):
        cell, words = row[column.start() : column.end()].strip(), row.split()
        found.append(Resource(cell if column[1] == "GROUP" else cell.rpartition("/")[0], words[-1], words[0]))
    return found


def _outage(service: Manifest) -> str:
    for each in Field(service.body)["status"]["conditions"]:
        if each["type"].text == "Available":
            reason = each["message"].text or "it is not available"
            return "" if each["status"].text == "True" else reason
    return "it has not been available yet"
