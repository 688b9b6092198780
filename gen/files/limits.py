"""The bounds on input. Past one of them we refuse, by name, before time or memory runs out."""

MIB = 1024 * 1024

CONFIG_BYTES = 8 * MIB
MANIFEST_BYTES = 256 * MIB
NESTING = 100
ALIAS_NODES = 1_000_000
ALIAS_BYTES = 64 * MIB
OBJECTS = 200_000
CHECKED_OBJECTS = 500_000  # for `validate`, which does not hold them
TEMPLATE_STEPS = 2_000_000
TEMPLATE_BYTES = 128 * MIB
PROGRAM_SECONDS = 120
PROGRAM_BYTES = MANIFEST_BYTES
