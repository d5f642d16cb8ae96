"""Words for a command that a user is to paste into their own terminal."""

import re
import shlex
import subprocess
import sys


def quoted(word: str) -> str:
    """cmd.exe reads only double quotes, and PowerShell reads those too."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w./:\\=+-]+", word):
        return word
    return subprocess.list2cmdline([f" {word}"]).replace(" ", "", 1)  # the space has it add the quotes
