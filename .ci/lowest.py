"""Runs the quick tests with the lowest declared version of each of the product's own dependencies."""

import subprocess
import sys
import tomllib
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).parents[1]
project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
declared = [*project["dependencies"], *extras["local"], *extras["voice"]]
floors = [one.partition(",")[0].replace(">=", "==") for one in declared if ">=" in one]
tools = [one for one in extras["dev"] if one not in ("build", "import-linter", "ruff")]
venv = user_cache_path("showonce-tests", ensure_exists=True) / "lowest"
uv, python = [sys.executable, "-m", "uv", "--quiet"], venv / "bin/python"
subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, venv], check=True)
install = ["pip", "install", "--python", python, "--editable", f"{ROOT}[local,voice]", *floors, *tools]
subprocess.run([*uv, *install], check=True)
sys.exit(subprocess.call([python, "-m", "pytest", "-q", "-m", "not slow", *sys.argv[1:]], cwd=ROOT))
