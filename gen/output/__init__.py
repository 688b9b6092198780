"""A render as text: a stream for kubectl, files for nodes, or a tree for a repository."""
