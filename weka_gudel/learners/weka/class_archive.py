"""Java's class-data archive in the user's cache folder, which shortens the start.

One run notes which classes it loads, and the next start makes the archive of them. So a machine
that is used only once pays nothing. Java checks an archive, and does without one that is stale or
damaged. If the folder cannot be written, there is none.
"""

import hashlib
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from weka_gudel.errors import GudelError
from weka_gudel.files import store_bytes

# Each Java, and each installation of ours, has its own archive of about 20 MB.
_ARCHIVES_KEPT = 4
_DUMP_SECONDS = 60
# After this long, the files of a killed process go, and a Java that failed may try again.
_LEFT_OVER_SECONDS = 24 * 3600
# JPype starts Java with it. An archive that was made without it cannot supply Java's modules.
_JPYPES_FLAG = "--enable-native-access=ALL-UNNAMED"


class ClassArchive:
    """The archive for the Java whose virtual machine is `library`, with these jars and flags."""

    def __init__(self, library: Path, jars: list[Path], flags: list[str]) -> None:
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in (library, *jars)]
        name = hashlib.sha256(repr((stamps, flags)).encode()).hexdigest()[:20]
        self._folder = user_cache_path("weka-gudel", appauthor=False) / "java"
        self._archive, self._classes = self._folder / f"{name}.jsa", self._folder / f"{name}.list"
        self._notes = self._folder / f"{name}-{os.getpid()}.part"
        self._failure = self._folder / f"{name}.failed"
        self._was_given = False
        self._dump = [
            *(str(library.parents[2] / "bin" / "java"), "-Xshare:dump"),
            *("-XX:+IgnoreUnrecognizedVMOptions", _JPYPES_FLAG, *flags),
            *("-cp", os.pathsep.join(map(str, jars))),
        ]

    def flags(self) -> list[str]:
        """The flags with which the next start uses the archive, or takes notes for one."""
        with suppress(OSError):
            self._tidy()
            if self._classes.exists():
                self._make()
            self._was_given = self._archive.exists()
            if self._was_given:
                return [f"-XX:SharedArchiveFile={self._archive}", "-XX:+VerifySharedSpaces"]
            if not self._failure.exists():
                self._notes.touch()
                return [f"-XX:DumpLoadedClassList={self._notes}"]
        return []

    def keep_notes(self, is_refused: bool) -> None:
        """Keep the list of classes after a whole run, and delete an archive that Java refused."""
        with suppress(OSError, GudelError):
            if self._was_given and is_refused:
                self._archive.unlink()
                self._failure.touch()
            store_bytes(self._classes, self._notes.read_bytes().rpartition(b"\n")[0] + b"\n")
            self._notes.unlink()

    def _make(self) -> None:
        """If the process ends meanwhile, a later run just takes notes again."""
        taken = self._classes.replace(self._notes.with_suffix(".taken"))  # Only one process can.
        made = self._notes.with_suffix(".new")
        try:
            subprocess.run(
                [*self._dump, f"-XX:SharedClassListFile={taken}", f"-XX:SharedArchiveFile={made}"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=self._folder,
                timeout=_DUMP_SECONDS,
                check=True,
            )
            made.replace(self._archive)
        except (OSError, subprocess.SubprocessError):
            self._failure.touch()
        finally:
            made.unlink(missing_ok=True)
            taken.unlink(missing_ok=True)

    def _tidy(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        ages = {path: time.time() - path.stat().st_mtime for path in self._folder.iterdir()}
        archives = sorted((path for path in ages if path.suffix == ".jsa"), key=ages.__getitem__)
        for path, age in ages.items():
            is_left_over = path.suffix not in (".jsa", ".list") and age > _LEFT_OVER_SECONDS
            if is_left_over or path in archives[_ARCHIVES_KEPT:]:
                path.unlink(missing_ok=True)
