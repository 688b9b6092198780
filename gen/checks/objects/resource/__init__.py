"""Dynamic resource allocation: the kinds of resource.k8s.io, in the shapes that they have from 1.31."""
