"""Whether kube-proxy would find its files."""

import posixpath
from collections.abc import Iterator

from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import warning
from gen.values.field import Field

UNMOUNTED_KUBECONFIG = warning(
    "unmounted-proxy-kubeconfig",
    "No volume holds kube-proxy's kubeconfig, so it exits unless the file is in its image.",
)
UNMOUNTED_CONFIG = warning(
    "unmounted-proxy-config",
    "No volume holds kube-proxy's configuration file, so it exits unless the file is in its image.",
)


def check_config_file(blamed: Field, path: str, container: Field) -> Iterator[Diagnostic]:
    """A container that mounts nothing at all is taken to have the file in its image."""
    if container["volumeMounts"] and not _may_hold(path, container, Field(None)):
        yield blamed.report(
            UNMOUNTED_CONFIG, f"no volume of kube-proxy holds {quote(path)}", "mount it there"
        )


def check_kubeconfig(blamed: Field, path: str, container: Field, config_map: Field) -> Iterator[Diagnostic]:
    """`config_map` is the one with kube-proxy's configuration, and so the only volume whose files we know."""
    if path and not _may_hold(path, container, config_map):
        yield blamed.report(
            UNMOUNTED_KUBECONFIG, f"no volume of kube-proxy holds {quote(path)}", "mount it there"
        )


def _may_hold(path: str, container: Field, config_map: Field) -> bool:
    path = posixpath.normpath(posixpath.join(container["workingDir"].text or "/", path))
    mounts = {each["mountPath"].text.rstrip("/"): each["name"].text for each in container["volumeMounts"]}
    folder = max((each for each in mounts if f"{path}/".startswith(f"{each}/")), default=None)
    if folder is None:
        return False
    pod = container.parent.parent if container.parent is not None else None
    for volume in pod["volumes"] if pod and config_map and path != folder else ():
        source = volume["configMap"]
        if (
            volume["name"].text == mounts[folder]
            and source["name"].text == config_map["metadata"]["name"].text
        ):
            return bool(source["items"]) or config_map["data"][path.removeprefix(f"{folder}/")].is_set
    return True
