"""Serves MiniWoB++ so that opening a task's address starts the episode that the server chose."""

import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from uv import find_uv_bin

from ..apps.base import CACHE

RELEASE = "1.1.0"
REWARD_WAIT_SECONDS = 2
_STARTER = Path(__file__).with_name("episode.js").read_text(encoding="utf-8")


def installed_pages() -> Path:
    """The package's `html` folder, fetched from PyPI on first use."""
    folder = CACHE / f"miniwob-{RELEASE}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as work:
            install = [find_uv_bin(), "pip", "install", "--quiet", "--no-deps", "--target", work]
            subprocess.run([*install, f"miniwob=={RELEASE}"], check=True)
            Path(work, "miniwob", "html").rename(folder)
    return folder


@dataclass
class Episode:
    number: int
    seed: int
    ended: threading.Event = field(default_factory=threading.Event)
    raw_reward: float | None = None

    def reward(self) -> float | None:
        """The first reward given, so reloading earns no second try. None if the episode never ended."""
        self.ended.wait(REWARD_WAIT_SECONDS)
        return self.raw_reward


class Episodes(ThreadingHTTPServer):
    def __init__(self, pages: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(pages)))
        self.played: list[Episode] = []

    def __enter__(self) -> "Episodes":
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def url(self, task: str) -> str:
        return f"http://127.0.0.1:{self.server_port}/miniwob/{task}.html"

    def begin(self, seed: int) -> Episode:
        """Every task page opened from now on plays this seed."""
        self.played.append(Episode(len(self.played), seed))
        return self.played[-1]


class _Handler(SimpleHTTPRequestHandler):
    server: Episodes  # pyright: ignore[reportIncompatibleVariableOverride]

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        file = Path(self.translate_path(self.path))
        if address.path == "/reward":
            query = parse_qs(address.query)
            episode = self.server.played[int(query["episode"][0])]
            if not episode.ended.is_set():
                episode.raw_reward = float(query["reward"][0])
                episode.ended.set()
            self._send(b"")
        elif file.suffix == ".html" and file.is_file():
            episode = self.server.played[-1]
            starter = (
                f'<script data-seed="{episode.seed}" data-episode="{episode.number}">{_STARTER}</script>'
            )
            self._send(file.read_bytes().replace(b"</body>", f"{starter}</body>".encode()))
        else:
            super().do_GET()

    def end_headers(self) -> None:
        if not urlsplit(self.path).path.endswith((".html", "/reward")):
            self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def _send(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests would bury the scores."""
