"""A whole Kubernetes node, made of the real programs, inside namespaces of its own."""
