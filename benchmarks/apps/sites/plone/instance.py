"""Zope's configuration, the same for seeding and for serving."""

from pathlib import Path

from Zope2.Startup.run import make_wsgi_app

CONFIGURATION = """
instancehome {home}
clienthome {home}
<zodb_db main>
    mount-point /
    cache-size 50000
    {storage}
</zodb_db>
"""


def start(storage: str):
    """Zope in the current folder, as a WSGI application."""
    home = Path.cwd()
    (home / "zope.conf").write_text(CONFIGURATION.format(home=home, storage=storage))
    return make_wsgi_app({}, str(home / "zope.conf"))


def file_storage(folder: Path, *options: str) -> str:
    lines = [f"path {folder}/Data.fs", f"blob-dir {folder}/blobs", *options]
    return "\n".join(["<filestorage>", *lines, "</filestorage>"])
