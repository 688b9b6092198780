"""`placement`: the objects of a cluster once the given files are applied to it."""

from collections.abc import Sequence
from itertools import chain

from gen.addons.library import Library
from gen.commands.contents import Contents
from gen.commands.validate import checked_clusters, nothing_to_check
from gen.diagnostics import Diagnostic, Origin
from gen.diagnostics.rules import WRONG_TYPE
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest
from gen.pipeline.render import Cluster
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_waivers
from gen.values.field import Document


def findings_for(cluster: Cluster, ignore: Sequence[str]) -> Findings:
    """The config's waivers hold for the files too."""
    findings = Findings(ignore, cluster.config)
    if ignore:
        findings.stage(
            check_waivers((Document(rule, "--ignore") for rule in ignore), Library().find().values())
        )
    findings.about(cluster.manifests, cluster.node_files)
    return findings


def read_workloads(
    cluster: Cluster, paths: Sequence[str], exclude: Sequence[str], findings: Findings
) -> list[Manifest]:
    """The files' workloads and RuntimeClasses. An error in any of their objects ends the run."""
    contents = Contents(paths, exclude, (), holds_all=True)
    crds = [each for each in cluster.manifests if each.group_kind == CRD]
    read: list[Manifest] = []
    for checked, problems, _ in checked_clusters(contents, cluster.config.version, crds, cluster.manifests):
        read += chain(*checked.parts)
        findings.add(problems)
    message, hint = "this is a config, not a manifest", "placement takes one config, and then manifests"
    configs = [
        Diagnostic(WRONG_TYPE, message, Origin(each), hint) for each in contents.configs if each.name in paths
    ]
    findings.stage(contents.problems, configs)
    findings.stage([] if read else [nothing_to_check(paths, contents)])
    present = {each.identity[1:] for each in read}

    def is_made_by_another(manifest: Manifest) -> bool:
        """As in the output of `kubectl get all`, where it would count twice."""
        owners = manifest.field["metadata"]["ownerReferences"]
        return any(
            (each["kind"].text, manifest.identity.namespace, each["name"].text) in present for each in owners
        )

    wanted = (each for each in read if each.pod_path is not None or each.kind == "RuntimeClass")
    return [each for each in wanted if not is_made_by_another(each)]


def applied(manifests: Sequence[Manifest]) -> list[Manifest]:
    """Of two with one name, the later replaces the earlier."""
    return list(
        {each.identity if each.identity.name else at: each for at, each in enumerate(manifests)}.values()
    )
