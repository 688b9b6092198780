"""The command line of `python -m tools.pack_schemas`."""

from pathlib import Path

import click

from tools.pack_schemas.inputs import PackError
from tools.pack_schemas.pack import pack

ROOT = Path(__file__).parents[2]


@click.command()
@click.option("--check", is_flag=True, help="Write nothing to schemas/; exit 1 if it is out of date.")
def main(check: bool) -> None:
    """Rebuild schemas/ from upstream's definitions and the files in tools/pack_schemas/data/."""
    try:
        files = pack(cache=ROOT / ".testbed" / "downloads")
    except PackError as error:
        raise click.ClickException(str(error)) from error
    stale = False
    for name, text in files.items():
        path = ROOT / "schemas" / name
        if not path.exists() or path.read_bytes() != text.encode():
            stale = True
            click.echo(f"{'out of date:' if check else 'wrote'} schemas/{name}")
            if not check:
                path.write_bytes(text.encode())
    if check and stale:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
