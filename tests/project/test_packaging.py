"""Installed from a wheel or a git URL, genmanifests carries its templates and schemas with it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGED = ["pyproject.toml", "README.md", ".gitignore", "gen", "templates", "schemas", "tools"]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
WITHOUT_PARSERS = """
import os, jinja2, gen.__main__, gen.files.precompiled
assert gen.__file__.startswith(os.getcwd())
del jinja2.Environment._parse, gen.files.precompiled.parse_shipped
gen.__main__.run()
"""


def run(*command: str | Path, cwd: Path) -> str:
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path: Path) -> Path:
    """A copy of the working tree, so that edits not yet committed are tested too."""
    copy = tmp_path / "source"
    copy.mkdir()
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", "_precompiled")
            )
        else:
            shutil.copy(ROOT / name, copy)
    return copy


def install(requirement: str | Path, folder: Path) -> Path:
    """The `genmanifests` command of a new virtual environment that holds `requirement`."""
    venv.create(folder, symlinks=True)
    run(*PIP, "--python", folder / "bin" / "python", "install", "--no-deps", requirement, cwd=folder)
    # Lends our libraries, to save fetching them. Python follows no .pth file in a folder added this
    # way, so the editable install of this checkout stays out of reach.
    (site_packages,) = folder.glob("lib/python*/site-packages")
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "genmanifests"


def render_elsewhere(genmanifests: Path, folder: Path) -> str:
    folder.mkdir()
    shutil.copy(ROOT / "config.yaml", folder)
    return run(genmanifests, "render", "config.yaml", cwd=folder)


@pytest.fixture(scope="module")
def checkouts_render() -> str:
    manifests = run(sys.executable, "-m", "gen", "render", "config.yaml", cwd=ROOT)
    assert "kind: DaemonSet" in manifests
    return manifests


def test_a_wheel_renders_from_another_folder(source: Path, tmp_path: Path, checkouts_render: str) -> None:
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", "dist", source, cwd=tmp_path)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    genmanifests = install(wheel, tmp_path / "venv")
    shutil.rmtree(source)

    assert render_elsewhere(genmanifests, tmp_path / "elsewhere") == checkouts_render


def test_another_installer_keeps_what_the_build_made(
    source: Path, tmp_path: Path, checkouts_render: str
) -> None:
    """PACKAGING_PYTHON may name a second Python that has our libraries."""
    python = os.environ.get("PACKAGING_PYTHON", sys.executable)
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
    (wheel,) = source.glob("dist/*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if re.search("__pycache__|cpython", name)]
    run(sys.executable, "-m", "installer", "--no-compile-bytecode", "--destdir", "root", wheel, cwd=tmp_path)
    (package,) = tmp_path.glob("root/**/gen/__main__.py")
    shutil.rmtree(source)

    rendered = run(python, "-c", WITHOUT_PARSERS, "render", ROOT / "config.yaml", cwd=package.parents[1])
    assert rendered == checkouts_render


@pytest.mark.parametrize("name", ["templates/kubelet/broken.j2", "schemas/broken.yaml"])
def test_a_file_that_does_not_compile_fails_the_build_at_its_line(source: Path, name: str) -> None:
    (source / name).write_text("a: b\nc: {% if %}\n")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    result = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert result.returncode != 0
    assert f"{name}:2:" in result.stderr
    assert not list(source.glob("dist/*.whl"))


@pytest.mark.parametrize(
    ("module", "suffix"), [("files/yaml/scalars.py", ".json"), ("sources/jinja/rewriter.py", ".py")]
)
def test_an_edit_to_the_code_outdates_what_it_made(source: Path, module: str, suffix: str) -> None:
    def build() -> set[Path]:
        run(sys.executable, "-m", "gen.commands.build", cwd=source)
        return set(source.glob(f"templates/kubelet/_precompiled/*{suffix}"))

    before = build()
    with (source / "gen" / module).open("a") as code:
        code.write("# An edit.\n")
    after = build()
    assert len(after) == len(before) > 0
    assert after.isdisjoint(before)


def test_an_install_from_git_renders_from_another_folder(
    source: Path, tmp_path: Path, checkouts_render: str
) -> None:
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *author, "commit", "--message", "Snapshot", cwd=source)
    genmanifests = install(f"git+{source.as_uri()}", tmp_path / "venv")
    shutil.rmtree(source)

    assert render_elsewhere(genmanifests, tmp_path / "elsewhere") == checkouts_render
