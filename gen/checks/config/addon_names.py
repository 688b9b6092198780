"""An addon of only `objects` may have any name, so a slip in another addon's name makes a valid one."""

from collections.abc import Iterator

from gen.addons.upstream import SOURCES
from gen.config import Config
from gen.diagnostics import Diagnostic, nearest, quote
from gen.diagnostics.rules import error

MISSPELT_ADDON = error(
    "misspelt-addon",
    "An addon's name looks like a misspelling of an addon that is off, and it sets only `objects`. The "
    "addon that you probably meant is not rendered.",
)


def check_addon_names(config: Config) -> Iterator[Diagnostic]:
    on = {each.addon.name for each in config.addons}
    for enabled in config.addons:
        name = enabled.addon.name
        if enabled.addon.upstream and not any(key in enabled.options for key in SOURCES):
            # A name such as coredns-extra is meant.
            others = [
                other
                for other, addon in config.known_addons.items()
                if not addon.upstream and other not in on and f"-{other}-" not in f"-{name}-"
            ]
            if meant := nearest(name, others, cutoff=0.8):
                message = f"{quote(name)} renders only its objects, and not the addon {meant}"
                hint = f"did you mean {quote(meant)}? If not, choose a name that is less like it"
                yield config.field["addons"][name].as_key.report(MISSPELT_ADDON, message, hint)
