"""A run's diagnostics: waived, freed of repeats, and named by their place in the config."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError, Note, Origin
from gen.kube.manifest import Manifest, NodeFile
from gen.values.field import Field
from gen.values.origins import origin_of

if TYPE_CHECKING:
    from gen.pipeline.causes import Causes


class Findings:
    def __init__(self, waived: Collection[str] = (), config: Config | None = None) -> None:
        """A config brings its own waivers."""
        self._waived = set(waived)
        self._waived_for: dict[str, set[str]] = {}  # addons, by rule
        self._config = config
        self._found: dict[object, Diagnostic] = {}
        for waiver in config.field["checks"]["ignore"] if config else ():
            if waiver["addon"].is_set:
                self._waived_for.setdefault(waiver["rule"].text, set()).add(waiver["addon"].text)
            else:
                self._waived.add(waiver.text or waiver["rule"].text)
        self._causes: Causes | None = None
        self.about((), ())

    def about(self, manifests: Sequence[Manifest], node_files: Sequence[NodeFile]) -> None:
        """Names what the next stages check, so that a waiver can tell whose it is."""
        if self._config and self._waived_for:
            from gen.pipeline.causes import Causes

            self._causes = Causes(self._config, manifests, node_files)

    def stage(self, *groups: Iterable[Diagnostic]) -> None:
        """Takes all that a stage found, and ends the run if any of it is an error."""
        for group in groups:
            self.add(group)
        if any(found.is_error for found in self._found.values()):
            raise InputError(self.all())

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        for found in diagnostics:
            if found.rule.waivable and self._is_waived(found):
                continue
            # One value in a config can reach thousands of objects, and is still one mistake.
            alike = (found.rule.id, found.origin, found.hint if found.subject and self._config else "")
            key = alike if alike[2] else (*alike, found.message, None if found.origin else found.subject)
            if key not in self._found:
                self._found[key] = self._in_config_terms(found)

    def all(self) -> list[Diagnostic]:
        return list(self._found.values())

    def _is_waived(self, found: Diagnostic) -> bool:
        if found.rule.id in self._waived:
            return True
        if not (self._causes and (addons := self._waived_for.get(found.rule.id))):
            return False
        typed_at = self._paths.get(found.origin, "") if found.origin else ""
        path = found.path if found.path and not found.subject else typed_at
        return not addons.isdisjoint(self._causes.of(found, path))

    def _in_config_terms(self, found: Diagnostic) -> Diagnostic:
        """A fault in a rendered object is told at the config's path, with the object as a note."""
        path = self._paths.get(found.origin) if found.origin else None
        if path is None or (found.path and not found.subject):
            return found
        where = " at ".join(filter(None, [found.subject, found.path]))
        notes = (*found.notes, Note(None, f"in {where}")) if where else found.notes
        return found._replace(path=path, subject="", notes=notes)

    @cached_property
    def _paths(self) -> dict[Origin, str]:
        paths: dict[Origin, str] = {}
        for origin, field in _places(self._config.field) if self._config else ():
            if origin not in paths:
                paths[origin] = field.path
        return paths


def _places(field: Field) -> Iterator[tuple[Origin, Field]]:
    for child in [*field, *(child for _, child in field.items())]:
        for origin in filter(None, (origin_of(child.key), origin_of(child.value))):
            yield origin, child
        yield from _places(child)
