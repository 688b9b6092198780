"""Tests in which real Kubernetes programs judge what the command line prints."""
