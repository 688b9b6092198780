"""Runs the user's kustomize."""

from pathlib import Path
from typing import Any

from gen.config import Config, EnabledAddon
from gen.diagnostics import InputError, Note, Origin, Secrets, Source
from gen.files.programs import find_program, run_program
from gen.files.yaml import Dialect, read_documents
from gen.kube.manifest import Manifest
from gen.sources.interface import Rendered
from gen.sources.kustomize.inputs import Inputs
from gen.sources.kustomize.places import Places
from gen.sources.vendored import KUSTOMIZATIONS, holds_no_object, local_path
from gen.values.origins import origin_of

# If a resource cannot be parsed, kustomize tries its name as a repository's.
_NO_CLONING = {"GIT_ALLOW_PROTOCOL": "none"}


class Kustomizations:
    """Keeps what it has built, so that a fleet's clusters share it."""

    def __init__(self) -> None:
        self._built: dict[Path, list[Any]] = {}

    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        name = enabled.options["kustomization"]
        folder = kustomization_folder(name)
        if folder not in self._built:
            try:
                self._built[folder] = build_kustomization(folder, origin_of(name))
            except InputError as error:
                note = Note(origin_of(name), "the kustomization is named here")
                raise InputError(
                    each if each.origin == note.origin else each._replace(notes=(*each.notes, note))
                    for each in error.diagnostics
                ) from None
        manifests = [Manifest(body, enabled.addon.name, enabled.cause) for body in self._built[folder]]
        return Rendered(manifests, [], [] if manifests else [holds_no_object(name)])


def kustomization_folder(name: str) -> Path:
    """People also name the file itself."""
    path = local_path(name)
    return path.parent if path.name in KUSTOMIZATIONS else path


def build_kustomization(folder: Path, named_at: Origin | None) -> list[Any]:
    inputs = Inputs()
    source = inputs.add(folder, named_at)
    for plugins, user in inputs.plugin_folders:
        inputs.add_plugins(_build(plugins, named_at), user)
    places = Places(inputs.documents, Origin(source))
    return [places.of(body) for body in _build(folder, named_at)]


def _build(folder: Path, named_at: Origin | None) -> list[dict[str, Any]]:
    program = find_program(("kustomize", "kubectl"), named_at, "install either one")
    verb = "build" if Path(program).stem == "kustomize" else "kustomize"
    # An absolute path is never taken for a repository, or for a flag.
    output = run_program([program, verb, folder.resolve()], named_at, variables=_NO_CLONING).output
    source = Source(f"the output of {Path(program).name}", output.decode(errors="replace"))
    return [each for each in read_documents(source, Dialect.KUBECTL, origins=False) if isinstance(each, dict)]
