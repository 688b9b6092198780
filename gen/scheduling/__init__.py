"""Which pod can run on which pool."""
