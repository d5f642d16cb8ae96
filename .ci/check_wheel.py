"""Compare a built wheel with the tree: a file that pyproject.toml misses works only when editable."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def source_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [Path(name) for name in names if (ROOT / name).is_file()]


def wheel_files(sources: list[Path]) -> set[str]:
    # Built from a copy, since setuptools would reuse the file lists that earlier builds left in the tree.
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources:
            Path(scratch, source).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / source, Path(scratch, source))
        build = subprocess.run(
            [sys.executable, "-m", "build", "--wheel", scratch], capture_output=True, text=True
        )
        if build.returncode:
            sys.exit(build.stdout + build.stderr)
        with zipfile.ZipFile(next(Path(scratch, "dist").glob("*.whl"))) as wheel:
            return {name for name in wheel.namelist() if ".dist-info/" not in name}


def main() -> None:
    sources = source_files()
    packages = {source.parts[0] for source in sources if source.parts[1:] == ("__init__.py",)}
    packages -= {"tests", "benchmarks"}
    expected = {f"showonce/{source.as_posix()}" for source in sources if source.parts[0] in packages}
    built = wheel_files(sources)
    problems = [f"missing from the wheel: {name}" for name in sorted(expected - built)]
    problems += [f"only in the wheel: {name}" for name in sorted(built - expected)]
    if problems:
        sys.exit("\n".join(problems))
    print(f"The wheel holds the tree's {len(built)} files.")


if __name__ == "__main__":
    main()
