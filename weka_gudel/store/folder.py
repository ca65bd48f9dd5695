"""A results folder on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from weka_gudel.callers import Option
from weka_gudel.combiners.fit import Fit
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.files import MANIFEST, OUR_NAMES, safe_name, store_bytes
from weka_gudel.spec.keys import FoldId
from weka_gudel.spec.manifest import FORMAT_VERSION, Manifest
from weka_gudel.spec.options import Options
from weka_gudel.store import growth
from weka_gudel.store.manifest_file import manifest_json, read_manifest
from weka_gudel.store.members import member_arrays, members_bytes, trusted_members
from weka_gudel.store.npz import FOREIGN, Arrays, DamagedError, fault_of
from weka_gudel.store.record_file import read_record, record_bytes
from weka_gudel.store.records import FoldRecord, Records, current
from weka_gudel.store.upgrading import foreign_in_format_1


class Folder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest

    @classmethod
    def open(cls, path: Path) -> "Folder":
        if not (path / MANIFEST).is_file():
            raise InputError(f"{path} is not a results folder: it has no {MANIFEST}.")
        return cls(path, read_manifest(path / MANIFEST))

    @classmethod
    @contextmanager
    def claim(cls, path: Path, wanted: Manifest) -> Iterator["Folder"]:
        """Lock a new folder, or one to which `wanted` can be added, for this process."""
        from filelock import FileLock, Timeout

        # The system frees this kind of lock when its process dies.
        lock = FileLock(path / ".lock", blocking=False)
        try:
            cls._fit_for(path, wanted)  # Before the lock too: a refused folder stays untouched.
            path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"{path} is in use by another run. Wait for it to end.") from None
        except OSError as error:
            raise InputError(f"{path} cannot be a results folder: {error.strerror}.") from None
        try:
            yield cls._fit_for(path, wanted)
        finally:
            lock.release()

    @classmethod
    def _fit_for(cls, path: Path, wanted: Manifest) -> "Folder":
        if not (path / MANIFEST).exists():
            if taken := [name for name in OUR_NAMES if (path / name).exists()]:
                raise InputError(
                    f"{path} holds {taken[0]} but no {MANIFEST}, so it is not ours to overwrite. "
                    "Choose another folder for -o; any fits/ that you copy there spare training."
                )
            return cls(path, wanted)
        folder = cls.open(path)
        if conflicts := list(growth.conflicts(folder.manifest, wanted)):
            raise InputError(
                f"{path} holds other results, and stays as it is: {'; '.join(conflicts)}. "
                f"Choose another folder for {Option('out')}."
            )
        return folder

    def read_records(self) -> dict[FoldId, FoldRecord]:
        """Read the finished folds. One that cannot be trusted counts as missing."""
        records, faults = {}, {}
        for fold in self.manifest.asked_for():
            try:
                records[fold] = read_record(self._file("folds", fold), fold, self.manifest)
            except FileNotFoundError:
                continue
            except (OSError, DamagedError) as error:
                faults[fold] = fault_of(error)
        if self.manifest.format_version == 1:
            faults |= dict.fromkeys(foreign_in_format_1(records, self.manifest), FOREIGN)
        for fold, fault in faults.items():
            log.warning("%s %s, so that fold counts as missing.", self._file("folds", fold), fault)
            records.pop(fold, None)
        return current(records, self.manifest)

    def grow(self, wanted: Manifest, records: Records) -> None:
        """Take on the requests of `wanted`. A folder of an earlier format is migrated first."""
        if self.manifest.format_version < FORMAT_VERSION:
            # The manifest comes last: under the old one, both kinds of fold file are read.
            for record in records.values():
                self.save(record)
        grown = growth.grown(self.manifest, wanted)
        for name in sorted(set[str]().union(*(r.outdated(grown) for r in records.values()))):
            kind, _, which = name.partition(" ")
            what = f"{kind.replace('_', ' ')} {quoted(which)}" if which else "code of the filters"
            log.warning("The %s has changed, so its earlier results no longer count.", what)
        self._write(grown)

    def settle(self, wanted: Manifest, records: Records) -> None:
        """Tidy the manifest's requests, once the work for `wanted` has ended."""
        self._write(growth.settled(self.manifest, records, wanted.requests))

    def save(self, record: FoldRecord) -> None:
        store_bytes(self._file("folds", record.id), record_bytes(record, self.manifest))

    def save_members(self, record: FoldRecord, fit: Fit, options: Options) -> None:
        """The weights of functions that are not at hand stay, while the bag's size does."""
        arrays = member_arrays(fit, record.seed, options)
        earlier = self.members(record, quietly=True)
        if earlier is not None and len(earlier["proba"]) == len(arrays["proba"]):
            arrays = earlier | arrays
        store_bytes(self._file("members", record.id), members_bytes(arrays, record, self.manifest))

    def members(self, record: FoldRecord, quietly: bool = False) -> Arrays | None:
        """A fold's file in members/, if it is there and can be trusted."""
        path = self._file("members", record.id)
        try:
            return trusted_members(path, record, self.manifest)
        except (OSError, DamagedError) as error:
            if not (quietly or isinstance(error, FileNotFoundError)):
                log.warning("%s %s, so it counts as missing.", path, fault_of(error))
            return None

    def _write(self, manifest: Manifest) -> None:
        store_bytes(self.path / MANIFEST, manifest_json(manifest).encode())
        self.manifest = manifest

    def _file(self, kind: str, fold: FoldId) -> Path:
        place = self.manifest.place_of(fold)
        dataset = safe_name(place["dataset"], fold.dataset)
        model = safe_name(place["model"], str(fold.model))
        return self.path / kind / dataset / model / f"run{fold.run}-fold{fold.fold}.npz"
