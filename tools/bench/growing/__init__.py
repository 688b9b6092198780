"""The rows of the growth table. Each writes its input into an empty folder, and gives the command."""

from tools.bench.growing import comparisons, configs, imports, manifests, sources

WORKS = [*configs.WORKS, *sources.WORKS, *manifests.WORKS, *comparisons.WORKS, *imports.WORKS]
