"""One render, from a config to checked objects and node files."""
