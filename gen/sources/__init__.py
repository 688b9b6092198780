"""From an addon to objects, node files and diagnostics."""
