"""Calls of the user's kubectl, all to one context. What it says of a failure is freed of secrets."""

import json
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from gen.diagnostics import InputError, refusal
from gen.diagnostics.rules import PROGRAM_FAILED, fatal
from gen.files.programs import Finished, find_program, run_program
from gen.kube.manifest import Manifest

NO_CLUSTER = fatal(
    "no-cluster", "kubectl has no such context, or its API server does not answer or does not know the user."
)
MISSING_RIGHT = fatal(
    "missing-right", "The API server denies kubectl's user a permission that `apply` needs."
)

Body = dict[str, Any]

_SECONDS = 3600  # one call may write thousands of objects
_SECONDS_TO_ANSWER = 120  # a login may go through a browser
_LOG_LINE = re.compile(r"^[IWE]\d{4} \d\d:\d\d:\d\d.*\n?", re.MULTILINE)
_DENIED = re.compile(r"forbidden: [Uu]ser |attempting to grant RBAC permissions")
_UNREACHABLE = re.compile(
    r"Unable to connect to the server|The connection to the server .* was refused|must be logged in"
)


class Kubectl:
    def __init__(
        self, kubeconfig: str | None = None, context: str | None = None, masked: Callable[[str], str] = str
    ) -> None:
        hint = "apply reaches the cluster through your own kubectl"
        self._program = find_program(["kubectl"], None, hint)
        self._kubeconfig = kubeconfig
        self._format = "jsonpath={@}"
        self.context = context or ""
        self.masked = masked  # frees a text of secrets
        self.server_version = ""  # such as v1.34.3, once connected

    def connect(self) -> None:
        """Fixes the context, which another terminal could switch during the run, and greets its server."""
        if not self.context:
            current = self.run("config", "current-context", check=False)
            self.context = "" if current.status else current.output.decode(errors="replace").strip()
        answer = self.run("get", "--raw", "/version", seconds=_SECONDS_TO_ANSWER, check=False)
        if answer.status:
            where = f"the context {self.context}" if self.context else "a cluster, as no context is set"
            hint = f"{answer.errors.strip()}\nchoose the cluster with --kubeconfig and --context"
            raise refusal(NO_CLUSTER, f"kubectl cannot reach {where}", None, hint.strip())
        self.server_version = str(_parsed(answer).get("gitVersion", ""))

    @property
    def flags(self) -> list[str]:
        given = {"kubeconfig": self._kubeconfig, "context": self.context}
        return [f"--{name}={value}" for name, value in given.items() if value]

    def command(self, *arguments: str) -> str:
        """For the user to paste."""
        return shlex.join(["kubectl", *self.flags, *arguments])

    def run(
        self,
        *arguments: str,
        objects: Iterable[Mapping[str, Any]] = (),
        check: bool = True,
        mask: bool = True,
        seconds: float = _SECONDS,
        on_output: Callable[[bytes], None] | None = None,
    ) -> Finished:
        """`objects` go to standard input, for `-f -`. Without `check`, a failure is the caller's to judge.

        Without `mask` and `check`, the errors hold secrets, and the caller has to mask what it keeps of them.
        """
        stdin = "".join(f"{json.dumps(each)}\n" for each in objects).encode()
        command = [self._program, *self.flags, *arguments]
        # A kuberc can give any command other defaults, such as a question before each deletion.
        variables = {"KUBERC": "off"}
        finished = run_program(
            command, None, stdin=stdin, variables=variables, seconds=seconds, check=False, on_output=on_output
        )
        errors = _LOG_LINE.sub("", finished.errors).strip() or finished.errors
        finished = finished._replace(errors=self.masked(errors) if mask or check else errors)
        if check and finished.status:
            raise failure(finished)
        return finished

    def get(self, *arguments: str, objects: Iterable[Mapping[str, Any]] = ()) -> list[Manifest]:
        """What `kubectl get` finds, with managedFields. An object that does not exist is left out."""
        # Unlike `-o json`, jsonpath shows managedFields with newer kubectls, and does not indent.
        options, objects = ("--ignore-not-found", "--chunk-size=0", "-o"), list(objects)
        answer = self.run("get", *arguments, *options, self._format, objects=objects)
        if answer.output.startswith(b"map["):  # before 1.19 it is Go's notation, and JSON still hides nothing
            self._format = "json"
            answer = self.run("get", *arguments, *options, self._format, objects=objects)
        return objects_in(answer)

    def raw(self, path: str) -> Body | None:
        """The server's answer at a path such as /apis, or None if there is nothing."""
        answer = self.run("get", "--raw", path, check=False, seconds=_SECONDS_TO_ANSWER)
        if answer.status and "(NotFound)" not in answer.errors:
            raise failure(answer)
        return None if answer.status else _parsed(answer)


def failure(finished: Finished) -> InputError:
    """In kubectl's words, under the rule that fits them."""
    found = finished.failure(None).diagnostics[0]
    if _DENIED.search(finished.errors):
        found = found._replace(rule=MISSING_RIGHT)
    elif _UNREACHABLE.search(finished.errors):
        found = found._replace(rule=NO_CLUSTER)
    return InputError([found])


def reference(manifest: Manifest) -> Body:
    """Enough of an object for `get -f -` and `delete -f -`."""
    _, kind, namespace, name = manifest.identity
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": manifest.api_version, "kind": kind, "metadata": metadata}


def objects_in(finished: Finished) -> list[Manifest]:
    """kubectl prints nothing, one object, a List, or objects one after another."""
    found: list[Body] = []
    for document in _documents(finished):
        is_list = str(document.get("kind")).endswith("List") and "items" in document
        found += (document["items"] or []) if is_list else [document]
    return [Manifest(each) for each in found]


def _parsed(finished: Finished) -> Body:
    return next(iter(_documents(finished)), {})


def _documents(finished: Finished) -> list[Body]:
    text, decoder, documents, end = finished.output.decode(errors="replace"), json.JSONDecoder(), [], 0
    while start := re.compile(r"\S").search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except ValueError:
            document = None
        if not isinstance(document, dict):
            raise refusal(PROGRAM_FAILED, "kubectl printed something other than the JSON of an API server")
        documents.append(document)
    return documents
