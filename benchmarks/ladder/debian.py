"""Getting Debian's packages without starting any service."""

import shutil
import subprocess
import tempfile
from os.path import normpath
from pathlib import Path

from ..apps.base import run

APT = ("apt-get", "--yes", "--quiet", "-o", "DPkg::Lock::Timeout=600")


def install(*packages: str) -> None:
    """Install libraries and programs. A package that brings a service is for `unpack`."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *packages]
    if subprocess.run(query, capture_output=True, text=True).stdout.split() != ["installed"] * len(packages):
        run(*APT, "update")
        run(*APT, "install", "--no-install-recommends", *packages, env={"DEBIAN_FRONTEND": "noninteractive"})


def unpack(root: Path, version: str, *packages: str) -> None:
    """Put the packages' files under `root`. Installing a web app would set up Apache and a database."""
    shutil.rmtree(root, ignore_errors=True)
    run(*APT, "update")
    with tempfile.TemporaryDirectory() as folder:
        run(*APT, "download", *packages, cwd=Path(folder))
        for archive in Path(folder).glob("*.deb"):
            found = run("dpkg-deb", "--field", archive, "Version").strip()
            if not found.split(":")[-1].startswith(version):
                raise RuntimeError(f"The tasks are written for {version}, but Debian offers {archive.name}")
            run("dpkg-deb", "--extract", archive, root)
    _repoint_links(root)


def replace(path: Path, old: str, new: str) -> None:
    """Change a path that Debian wrote into a program."""
    text = path.read_text()
    if old not in text:
        raise RuntimeError(f"{path} does not hold {old}")
    path.write_text(text.replace(old, new))


def _repoint_links(root: Path) -> None:
    """Links expect to stand under `/`. Those to installed libraries lead there, and the rest stay inside."""
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        target = Path(normpath("/" / link.parent.relative_to(root) / link.readlink()))
        inside = root / target.relative_to("/")
        library = target.is_relative_to("/usr") and not (inside.is_symlink() or inside.exists())
        link.unlink()
        link.symlink_to(target if library else inside)
