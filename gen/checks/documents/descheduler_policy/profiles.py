"""Whether a policy's profiles configure and enable their plugins so that these run."""

from collections.abc import Iterator

from gen.checks.documents.descheduler_policy.metrics import check_usage
from gen.checks.documents.descheduler_policy.plugins import arguments_schema, check_arguments, known_plugins
from gen.diagnostics import Diagnostic, did_you_mean, listed
from gen.diagnostics.rules import DUPLICATE_ENTRY, IGNORED_SETTING, INVALID_VALUE, REQUIRED_FIELD, error
from gen.kube.versions import Version
from gen.values.field import Field

UNKNOWN_PLUGIN = error(
    "unknown-plugin",
    "A descheduler policy names a plugin that upstream does not have. For an image that adds it, name it "
    "in the annotation genmanifests/out-of-tree-plugins of the pods that mount the policy.",
)

_ALWAYS_ON = "DefaultEvictor"


def check_profiles(policy: Field, release: Version | None, out_of_tree: set[str]) -> Iterator[Diagnostic]:
    profiles = policy["profiles"]
    if all(name.value == _ALWAYS_ON for profile in profiles for _, name in _enabled(profile)):
        hint = "list a plugin under a profile's plugins.deschedule.enabled or plugins.balance.enabled"
        yield profiles.report(IGNORED_SETTING, "the policy enables no plugin, so it evicts nothing", hint)
    for profile in profiles:
        yield from _unknown_names(profile, {*known_plugins(), *out_of_tree})
        yield from _points(profile, out_of_tree)
        yield from _entries(profile, out_of_tree)
        for entry in profile["pluginConfig"]:
            yield from _arguments(entry, policy, release)


def _enabled(profile: Field) -> list[tuple[str, Field]]:
    return [(point, name) for point, lists in profile["plugins"].items() for name in lists["enabled"]]


def _unknown_names(profile: Field, known: set[str]) -> Iterator[Diagnostic]:
    names = [*(entry["name"] for entry in profile["pluginConfig"]), *(name for _, name in _enabled(profile))]
    for name in names:
        if name.text not in known:
            hint = did_you_mean(name.text, sorted(known)) or "declare it as out of tree, if your image has it"
            yield name.report(UNKNOWN_PLUGIN, f"{name.quoted} is not a plugin of the descheduler", hint)


def _points(profile: Field, out_of_tree: set[str]) -> Iterator[Diagnostic]:
    for _, lists in profile["plugins"].items():
        if lists["disabled"]:
            hint = f"a plugin runs only if it is enabled, and {_ALWAYS_ON} always runs"
            yield lists["disabled"].report(IGNORED_SETTING, "the descheduler ignores disabled", hint)
    for point, name in _enabled(profile):
        if name.text in known_plugins():
            if point not in (points := known_plugins()[name.text]["points"]):
                hint = "move it to " + listed([f"plugins.{each}.enabled" for each in points], "or")
                yield name.report(INVALID_VALUE, f"{name.text} is not a {point} plugin", hint)
        elif name.text in out_of_tree and point in ("presort", "sort"):
            yield name.report(IGNORED_SETTING, f"the descheduler runs no {point} plugins")


def _entries(profile: Field, out_of_tree: set[str]) -> Iterator[Diagnostic]:
    """Each enabled plugin has one entry in pluginConfig, and each entry's plugin is enabled."""
    enabled = {name.text: name for _, name in _enabled(profile)}
    configured: dict[str, Field] = {}
    for name in (entry["name"] for entry in profile["pluginConfig"]):
        if first := configured.get(name.text):
            message = f"{name.quoted} is configured twice, and only the first entry counts"
            yield name.report(DUPLICATE_ENTRY, message, "use a second profile", first.note("the first"))
        configured.setdefault(name.text, name)
    for plugin in sorted({*known_plugins(), *out_of_tree} - {_ALWAYS_ON}):
        if plugin in enabled and plugin not in configured:
            hint = f'add "- name: {plugin}" to the profile\'s pluginConfig'
            yield enabled[plugin].report(REQUIRED_FIELD, f"{plugin} is enabled but not configured", hint)
        elif plugin in configured and plugin not in enabled:
            (point,) = known_plugins()[plugin]["points"] if plugin in known_plugins() else ["<point>"]
            message = f"{plugin} is configured but not enabled, so it never runs"
            yield configured[plugin].report(
                IGNORED_SETTING, message, f"list it under plugins.{point}.enabled"
            )


def _arguments(entry: Field, policy: Field, release: Version | None) -> Iterator[Diagnostic]:
    plugin, args = entry["name"].text, entry["args"]
    if plugin not in known_plugins():
        return
    if problems := arguments_schema(plugin, release).check(args):
        yield from problems
    else:
        yield from check_arguments(plugin, args, release)
        yield from check_usage(args, policy)
