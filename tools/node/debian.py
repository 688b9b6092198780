"""Root file systems unpacked from Debian's packages. Nothing is installed, and no package's script runs."""

import fcntl
import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.testbed import programs


def unpacked(*packages: str) -> Path:
    """A folder with `packages` and all that they depend on, made the first time it is asked for."""
    digest = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:12]
    tree = programs.root() / f"debian-{digest}"
    tree.parent.mkdir(parents=True, exist_ok=True)
    with tree.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not tree.exists():
            with tempfile.TemporaryDirectory(dir=tree.parent) as name:
                scratch = Path(name)
                _unpack(_download(packages, scratch), scratch / "tree")
                shutil.move(scratch / "tree", tree)
    return tree


def _download(packages: tuple[str, ...], scratch: Path) -> list[Path]:
    # With a state of its own, apt takes nothing as installed and leaves the machine's lists alone.
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "status").touch()
    (scratch / "apt.conf").write_text(
        f'Dir::State "{scratch}"; Dir::State::status "{scratch}/status"; Dir::Cache "{scratch}";\n'
        'APT::Sandbox::User "root"; APT::Install-Recommends "false";\n'
        "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n"
        "#clear APT::Update::Post-Invoke-Success;\n"
    )
    apt = ["apt-get", "--quiet", "--config-file", "apt.conf"]
    _run(scratch, *apt, "update")
    plan = _run(scratch, *apt, "--simulate", "install", *packages)
    _run(scratch, *apt, "download", *(line.split()[1] for line in plan.splitlines() if line[:5] == "Inst "))
    return sorted(scratch.glob("*.deb"))


def _unpack(archives: list[Path], tree: Path) -> None:
    for name in ("bin", "sbin", "lib", "lib64"):
        (tree / "usr" / name).mkdir(parents=True)
        (tree / name).symlink_to(f"usr/{name}")
    for archive in archives:
        # dpkg-deb's own extraction would replace those links with folders.
        extract = 'dpkg-deb --fsys-tarfile "$0" >"$0.tar" && tar -xf "$0.tar" --keep-directory-symlink'
        _run(tree, "sh", "-c", f"{extract} --exclude=./usr/share/doc --exclude=./usr/share/locale", archive)
    _link_alternatives(tree)


def _link_alternatives(tree: Path) -> None:
    """What the packages' scripts would have done, and BusyBox for each command that is still absent."""
    for family in ("iptables", "ip6tables"):
        for suffix in ("", "-save", "-restore"):
            (tree / "usr/sbin" / f"{family}{suffix}").symlink_to("xtables-nft-multi")
    present = {path.name for path in tree.glob("usr/*bin/*")}
    for command in set(_run(tree, tree / "bin/busybox", "--list").split()) - present:
        (tree / "usr/bin" / command).symlink_to("busybox")


def _run(folder: Path, *command: str | Path) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout
