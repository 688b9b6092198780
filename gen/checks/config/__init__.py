"""The config alone: mistakes that show before anything is rendered."""

from collections.abc import Iterator

from gen.checks.config.addon_names import check_addon_names
from gen.checks.config.pools import check_pools
from gen.checks.config.subnets import check_subnets
from gen.checks.config.versions import check_version
from gen.config import Config
from gen.diagnostics import Diagnostic


def check_config(config: Config) -> Iterator[Diagnostic]:
    """What shows before anything is rendered."""
    yield from check_version(config.field["cluster"]["kubernetesVersion"], chooses_images=True)
    yield from check_addon_names(config)
    yield from check_pools(config)
    if any(pool.kubelet_flags for pool in config.pools):
        from gen.checks.config.kubelet_flags import check_kubelet_flags

        yield from check_kubelet_flags(config)
    yield from check_subnets(config)
    if config.describes_whole_cluster:
        from gen.checks.config.bootstrap import check_bootstrap

        yield from check_bootstrap(config)
