"""The rules that only `apply` can break, as they need a cluster."""

from gen.diagnostics.rules import fatal, warning

IMMUTABLE_CHANGE = fatal(
    "immutable-change", "The API server would refuse to change a field of an object that exists."
)
FIELD_CONFLICT = fatal(
    "field-conflict", "Another manager, such as an autoscaler or Helm, has set a field to another value."
)
NOT_OURS = fatal("not-ours", "An object of the config exists, and is another owner's or a real Node.")
INCOMPLETE_APPLY = fatal(
    "incomplete-apply", "`apply` failed or was interrupted half-way. Running it again finishes the job."
)
NOT_CONFIRMED = fatal(
    "not-confirmed", "`apply` has changes to make, and got neither `--yes` nor a yes on a terminal."
)
SILENT_API = fatal("silent-api", "An API group does not answer, so `apply` cannot tell what is left in it.")
UNSEARCHED_API = warning(
    "unsearched-api", "An API group of the config's own does not answer, so `apply` did not search it."
)
STILL_THERE = fatal("still-there", "An object that `apply --prune` deleted is held back by a finalizer.")
