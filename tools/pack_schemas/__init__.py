"""Builds `schemas/` from upstream's definitions and from what real Kubernetes binaries report."""
