"""An app from a Debian package on PHP's built-in server. Its settings find the data folder in APP_DATA."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

import psutil

from ..apps.base import App, run


class PhpApp(App):
    public: ClassVar[str]  # the folder to serve, within the package

    @property
    def root(self) -> Path:
        """Where the package is unpacked."""
        return self.installed / "root"

    def environment(self) -> dict[str, str]:
        return {"APP_DATA": str(self.data), "PHP_CLI_SERVER_WORKERS": "4"}

    def command(self) -> Sequence[str | Path]:
        settings = {
            "session.save_path": self.data / "sessions",
            "session.gc_maxlifetime": 86400,
            "sys_temp_dir": self.data / "tmp",
            "date.timezone": "UTC",
            "max_execution_time": 0,  # the machine may be busy
            "sendmail_path": "true",
        }
        options = [f"-d{name}={value}" for name, value in settings.items()]
        return ["php", *options, "-S", f"127.0.0.1:{self.port}", "-t", self.root / self.public]

    def launch(self) -> None:
        for name in ("sessions", "tmp"):
            (self.data / name).mkdir(exist_ok=True)
        super().launch()

    def halt(self) -> None:
        if self.process.poll() is None:
            for worker in psutil.Process(self.process.pid).children(recursive=True):  # they would outlive it
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        super().halt()

    def php(self, script: Path, *arguments: str | Path, data: Path) -> str:
        return run("php", script, *arguments, cwd=script.parent, env={"APP_DATA": str(data)})
