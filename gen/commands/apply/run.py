"""The steps of one `apply`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from gen.commands.apply.guard import guard
from gen.commands.apply.leftovers import Leftover, Leftovers, find_leftovers
from gen.commands.apply.plan import Plan, make_plan
from gen.commands.apply.prune import prune
from gen.commands.apply.secrecy import masking
from gen.commands.apply.wait import wait
from gen.commands.apply.writing import Writer
from gen.diagnostics import Diagnostic, InputError, counted, refusal
from gen.diagnostics.rules import REQUIRED_FIELD
from gen.diff import Report
from gen.diff.output import subject
from gen.kube.manifest import Identity, Manifest
from gen.kubectl.client import Kubectl
from gen.kubectl.rules import INCOMPLETE_APPLY
from gen.pipeline.cluster import Cluster
from gen.pipeline.secrecy import concealing


class Options(NamedTuple):
    kubeconfig: str | None = None
    context: str | None = None
    only: Sequence[str] = ()
    dry_run: bool = False
    force_conflicts: bool = False
    prune: bool = False
    wait: bool = False
    timeout: float | None = None  # in seconds


class User(Protocol):
    def status(self, text: str) -> None:
        """What is going on now. It replaces the last status."""

    def announce(self, text: str) -> None:
        """A line that is shown at once, and stays."""

    def remark(self, text: str) -> None: ...

    def warn(self, diagnostics: Sequence[Diagnostic]) -> None: ...

    def show(self, context: str, report: Report) -> None: ...

    def confirm(self, context: str) -> None:
        """Returns only if the plan may be carried out."""


def apply(
    public: Cluster, cluster: Cluster, manifests: Sequence[Manifest], options: Options, user: User
) -> bool:
    """Whether the cluster differed. `public` has stand-ins, and `manifests` are a part of `cluster`."""
    owner = cluster.config.owner or ""
    if options.prune and not owner:
        hint = "add a line such as `owner: platform`, and apply once to label the objects"
        raise refusal(REQUIRED_FIELD, "--prune needs `owner` in the config, to tell what is ours", None, hint)
    kubectl = Kubectl(options.kubeconfig, options.context, masking(public, cluster))
    user.status("reaching the cluster")
    kubectl.connect()
    with concealing(cluster.secrets) as secrets:
        user.warn(secrets.concealed(guard(kubectl, cluster.config, cluster.manifests)))
    user.status(f"comparing {counted(len(manifests), 'object')}")
    plan = make_plan(kubectl, cluster, manifests, options.force_conflicts)
    user.status("looking for leftovers")
    leftovers = find_leftovers(kubectl, owner, cluster.manifests, options.only) if owner else Leftovers()
    user.warn(leftovers.warnings)
    doomed = leftovers.doomed if options.prune else []
    report = leftovers.added_to(plan.report, options.prune)
    user.show(kubectl.context, report)
    if not report.entries:
        user.remark("no differences")
    if options.dry_run:
        if plan.denials:
            user.remark("the server has not checked these changes, as this user may not make them")
        return bool(report.entries)
    if plan.obstacles or plan.denials:
        raise InputError([*plan.obstacles, *plan.denials])
    if plan.report.entries or doomed:
        user.confirm(kubectl.context)
    writer = Writer(kubectl, plan, user.status)
    with _accounting(plan, writer):
        writer.write(manifests)
    if plan.writes:
        user.remark(f"applied {counted(len(plan.writes), 'object')}")
    if doomed:
        _prune(kubectl, owner, doomed, user)
    if options.wait:
        with concealing(cluster.secrets):
            ready = wait(kubectl, manifests, options.timeout, user.announce)
        user.remark(f"{counted(ready, 'workload')} ready")
    return bool(report.entries)


def _prune(kubectl: Kubectl, owner: str, doomed: Sequence[Leftover], user: User) -> None:
    left = dict.fromkeys(each.manifest.identity for each in doomed)
    try:
        user.status(f"pruning {counted(len(doomed), 'object')}")
        for count, each in enumerate(prune(kubectl, owner, doomed), 1):
            del left[each.identity]
            user.status(f"pruning [{count:,}/{len(doomed):,}]")
    except (InputError, KeyboardInterrupt) as error:
        causes = error.diagnostics if isinstance(error, InputError) else ()
        message = f"everything is applied, but pruning {'stopped' if causes else 'was interrupted'}"
        hint = [*_lines("may be left", list(left)), "run the same command again to finish"]
        raise InputError([*causes, Diagnostic(INCOMPLETE_APPLY, message, None, "\n".join(hint))]) from None
    user.remark(f"pruned {counted(len(doomed) - len(left), 'object')}")
    for line in _lines("not pruned, as it went or changed since the plan", list(left)):
        user.remark(line)


@contextmanager
def _accounting(plan: Plan, writer: Writer) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt) as error:
        causes = error.diagnostics if isinstance(error, InputError) else ()
        done = [each.identity for each in plan.writes if each.identity in writer.applied]
        left = [each.identity for each in plan.writes if each.identity not in writer.applied]
        message = (
            f"{'stopped' if causes else 'interrupted'} with {len(done):,} of "
            f"{counted(len(plan.writes), 'object')} applied, and nothing pruned"
        )
        hint = [*_lines("applied", done), *_lines("not applied", left)]
        hint += [] if causes else ["the object that was on its way may have arrived"]
        hint += ["run the same command again to finish"]
        raise InputError([*causes, Diagnostic(INCOMPLETE_APPLY, message, None, "\n".join(hint))]) from None


def _lines(heading: str, identities: Sequence[Identity]) -> list[str]:
    groups: dict[object, list[Identity]] = {}
    for each in identities:
        groups.setdefault(each[:3], []).append(each)
    return [f"{heading}: {subject(each)}" for each in groups.values()]
