"""A results folder on disk."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from weka_gudel.errors import InputError
from weka_gudel.store import exports
from weka_gudel.store.atomic import write_text
from weka_gudel.store.manifest import FoldId, Manifest
from weka_gudel.store.members import UNREADABLE, MemberArrays, read_members, write_members
from weka_gudel.store.records import FoldRecord
from weka_gudel.store.study import Study

_log = logging.getLogger(__name__)

MANIFEST, REPORT, FIGURES = "manifest.json", "report.html", "figures"
_EXPORTS = ("results.arff", "summary.arff", "instances.arff", "curves.arff")
OUR_NAMES = ("folds", "members", REPORT, *_EXPORTS)


class Folder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest

    @classmethod
    def open(cls, path: Path) -> "Folder":
        if not (path / MANIFEST).is_file():
            raise InputError(f"{path} is not a results folder: it has no {MANIFEST}.")
        return cls(path, Manifest.read(path / MANIFEST))

    @classmethod
    @contextmanager
    def claim(
        cls, path: Path, manifest: Manifest, check_same: Callable[[Manifest], None]
    ) -> Iterator["Folder"]:
        """Create the folder, or reopen one whose manifest passes `check_same`, for this process."""
        from filelock import FileLock, Timeout

        def stored() -> "Folder | None":
            if (path / MANIFEST).exists():
                folder = cls.open(path)
                check_same(folder.manifest)
                return folder
            if taken := [name for name in OUR_NAMES if (path / name).exists()]:
                raise InputError(
                    f"{path} holds {taken[0]} but no {MANIFEST}, so it is not ours to overwrite. "
                    "Choose another folder for -o."
                )
            return None

        # The system frees this kind of lock when its process dies.
        lock = FileLock(path / ".lock", blocking=False)
        try:
            stored()  # Before the lock too: a folder that is refused stays untouched.
            path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"{path} is in use by another run. Wait for it to end.") from None
        except OSError as error:
            raise InputError(f"{path} cannot be a results folder: {error.strerror}.") from None
        try:
            folder = stored()
            if folder is None:
                write_text(path / MANIFEST, [manifest.to_json()])
            yield folder or cls(path, manifest)
        finally:
            lock.release()

    def read_study(self) -> Study:
        """Read the finished folds. A damaged one counts as missing."""
        study = Study(self.manifest)
        for fold in self.manifest.all_fold_ids():
            path = self._file("folds", fold)
            try:
                record = FoldRecord.read(path)
                if record.id != fold:
                    raise ValueError("it belongs to another fold")
                study.records[fold] = record
            except FileNotFoundError:
                continue
            except UNREADABLE:
                _log.warning("%s is damaged, so that fold counts as missing.", path)
        return study

    def save_fold(self, record: FoldRecord, members: MemberArrays | None) -> None:
        # Members first: the fold's own file is what marks it as finished.
        if members is not None:
            write_members(self._file("members", record.id), members)
        record.write(self._file("folds", record.id))

    def has_members(self, fold: FoldId) -> bool:
        return self._file("members", fold).is_file()

    def members(self, fold: FoldId) -> MemberArrays:
        return read_members(self._file("members", fold))

    def export(self, study: Study) -> None:
        write_text(self.path / "results.arff", exports.results_arff(study))
        write_text(self.path / "summary.arff", exports.summary_arff(study))
        if self.manifest.settings.get("curves"):
            write_text(self.path / "curves.arff", exports.curves_arff(study))
        if self.manifest.settings["instances"]:
            write_text(self.path / "instances.arff", exports.instances_arff(study))

    def _file(self, kind: str, fold: FoldId) -> Path:
        dataset = safe_name(fold.dataset, self.manifest.datasets[fold.dataset].name)
        model = safe_name(fold.model, str(self.manifest.models[fold.model]))
        return self.path / kind / dataset / model / f"run{fold.run}-fold{fold.fold}.npz"


def safe_name(index: int, name: str) -> str:
    """The number makes it unique; the rest is for people, and safe on every file system."""
    return "-".join([str(index + 1), *re.findall("[A-Za-z0-9]+", name[:40])])
