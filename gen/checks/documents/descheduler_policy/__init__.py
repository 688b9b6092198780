"""DeschedulerPolicy."""

from collections.abc import Iterator

from gen.checks.documents.descheduler_policy.metrics import check_providers
from gen.checks.documents.descheduler_policy.plugins import EVICTS_NOTHING, KIND
from gen.checks.documents.descheduler_policy.profiles import check_profiles
from gen.checks.documents.discovery import Found
from gen.diagnostics import Diagnostic
from gen.schema.catalog import document_schema

# On the pods that read a policy: the plugins, with commas between, that their image adds to upstream's.
OUT_OF_TREE = "genmanifests/out-of-tree-plugins"

_LIMITS = ("maxNoOfPodsToEvictPerNode", "maxNoOfPodsToEvictPerNamespace", "maxNoOfPodsToEvictTotal")


def check(found: Found) -> Iterator[Diagnostic]:
    policy, release = found.field, found.release("descheduler")
    if release and release.major != 0:
        release = None  # a fork's or a vendor's own numbering
    if release and release.until("0.30") and policy["apiVersion"].value == "descheduler/v1alpha1":
        return  # these releases still read it
    if problems := document_schema(KIND, release).check(policy):
        yield from problems
        return
    for limit in (policy[name] for name in _LIMITS):
        if limit.value == 0:
            yield limit.report(EVICTS_NOTHING, "a limit of 0 allows no eviction", "leave it out for no limit")
    yield from check_providers(policy, release)
    yield from check_profiles(policy, release, _out_of_tree(found))


def _out_of_tree(found: Found) -> set[str]:
    lists = (reader.pod["metadata"]["annotations"][OUT_OF_TREE] for reader in found.readers if reader.pod)
    return {name.strip() for names in lists for name in names.text.split(",")} - {""}


CHECKS = {("descheduler", KIND): check}
