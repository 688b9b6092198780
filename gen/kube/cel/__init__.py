"""CEL as Kubernetes has it, on the CEL project's own runtime, which is imported at its first use."""

from gen.kube.cel.syntax import escaped, is_available, syntax_problem, without_literals

__all__ = ["escaped", "is_available", "syntax_problem", "without_literals"]
