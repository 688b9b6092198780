"""python -m tools.bench.plan OLD NEW: the plan of `apply NEW` where OLD was applied, with no server.

It measures our own share of the work, which the server's would hide.
"""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from gen.commands.apply.plan import make_plan
from gen.diff.output import as_text
from gen.files.programs import Finished
from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl
from gen.kubectl.objects import MANAGER
from gen.pipeline.render import Pipeline


class _Replaying(Kubectl):
    def __init__(self, applied: Iterable[Manifest]) -> None:
        self._kubeconfig, self._format, self.context = None, "json", "bench"
        self._live = {each.identity: _stored(each.body) for each in applied}

    def run(self, *arguments: str, objects: Iterable[Mapping[str, Any]] = (), **_: Any) -> Finished:
        if "/api/v1/nodes" in arguments:
            items = [body for identity, body in self._live.items() if identity.kind == "Node"]
        elif arguments[0] == "get":
            items = list(filter(None, (self._live.get(Manifest(dict(each)).identity) for each in objects)))
        else:
            items = list(map(_stored, objects))
        return Finished("kubectl", 0, json.dumps({"kind": "List", "items": items}).encode(), "")


def _stored(body: Mapping[str, Any]) -> dict[str, Any]:
    def fields(value: Any) -> dict[str, Any]:
        return {f"f:{key}": fields(each) for key, each in value.items()} if isinstance(value, dict) else {}

    entry = {"manager": MANAGER, "operation": "Apply", "fieldsType": "FieldsV1", "fieldsV1": fields(body)}
    return {**body, "metadata": {**body["metadata"], "managedFields": [entry]}}


def plan(old: str, new: str) -> str:
    before, after = map(Pipeline().render, (old, new))
    return as_text([make_plan(_Replaying(before.manifests), after, after.manifests, force=False).report])


if __name__ == "__main__":
    print(plan(*sys.argv[1:]))
