"""Facts about Kubernetes, as pure functions. A parser raises ValueError with a reason fit for users."""
