"""The cache of fits. A fit is found by what made it, and one that is lost is trained again."""

import hashlib
import json
import math
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel._version import __version__
from weka_gudel.callers import Option
from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Outputs
from weka_gudel.core.training import OutOfBag, Training
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import log
from weka_gudel.files import store_bytes
from weka_gudel.spec.manifest import FORMAT_VERSION
from weka_gudel.store.manifest_file import Origin
from weka_gudel.store.npz import (
    Arrays,
    DamagedError,
    as_text,
    fault_of,
    from_text,
    npz_bytes,
    read_arrays,
)
from weka_gudel.store.upgrading import fit_arrays

NAME_LENGTH = 24
_OF_OUTPUTS = ("proba", "leaf_counts", "answer", "chosen")
_OF_TRAINING = ("ensemble_weights", "accuracies", "packed", "row_weights", "member_proba", "y")


class Fits:
    """The kept fits, in memory unless they have a `home`. They stay within `budget` bytes."""

    def __init__(self, budget: float) -> None:
        self.home: Path | None = None
        self.has_room, self._room = budget > 0, budget
        self._fits: dict[str, Fit] = {}

    def contents(self, origin: Origin) -> Contents | None:
        """What a fit holds, without reading it all."""
        fit = self.find(origin)
        return None if fit is None else fit.contents

    def find(self, origin: Origin) -> Fit | None:
        return self._fits.get(hash_of(origin))

    def keep(self, origin: Origin, fit: Fit) -> None:
        self._room -= fit.bytes
        self.has_room = self.has_room and self._room >= 0
        if self.has_room:
            self._fits[hash_of(origin)] = fit


def hash_of(origin: Origin) -> str:
    return hashlib.sha256(json.dumps(origin, sort_keys=True).encode()).hexdigest()[:NAME_LENGTH]


class FitFiles(Fits):
    """A file for each fit, in a results folder's fits/."""

    def __init__(self, home: Path, budget: float = math.inf) -> None:
        super().__init__(budget)
        self.home, self._folder, self._budget = home, home / "fits", budget
        self._reported: set[Path] = set()

    def contents(self, origin: Origin) -> Contents | None:
        arrays = self._read(origin, ["about"])
        if arrays is None:
            return None
        held = from_text(arrays["about"])["contents"]
        return Contents(
            **held | {name: tuple(held.get(name, ())) for name in ("out_of_bag", "timed")}
        )

    def find(self, origin: Origin) -> Fit | None:
        arrays = self._read(origin, None)
        return None if arrays is None else _fit_of(arrays)

    def keep(self, origin: Origin, fit: Fit) -> None:
        if not self.has_room:
            return
        path = self._path(origin)
        content = npz_bytes({"about": as_text(_about(fit, origin)), **arrays_of(fit)})
        spent = self._spent + len(content) - (path.stat().st_size if path.exists() else 0)
        if spent > self._budget:
            self.has_room = False
            log.warning(
                f"%s has spent its {Option('fit_budget')}. The results are all kept, but new "
                "questions about the remaining folds will need them trained again.",
                self.home,
            )
            return
        store_bytes(path, content)
        self._spent = spent

    @cached_property
    def _spent(self) -> int:
        files = self._folder.glob("[0-9a-f]" * NAME_LENGTH + ".npz")
        return sum(file.stat().st_size for file in files)

    def _path(self, origin: Origin) -> Path:
        return self._folder / f"{hash_of(origin)}.npz"

    def _read(self, origin: Origin, names: list[str] | None) -> Arrays | None:
        path = self._path(origin)
        try:
            arrays = read_arrays(path, names)
            if "about" not in arrays or from_text(arrays["about"]).get("origin") != origin:
                raise DamagedError("holds another fit")
        except FileNotFoundError:
            return None
        except (OSError, DamagedError) as error:
            if path not in self._reported:
                self._reported.add(path)
                log.warning("%s %s, so that fit counts as missing.", path, fault_of(error))
            return None
        return arrays


def _about(fit: Fit, origin: Origin) -> dict[str, Any]:
    features = fit.outputs.features
    return {
        "format_version": FORMAT_VERSION,
        "weka_gudel": __version__,
        "origin": origin,
        "contents": fit.contents._asdict(),
        "classes": fit.outputs.test.classes,
        "columns": [astuple(column) for column in features.columns] if features else [],
        "training_rows": fit.training_rows,
        "resources": list(fit.resources.items()),
    }


def arrays_of(fit: Fit) -> Arrays:
    training, outputs = fit.training, fit.outputs
    arrays = {
        "rows": outputs.test.rows,
        "y_true": outputs.test.labels,
        "instance_weights": outputs.test.weights,
        "priors": fit.priors,
        **{name: getattr(outputs, name) for name in _OF_OUTPUTS},
        **{name: getattr(training, name) for name in _OF_TRAINING},
    }
    if (left_out := training.out_of_bag) is not None:
        arrays |= {"oob_labels": left_out.labels, "oob_weights": left_out.weights}
        arrays |= {f"oob_means_{size}": means for size, means in left_out.means.items()}
    if isinstance(training.features, Table) and outputs.features is not None:
        arrays |= {
            "training_features": training.features.values,
            "features": outputs.features.values,
        }
    return {name: array for name, array in arrays.items() if array is not None}


def _fit_of(arrays: Arrays) -> Fit:
    about = from_text(arrays["about"])

    def table(name: str) -> Table | None:
        if (values := arrays.get(name)) is None:
            return None
        columns = (Column(n, Kind(kind), tuple(labels)) for n, kind, labels, _ in about["columns"])
        return Table("the fit", tuple(columns), values, np.ones(len(values)))

    arrays = fit_arrays(arrays)
    means = {n: arrays[f"oob_means_{n}"] for n in about["contents"].get("out_of_bag", ())}
    left_out = OutOfBag(arrays["oob_labels"], arrays["oob_weights"], means) if means else None
    held: dict[str, Any] = {name: arrays.get(name) for name in _OF_TRAINING}
    training = Training(**held, out_of_bag=left_out, features=table("training_features"))
    test = HeldOut(
        arrays["rows"], arrays["y_true"], arrays["instance_weights"], tuple(about["classes"])
    )
    held = {name: arrays.get(name) for name in _OF_OUTPUTS}
    outputs = Outputs(test, **held, features=table("features"))
    return Fit(
        training,
        outputs,
        about["training_rows"],
        arrays.get("priors"),
        resources=dict(about.get("resources", ())),
    )
