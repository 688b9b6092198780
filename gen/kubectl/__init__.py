"""The way to a cluster, which is the user's own kubectl."""
