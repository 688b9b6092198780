"""genmanifests beside `helm template` and `kustomize build`, as whole processes."""
