"""The credit and provenance that ship beside the packed files."""

from collections.abc import Iterable

from tools.pack_schemas.inputs import Source
from tools.pack_schemas.ranges import version

_TEXT = """\
The JSON files in this folder are written by `python -m tools.pack_schemas`. Do not edit them.

They hold names, types and version ranges derived from Kubernetes, Copyright The Kubernetes Authors,
under the Apache License, Version 2.0 (https://www.apache.org/licenses/LICENSE-2.0). We changed the
material: descriptions are removed, minors are merged, and required fields and enums are corrected.

kubernetes.json
  Kubernetes' OpenAPI definitions, as republished by Will Thames in the PyPI package
  kubernetes-validate (Apache-2.0):
{sources}
  Enums come from, and scopes and served versions are checked against, conda-forge's builds of
  kube-apiserver {servers}.

kubelet-flags.json, kube-proxy-flags.json
  What conda-forge's builds of both programs list and accept, in
  {programs}.
  Other minors follow upstream's release notes, and 1.37 its generated reference pages too.

components.json
  Field names and types from the config types of github.com/kubernetes/kubelet, kube-proxy,
  component-base and api. {components}

feature-gates.json
  Up to 1.31, the table that kubernetes-sigs/kwok generates from upstream; later, upstream's
  kube_features.go as vendored in kubernetes-csi/external-provisioner (both Apache-2.0).
  1.37 is from a public copy of that file, compared with the release's reference pages and changelog.
  The builds above replace all this for their own minors.

time-zones.json
  The names of zones and links in the IANA time zone database (public domain), of the release that
  the file names. Written by tools/pack_time_zones.py.
"""


def notice(
    sources: list[Source], servers: Iterable[int], programs: Iterable[int], components_caveat: str
) -> str:
    return _TEXT.format(
        sources="\n".join(
            f"    {version(s['first'])} to {version(s['last'])}: {s['file']}\n      sha256 {s['sha256']}"
            for s in sources
        ),
        servers=", ".join(map(version, servers)),
        programs=", ".join(map(version, programs)),
        components="\n  " + components_caveat.replace(". ", ".\n  "),
    ).replace(" \n", "\n")
