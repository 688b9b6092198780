"""python -m gen.commands.build [FOLDER]: makes what gen.files.precompiled reads.

The package's build runs it. The results go beside their sources, or into the same layout under FOLDER.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from gen.addons.library import Library
from gen.diagnostics import InputError
from gen.files.precompiled import precompile_yaml, store
from gen.files.shipped import SCHEMAS, TEMPLATES
from gen.sources.jinja.built_in import BuiltInSandbox
from gen.sources.jinja.table_template import TableTemplate


def _results() -> Iterator[tuple[Path, str]]:
    yield from map(precompile_yaml, (*SCHEMAS.rglob("*.yaml"), *TEMPLATES.glob("*/addon.yaml")))
    for addon in Library().find().values():
        sandbox = BuiltInSandbox(addon.folder)
        for path in addon.folder.rglob("*.j2"):
            yield sandbox.precompile(path, path.read_text(encoding="utf-8"))
        if addon.tables:
            tables = TableTemplate(addon, sandbox)
            yield sandbox.precompile(Path(tables.name), tables.program.text)


def main(folder: str | Path = TEMPLATES.parent) -> None:
    try:
        results = list(_results())
    except InputError as error:
        sys.exit("\n".join(f"{found.origin}: error: {found.message}" for found in error.diagnostics))
    for path, text in results:
        store(folder / path.relative_to(TEMPLATES.parent), text)


if __name__ == "__main__":
    main(*sys.argv[1:])
