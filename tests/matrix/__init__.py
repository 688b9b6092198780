"""Our output for each minor, judged by that minor's own programs. Run by `make matrix`."""
