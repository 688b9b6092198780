"""A Corefile's rules, for whatever holds or serves one."""
