"""Whole runs, apart from the command line."""
