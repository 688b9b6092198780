"""`kustomization`: what the user's kustomize builds from local files."""
