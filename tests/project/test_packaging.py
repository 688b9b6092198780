"""Installed from a wheel or a git URL, genmanifests carries its templates and schemas with it."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGED = ["pyproject.toml", "README.md", ".gitignore", "gen", "templates", "schemas", "tools"]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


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
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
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
    assert list(tmp_path.glob("venv/lib/*/site-packages/gen/templates/kube-proxy/__pycache__/*.j2.*"))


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
