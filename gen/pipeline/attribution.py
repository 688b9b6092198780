"""A renderer whose diagnostics say which addon they come from, for waivers."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.config import Config, EnabledAddon
from gen.diagnostics import InputError, Secrets
from gen.diagnostics.diagnostic import caused_by
from gen.sources.interface import AddonSource, Rendered
from gen.sources.render import Renderer


class _Attributed(NamedTuple):
    source: AddonSource

    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        try:
            part = self.source.render(enabled, config, secrets)
        except InputError as error:
            raise InputError(caused_by(enabled.addon.name, error.diagnostics)) from None
        return part._replace(diagnostics=caused_by(enabled.addon.name, part.diagnostics))


class AttributingRenderer(Renderer):
    def _sources_of(self, enabled: EnabledAddon) -> Iterator[AddonSource]:
        return map(_Attributed, super()._sources_of(enabled))
