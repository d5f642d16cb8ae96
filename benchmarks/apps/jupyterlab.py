"""JupyterLab over a small folder of files."""

import json
import shutil
from collections.abc import Sequence
from hashlib import sha256
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from ..content import Snapshot
from .base import PASSWORD, App, Release

OLD_PINS = [
    *("jupyter-server==1.24.0", "nbclassic==0.3.7", "notebook==6.4.13", "jupyterlab-server==2.16.6"),
    *("jupyter-client==7.4.9", "traitlets==5.9.0", "ipython==8.12.3", "ipykernel==6.29.5"),
    "setuptools==75.8.0",
]
OFFLINE_FLAGS = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
ONLINE_EXTENSIONS = ["@jupyterlab/apputils-extension:announcements", "@jupyterlab/extensionmanager-extension"]
NOTEBOOK = {
    "cells": [{"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": []}],
    "metadata": {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}},
    "nbformat": 4,
    "nbformat_minor": 4,
}
FILES = {f"{name}.txt": f"Notes on {name}\n" for name in ["budget", "ideas", "meeting-notes", "todo"]}
FILES |= {f"{name}.ipynb": json.dumps(NOTEBOOK) for name in ["analysis", "forecast", "scratch", "totals"]}
FILES |= {"sales.csv": "product,units\nkettle,3\nlamp,5\n"}
FOLDERS = ["archive", "reports", "shared"]


class JupyterLab(App):
    name = "jupyterlab"
    versions: ClassVar[dict[Release, str]] = {"old": "3.0.18", "new": "4.6.7"}
    login_path = "/login"
    session_cookie = "username-"

    @property
    def files(self) -> Path:
        return self.data / "files"

    def install(self) -> None:
        self.install_python(f"jupyterlab=={self.version}", *(OLD_PINS if self.release == "old" else []))
        config = self.installed / "venv/etc/jupyter/labconfig/page_config.json"
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(json.dumps({"disabledExtensions": dict.fromkeys(ONLINE_EXTENSIONS, True)}))

    def environment(self) -> dict[str, str]:
        folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "share", "IPYTHONDIR": "ipython"}
        folders |= {
            f"JUPYTERLAB_{kept.upper()}_DIR": f"config/lab/{kept}" for kept in ["workspaces", "settings"]
        }
        path = f"{self.python.parent}:/usr/bin:/bin"
        return {"PATH": path} | {name: str(self.data / folder) for name, folder in folders.items()}

    def command(self) -> Sequence[str | Path]:
        salt = "0123456789ab"
        return [
            self.python.with_name("jupyter-lab"),
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={self.port}"),
            "--ServerApp.port_retries=0",
            f"--ServerApp.root_dir={self.files}",
            f"--ServerApp.password=sha256:{salt}:{sha256((PASSWORD + salt).encode()).hexdigest()}",
            "--FileContentsManager.delete_to_trash=False",
            *(OFFLINE_FLAGS if self.release == "new" else []),
        ]

    def prepare(self) -> None:
        self.files.mkdir(exist_ok=True)
        for path in self.files.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for folder in FOLDERS:
            (self.files / folder).mkdir()
        for name, text in FILES.items():
            (self.files / name).write_text(text)

    def reset(self) -> None:
        self._end_kernels()
        # The server remembers open tabs and settings; each case starts from the launcher.
        for saved in (self.data / "config/lab").rglob("*.jupyterlab-*"):
            saved.unlink()
        self.prepare()

    def _end_kernels(self) -> None:
        cookies = CookieJar()
        client = build_opener(ProxyHandler({}), HTTPCookieProcessor(cookies))
        client.open(f"{self.url}/login").close()
        token = next(cookie.value or "" for cookie in cookies if cookie.name == "_xsrf")
        form = urlencode({"_xsrf": token, "password": PASSWORD}).encode()
        with client.open(f"{self.url}/login?next=/api/sessions", form) as answer:
            sessions = json.load(answer)
        for session in sessions:
            address = f"{self.url}/api/sessions/{session['id']}"
            client.open(Request(address, method="DELETE", headers={"X-XSRFToken": token})).close()

    def snapshot(self) -> Snapshot:
        paths = {str(path.relative_to(self.files)): path for path in self.files.rglob("*")}
        return {
            ("folder" if path.is_dir() else "file", name): {"name": name} | _read(path)
            for name, path in paths.items()
            if ".ipynb_checkpoints" not in name  # made by merely opening a file
        }

    def clone(self, kind: str, name: str, new_name: str) -> None:
        shutil.copy(self.files / name, self.files / new_name)

    def rename(self, kind: str, name: str, new_name: str) -> None:
        (self.files / name).rename(self.files / new_name)


def _read(path: Path) -> dict[str, Any]:
    if path.is_dir():
        return {}
    if path.suffix != ".ipynb":
        return {"text": path.read_text(errors="replace")}
    cells = [cell for cell in json.loads(path.read_text())["cells"] if cell["source"]]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return {
        "cells": ["".join(cell["source"]) for cell in cells],
        "outputs": ["".join(out.get("text") or out.get("data", {}).get("text/plain", "")) for out in outputs],
    }
