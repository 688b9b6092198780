"""CustomResourceDefinitions and their resources."""
