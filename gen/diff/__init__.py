"""What going from one state of a cluster to another changes, and what follows from that."""

from gen.diff.clusters import compare_sides
from gen.diff.model import Report, Side

__all__ = ["Report", "Side", "compare_sides"]
