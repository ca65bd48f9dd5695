"""Java's class-data archive in the user's cache folder, which takes a third off a short run.

One run notes which classes it loads, and the next start makes the archive of them. So a machine
that is used only once pays nothing. Java checks an archive, and does without one that is stale or
damaged. If the folder cannot be written, there is none.
"""

import hashlib
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from weka_gudel.errors import GudelError
from weka_gudel.store.atomic import write_bytes

# Each Java, and each installation of ours, has its own archive of about 20 MB.
_ARCHIVES_KEPT = 4
_DUMP_SECONDS = 60


class ClassArchive:
    """For the Java whose virtual machine is `library`, with these jars and flags."""

    def __init__(self, library: Path, jars: list[Path], flags: list[str]) -> None:
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in (library, *jars)]
        name = hashlib.sha256(repr((stamps, flags)).encode()).hexdigest()[:20]
        self._folder = user_cache_path("weka-gudel", appauthor=False) / "java"
        self._archive, self._classes = self._folder / f"{name}.jsa", self._folder / f"{name}.list"
        self._notes = self._folder / f"{name}-{os.getpid()}.part"
        self._dump = [
            *(str(library.parents[2] / "bin" / "java"), "-Xshare:dump"),
            *("-XX:+IgnoreUnrecognizedVMOptions", *flags),
            *("-cp", os.pathsep.join(map(str, jars))),
        ]

    def flags(self) -> list[str]:
        """For the start that follows."""
        with suppress(OSError, subprocess.SubprocessError):
            if self._classes.exists() and not self._archive.exists():
                self._make()
            if self._archive.exists():
                return [f"-XX:SharedArchiveFile={self._archive}", "-XX:+VerifySharedSpaces"]
            self._tidy()
            self._notes.touch()
            return [f"-XX:DumpLoadedClassList={self._notes}"]
        return []

    def keep_notes(self) -> None:
        """Once a run has loaded what runs usually need."""
        with suppress(OSError, GudelError):
            write_bytes(self._classes, self._notes.read_bytes().rpartition(b"\n")[0] + b"\n")
            self._notes.unlink()

    def _make(self) -> None:
        # Other processes find an empty archive meanwhile, and for good if Java cannot make one.
        self._archive.touch(exist_ok=False)
        made = self._notes.with_suffix(".new")
        files = f"-XX:SharedClassListFile={self._classes}", f"-XX:SharedArchiveFile={made}"
        try:
            subprocess.run(
                [*self._dump, *files],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=self._folder,
                timeout=_DUMP_SECONDS,
                check=True,
            )
            made.replace(self._archive)
        finally:
            made.unlink(missing_ok=True)
            self._classes.unlink(missing_ok=True)

    def _tidy(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for ending in ("jsa", "list", "part", "new"):
            files = sorted(self._folder.glob(f"*.{ending}"), key=lambda own: -own.stat().st_mtime)
            for old in files[_ARCHIVES_KEPT - 1 :]:
                old.unlink(missing_ok=True)
