"""Real Kubernetes programs, installed on demand, and control planes made of them."""
