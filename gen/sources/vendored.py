"""`manifests`: upstream's files, as they were released."""

from gen.config import Config, EnabledAddon
from gen.diagnostics import Secrets
from gen.files.text import Budget, locate_file, read_source
from gen.kube.manifest import Manifest
from gen.sources.interface import Rendered
from gen.sources.manifests import read_manifests
from gen.values.origins import origin_of


class VendoredManifests:
    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        result, budget = Rendered([], [], []), Budget.for_manifests()
        typed = enabled.options["manifests"]
        for name in typed if isinstance(typed, list) else [typed]:
            found: list[Manifest] = []
            read_manifests(
                read_source(locate_file(name, origin_of(name)), budget, origin_of(name)),
                found,
                result.diagnostics,
            )
            result.manifests.extend(Manifest(each.body, enabled.addon.name, enabled.cause) for each in found)
        return result
