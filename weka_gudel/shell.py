"""Commands that we print, quoted for the user's shell: a POSIX one, or those of Windows."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def quote(word: str) -> str:
    """Quote a word for the shell. Windows gets double quotes, which cmd and PowerShell take."""
    if not IS_WINDOWS:
        return shlex.quote(word)
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # The space makes it quote the word, with its backslashes as a program's arguments need them.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))
