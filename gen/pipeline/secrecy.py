"""What a config's referred secrets reach: all that differs between two renders with other values for them.

A template or a chart can encode, hash or cut a secret, so no search of the output would tell.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from gen.diagnostics import Diagnostic, InputError, Secrets, Source
from gen.diagnostics.referred import with_other_ends
from gen.diagnostics.rules import MISPLACED_SECRET
from gen.kube.copies import expanded
from gen.kube.images import mirrored
from gen.kube.manifest import PRIVATE_MODE, Manifest
from gen.kube.workloads import containers
from gen.pipeline.cluster import Draft
from gen.pipeline.finish import finish_workloads, with_owner
from gen.pipeline.order import ordered
from gen.values.origins import origin_of

Redraft = Callable[[Source, Secrets], Draft]  # the same config, with other values for its secrets


@contextmanager
def concealing(secrets: Secrets) -> Iterator[Secrets]:
    """The one way out for a config's errors."""
    try:
        yield secrets
    except InputError as error:
        raise InputError(secrets.concealed(with_other_ends(error.diagnostics))) from None


def traced(
    draft: Draft, secrets: Secrets, redraft: Redraft, public: Draft | None
) -> tuple[Draft, list[Manifest]]:
    """The draft with all marked that holds a secret, and its objects with other stand-ins.

    With real secrets, `public` is the draft with stand-ins.
    """
    if public:
        return _marked(draft, public, secrets), []
    if not secrets.references:
        return draft, []
    twin = redraft(draft.config.source, Secrets(varied=secrets.references))
    draft = _marked(draft, twin, secrets)
    return draft, ordered(finished(twin, draft))


def finished(draft: Draft, public: Draft | None) -> list[Manifest]:
    """Checksums and the names of Jobs are made from `public`."""
    known = public and finish_workloads(public.manifests, public.config)
    config = draft.config
    return expanded(with_owner(finish_workloads(draft.manifests, config, known), config.owner, config.memo))


def _marked(draft: Draft, other: Draft, secrets: Secrets) -> Draft:
    """`draft`, in which each part holds a secret that does so in `other`, or that differs from it."""
    _refuse_other_names(draft, other, secrets)
    mirrors, others = (each.config.cluster["imageMirrors"] for each in (draft, other))

    def differs(each: Manifest, twin: Manifest) -> bool:
        """Mirrors come after the draft, and can be secret too."""
        if each.body != twin.body:
            return True
        pod = each.pod if mirrors != others else None
        images = [container["image"].text for container in containers(pod["spec"])] if pod else []
        return any(mirrored(image, mirrors) != mirrored(image, others) for image in images)

    manifests = [
        Manifest(each.body, each.addon, each.cause, twin.holds_secret or differs(each, twin))
        for each, twin in zip(draft.manifests, other.manifests, strict=True)
    ]
    files = [
        each._replace(holds_secret=True, mode=PRIVATE_MODE)
        if twin.holds_secret or each.text != twin.text
        else each
        for each, twin in zip(draft.node_files, other.node_files, strict=True)
    ]
    return Draft(draft.config, manifests, files)


def _refuse_other_names(draft: Draft, other: Draft, secrets: Secrets) -> None:
    """A tree names what it leaves out, so names must be free of secrets."""
    ours, theirs = _names(draft), _names(other)
    if ours == theirs:
        return
    typed = (origin_of(part) for name in ours for part in name)
    origin = next(filter(secrets.is_referred_at, typed), next(iter(secrets.references.values())))
    message = "a secret decides a name, or which objects and node files there are"
    hint = "keep secrets out of the names of objects, namespaces and the cluster, and out of conditions"
    raise InputError([Diagnostic(MISPLACED_SECRET, message, origin, hint)])


def _names(draft: Draft) -> list[Sequence[object]]:
    config = draft.config
    names: list[Sequence[object]] = [(config.name, config.owner)]
    names += [(each.addon, each.api_version, *each.identity) for each in expanded(draft.manifests)]
    return names + [(each.pool, each.path) for each in draft.node_files]
