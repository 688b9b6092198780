"""The command line of `python -m tools.pack_schemas`."""

import json
from pathlib import Path

import click

from tools.pack_schemas.inputs import PROGRAMS, SERVERS, PackError
from tools.pack_schemas.layout import dumps
from tools.pack_schemas.observe import observe
from tools.pack_schemas.pack import pack
from tools.pack_schemas.probe import probe
from tools.pack_schemas.programs import record
from tools.pack_schemas.ranges import version
from tools.testbed.programs import Unavailable

ROOT = Path(__file__).parents[2]


@click.command()
@click.option("--check", is_flag=True, help="Write nothing to schemas/; exit 1 if it is out of date.")
@click.option(
    "--observe",
    "to_observe",
    type=int,
    multiple=True,
    metavar="MINOR",
    help="First record what the real API server of this minor, such as 34, reports. Repeats.",
)
@click.option(
    "--record",
    "to_record",
    type=int,
    multiple=True,
    metavar="MINOR",
    help="First record the flags and gates of this minor's kubelet and kube-proxy. Repeats.",
)
@click.option(
    "--probe",
    "to_probe",
    type=int,
    multiple=True,
    metavar="MINOR",
    help="Then exit 1 if this minor's server accepts what our required fields or enums refuse. Repeats.",
)
def main(
    check: bool, to_observe: tuple[int, ...], to_record: tuple[int, ...], to_probe: tuple[int, ...]
) -> None:
    """Rebuild schemas/ from upstream's definitions and the files in tools/pack_schemas/data/."""
    try:
        for minor in to_observe:
            (SERVERS / f"{version(minor)}.json").write_text(dumps(observe(minor)), encoding="utf-8")
        for minor in sorted(to_record):
            (PROGRAMS / f"{version(minor)}.json").write_text(dumps(record(minor)), encoding="utf-8")
        files = pack(cache=ROOT / ".testbed" / "downloads")
        outcomes = [_write(name, text, check) for name, text in files.items()]
        outcomes += [_probe(files["kubernetes.json"], minor) for minor in to_probe]
    except (PackError, Unavailable) as error:
        raise click.ClickException(str(error)) from error
    if not all(outcomes):
        raise SystemExit(1)


def _write(name: str, text: str, check: bool) -> bool:
    """Whether the file is up to date afterwards."""
    path = ROOT / "schemas" / name
    if path.exists() and path.read_bytes() == text.encode():
        return True
    if not check:
        path.write_bytes(text.encode())
    click.echo(f"{'out of date:' if check else 'wrote'} schemas/{name}")
    return not check


def _probe(packed: str, minor: int) -> bool:
    findings = probe(json.loads(packed), minor)
    click.echo(f"{version(minor)}: the server enforces {len(findings.enforced)} constraints")
    for constraint in sorted(findings.not_enforced):
        click.echo(f"  but not: {constraint}")
    return not findings.not_enforced


if __name__ == "__main__":
    main()
