"""The rules that only `apply` can break, as they need a cluster."""

from gen.diagnostics.rules import fatal, warning

IMMUTABLE_CHANGE = fatal(
    "immutable-change", "The API server would refuse to change a field of an object that exists."
)
FIELD_CONFLICT = fatal(
    "field-conflict", "Another manager, such as an autoscaler or Helm, has set a field to another value."
)
NOT_OURS = fatal(
    "not-ours",
    "An object that the config renders already exists in the cluster, and belongs to another owner or is a "
    "real Node.",
)
INCOMPLETE_APPLY = fatal(
    "incomplete-apply", "`apply` failed or was interrupted half-way. Running it again finishes the job."
)
NOT_CONFIRMED = fatal(
    "not-confirmed", "`apply` has changes to make, but you did not pass `--yes` or answer yes on a terminal."
)
SILENT_API = fatal(
    "silent-api",
    "An API group does not answer, so `apply` cannot search it for objects that the config no longer "
    "renders.",
)
UNSEARCHED_API = warning(
    "unsearched-api",
    "An API group that the config itself installs does not answer, so `apply` did not search it for "
    "objects that the config no longer renders.",
)
STILL_THERE = fatal("still-there", "An object that `apply --prune` deleted is held back by a finalizer.")
