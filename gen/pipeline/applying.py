"""What to do where one plain `kubectl apply` is not enough."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gen.checks.objects.dispatch import is_too_large
from gen.config import Config
from gen.diagnostics import listed
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest
from gen.kube.sections import WEBHOOKS

if TYPE_CHECKING:
    from gen.config.memo import Memo


def _too_large(manifests: Sequence[Manifest], memo: "Memo | None" = None) -> Manifest | None:
    def is_large(each: Manifest) -> bool:
        return memo.recall_plain(_is_large_body, each.body) if memo else is_too_large(each)

    # Nodes come in thousands, and are small.
    return next((each for each in manifests if each.kind != "Node" and is_large(each)), None)


def _is_large_body(body: dict[str, Any]) -> bool:
    return is_too_large(Manifest(body))


def kubectl_apply(manifests: Sequence[Manifest]) -> str:
    # Fields that were once applied on the client side conflict otherwise, even with equal manifests.
    return "kubectl apply --server-side --force-conflicts" if _too_large(manifests) else "kubectl apply"


def apply_advice(manifests: Sequence[Manifest], path: str = "-", memo: "Memo | None" = None) -> str:
    """One line, or nothing. kubectl looks up every kind before it sends the first object."""
    specs = (each.field["spec"] for each in manifests if each.group_kind == CRD)
    defined = {(spec["group"].text, spec["names"]["kind"].text) for spec in specs}
    kinds = {each.group_kind for each in manifests}
    large, custom = _too_large(manifests, memo), sorted({kind for _, kind in kinds & defined})
    reasons = [f"{large.identity} is too large for client-side apply"] if large else []
    again = ""
    if custom:
        named = listed(custom) if len(custom) <= 3 else f"{len(custom)} kinds"
        reasons.append(f"a first run that creates the CRDs fails for {named}")
        again = ", and again once the webhooks' pods are ready" if kinds & WEBHOOKS else " twice"
    if not reasons:
        return ""
    return f"apply this with `{kubectl_apply(manifests)} -f {path}`{again}: {', and '.join(reasons)}"


def controller_advice(config: Config, manifests: Sequence[Manifest]) -> str:
    """One line, or nothing. The controller of fake nodes cannot run on one of them."""
    if not all(pool.fake for pool in config.pools):
        return ""
    addons = {each.addon.name for each in config.addons if (each.addon.enabled_for or {}).get("fake")}
    controller = next((each for each in manifests if each.addon in addons and each.pod is not None), None)
    if controller is None or not config.pools:
        return ""
    return (
        f"every pool is fake: {controller.identity} needs a real node to run on, "
        "or run its program outside the cluster with a kubeconfig"
    )
