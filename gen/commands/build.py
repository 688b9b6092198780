"""python -m gen.commands.build: makes what gen.files.precompiled reads. The package's build runs it."""

from gen.files.precompiled import parse_shipped, store
from gen.files.shipped import SCHEMAS, TEMPLATES
from gen.sources.jinja.built_in import BuiltInSandbox


def main() -> None:
    for path in (*SCHEMAS.rglob("*.yaml"), *TEMPLATES.glob("*/addon.yaml")):
        store(path, parse_shipped(path))
    for path in TEMPLATES.glob("*/*.j2"):
        BuiltInSandbox(path.parent).precompile(path)


if __name__ == "__main__":
    main()
