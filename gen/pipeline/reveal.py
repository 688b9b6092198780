"""The render with real secrets, which reads those that can bear on what is printed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from gen.config import Config, EnabledAddon
from gen.config.secrecy import addon_texts, paths_below
from gen.config.secret_references import read_secret
from gen.diagnostics import Diagnostic, InputError, Secrets
from gen.diagnostics.secrecy import SecretReference, scalars
from gen.kube.manifest import Manifest
from gen.pipeline.cluster import Cluster, Part, Reads
from gen.pipeline.order import ordered
from gen.pipeline.secrecy import Redraft, finished
from gen.schema.stand_ins import first_stand_ins_in


def revealed(
    cluster: Cluster, part: Part, reads: Reads | None, redraft: Redraft, render: Callable[[Secrets], Cluster]
) -> Cluster:
    real, errors = {}, list[Diagnostic]()
    shown = _shown(cluster, part)
    others = [each for each in cluster.secrets.references if each not in shown]
    needed = {
        *shown,
        *_needed_among(others, lambda some: _is_any_needed(some, cluster, part, reads, redraft)),
    }
    for reference, origin in cluster.secrets.references.items():
        if reference in needed:
            try:
                real[reference] = read_secret(reference, origin)
            except InputError as error:
                errors += error.diagnostics
    if errors:
        raise InputError(cluster.secrets.concealed(errors))
    if not real:
        return cluster
    secrets = Secrets(real)
    try:
        result = render(secrets)
    except InputError as error:
        raise InputError(_about_real_values(error.diagnostics, cluster.warnings, secrets)) from None
    return result._replace(warnings=_about_real_values(result.warnings, cluster.warnings, secrets))


def _shown(cluster: Cluster, part: Part) -> set[SecretReference]:
    """Those whose stand-ins can be seen, which spares a render for each."""
    texts = {each for each in scalars(list(_bearing_on(part, cluster))) if isinstance(each, str)}
    for made, read in reversed(cluster.config.made_from):
        if made in texts:
            texts.update(each for each in scalars([field.value for field in read]) if isinstance(each, str))
    seen = {stand_in for text in texts for stand_in in first_stand_ins_in(text)}
    typed = {each: cluster.secrets.stand_in_of(each) for each in cluster.secrets.references}
    namesakes = Counter(typed.values())  # one path, typed in layers of different folders
    return {each for each, stand_in in typed.items() if stand_in in seen and namesakes[stand_in] == 1}


def _needed_among(
    references: list[SecretReference], has_needed: Callable[[list[SecretReference]], bool]
) -> Iterator[SecretReference]:
    """By halves, so that one render clears any number of secrets that have no bearing."""
    if not references or not has_needed(references):
        return
    if len(references) == 1:
        yield references[0]
        return
    for half in (references[: len(references) // 2], references[len(references) // 2 :]):
        yield from _needed_among(half, has_needed)


def _is_any_needed(
    references: list[SecretReference], cluster: Cluster, part: Part, reads: Reads | None, redraft: Redraft
) -> bool:
    """Two stand-ins take the same branch of a test, so equal output does not show that a secret is unused.

    For several references, yes only means that they must be tried in smaller groups.
    """
    other = redraft(cluster.config.source, Secrets(varied=set(references)))
    if reads and reads(other.config) != reads(cluster.config):
        return True
    manifests = ordered(finished(other, cluster.draft))
    varied = cluster._replace(config=other.config, manifests=manifests, node_files=other.node_files)
    if list(_bearing_on(part, varied)) != list(_bearing_on(part, cluster)):
        return True
    made = zip(cluster.config.made_from, other.config.made_from, strict=False)
    for (ours, read), (theirs, other_read) in made:
        before, after = ([each.value for each in fields] for fields in (read, other_read))
        # A `$template` that reads the secret and gives the same text has tested it.
        if ours == theirs and before != after:
            return True
        # If it reads several, one can change its text and so hide the test of another.
        if len(references) > 1 and sum(a != b for a, b in zip_longest(scalars(before), scalars(after))) > 1:
            return True
    return False


def _bearing_on(part: Part, cluster: Cluster) -> Iterator[object]:
    """What is printed, and the values that its templates and charts could test. Built-in addons test none."""
    config, printed = cluster.config, part(cluster)
    yield [each.body if isinstance(each, Manifest) else each.text for each in printed]
    has_files = any(not isinstance(each, Manifest) for each in printed)
    for enabled in (each for each in config.addons if not each.addon.built_in):
        # With stand-ins, an addon that is asked for may have no object at all.
        sample = Manifest({}, enabled.addon.name, enabled.cause)
        has_objects = bool(part(cluster._replace(manifests=[sample], node_files=[])))
        if not enabled.addon.upstream:
            yield from _read_by_templates(enabled, config, has_objects, has_files)
        elif has_objects:
            yield enabled.options.get("values")


def _read_by_templates(enabled: EnabledAddon, config: Config, objects: bool, files: bool) -> Iterator[object]:
    addon = enabled.addon
    wanted = {each.template for each in addon.outputs if (files if each.node_file else objects)}
    others = {addon.folder / each.template for each in addon.outputs if each.template not in wanted}
    code = "\n".join(text for path, text in addon_texts(addon).items() if wanted and path not in others)
    roots = {name: config.field[name] for name in ("vars", "addons", "cluster")}
    for name, root in {**roots, "options": config.field["addons"][addon.name]}.items():
        yield [root.at(*path).value for path in sorted(paths_below(name, code))]
    if paths_below("pool", code) or paths_below("pools", code):
        yield config.field["nodePools"].value


def _about_real_values(
    found: Iterable[Diagnostic], known: Iterable[Diagnostic], secrets: Secrets
) -> list[Diagnostic]:
    """What stand-ins did not cause as well may show a secret in any encoding, so it loses its words."""

    def key(each: Diagnostic) -> object:
        return each.rule.id, str(each.origin), each.path, each.message

    def told(each: Diagnostic) -> Diagnostic:
        is_placed = secrets.is_referred_at(each.origin)
        if is_placed and each.message.startswith("the value "):  # `quote` has withheld it
            return each._replace(hint="", notes=())
        message = f"with the real secrets: {each.rule.text[0].lower()}{each.rule.text[1:].rstrip('.')}"
        hint = "the details are not shown, as they could hold a secret"
        return each._replace(message=message, hint=hint, notes=(), secret=each.secret or not is_placed)

    harmless = {key(each): each for each in known}
    return [harmless.get(key(each)) or told(each) for each in found]
