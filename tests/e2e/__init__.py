"""Tests that follow the manual on a real node."""
