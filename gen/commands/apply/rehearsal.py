"""The server's dry run of the changes, which shows what it would refuse and what would change nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gen.commands.apply.takeover import Target
from gen.kube.manifest import Identity, Manifest
from gen.kubectl import objects
from gen.kubectl.client import Kubectl, objects_in

_DENIED = re.compile(r"forbidden: User .* cannot \w+ resource")
_IMMUTABLE = re.compile(
    r"([\w.\[\]/-]+): (?:Invalid value|Forbidden)(?:(?!, [\w.\[\]]+: (?:Invalid value|Forbidden)).)*?"
    r"(?:immutable|may not (?:be )?change|can ?not (?:be )?change|updates to .* are forbidden"
    r"|may not be updated)"
)


class Rehearsal(NamedTuple):
    results: dict[Identity, Manifest]
    refusals: dict[Identity, str]  # in the server's words
    denials: list[str]  # of rights


def rehearse(kubectl: Kubectl, targets: Sequence[Target]) -> Rehearsal:
    found = Rehearsal({}, {}, [])
    for _ in range(2):  # the second time without those that failed, to get the others' results
        if not targets:
            break
        finished = objects.rehearse(kubectl, [each.body for each in targets])
        if not finished.status:
            found.results.update({each.identity: each for each in objects_in(finished)})
            break
        said = objects.complaints(finished)
        found.denials.extend(map(kubectl.masked, filter(_DENIED.search, said)))
        by_name: dict[str, list[Target]] = {}
        for each in targets:
            by_name.setdefault(each.identity.name, []).append(each)
        for complaint in said:
            quoted = dict.fromkeys(complaint.split('"')[1:-1])
            named = [each for name in quoted for each in by_name.get(name, ())]
            named = [each for each in named if objects.is_about(complaint, each.identity)]
            if len(named) > 1 and immutable_fields(complaint):
                # The server names no namespace, and the advice to delete must not hit a namesake.
                for each in (each for each in named if each.identity not in found.refusals):
                    alone = objects.rehearse(kubectl, [each.body])
                    found.refusals[each.identity] = kubectl.masked("\n".join(objects.complaints(alone)))
            else:
                for each in named:
                    found.refusals.setdefault(each.identity, kubectl.masked(complaint))
        passing = [each for each in targets if each.identity not in found.refusals]
        targets = [each for each in passing if each.live] if len(passing) < len(targets) else []
    return found


def immutable_fields(complaint: str) -> list[str]:
    return list(dict.fromkeys(_IMMUTABLE.findall(complaint)))
