"""The cache of fits in a results folder: fits/."""

import logging
import math
from functools import cached_property
from pathlib import Path
from typing import Any

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Members
from weka_gudel.core.out_of_bag import OutOfBag
from weka_gudel.core.training import Training
from weka_gudel.files import write_bytes
from weka_gudel.spec.manifest import FORMAT_VERSION, Origin
from weka_gudel.store.fits import NAME_LENGTH, name_of
from weka_gudel.store.npz import (
    Arrays,
    DamagedError,
    as_text,
    fault_of,
    from_text,
    npz_bytes,
    read_arrays,
)

_log = logging.getLogger(__name__)

_OF_TRAINING = ("ensemble_weights", "accuracies", "packed", "row_weights")


class FitFiles:
    """A file for each fit. None is added that would take them past `budget` bytes."""

    def __init__(self, home: Path, budget: float = math.inf) -> None:
        self.home: Path | None = home
        self._folder, self._budget = home / "fits", budget
        self._reported: set[Path] = set()
        self.has_room = budget > 0

    def contents(self, origin: Origin) -> Contents | None:
        arrays = self._read(origin, ["about"])
        if arrays is None:
            return None
        held = from_text(arrays["about"])["contents"]
        return Contents(**held | {"out_of_bag": tuple(held.get("out_of_bag", ()))})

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
            _log.warning(
                "%s has spent its --fit-budget. The results are all kept, but new questions "
                "about the remaining folds will need them trained again.",
                self.home,
            )
            return
        write_bytes(path, content)
        self._spent = spent

    @cached_property
    def _spent(self) -> int:
        files = self._folder.glob("[0-9a-f]" * NAME_LENGTH + ".npz")
        return sum(file.stat().st_size for file in files)

    def _path(self, origin: Origin) -> Path:
        return self._folder / f"{name_of(origin)}.npz"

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
                _log.warning("%s %s, so that fit counts as missing.", path, fault_of(error))
            return None
        return arrays


def _about(fit: Fit, origin: Origin) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "origin": origin,
        "contents": fit.contents._asdict(),
        "classes": fit.test.classes,
        "training_rows": fit.training_rows,
    }


def arrays_of(fit: Fit) -> Arrays:
    arrays = {
        "rows": fit.test.rows,
        "y_true": fit.test.labels,
        "instance_weights": fit.test.weights,
        "priors": fit.priors,
        "answer": fit.answer,
        "chosen": fit.chosen,
    }
    if (members := fit.members) is not None:
        arrays |= {"proba": members.proba, "leaf_counts": members.leaf_counts}
        arrays |= {name: getattr(members.training, name) for name in _OF_TRAINING}
        if (left_out := members.out_of_bag) is not None:
            arrays |= {"oob_labels": left_out.labels, "oob_weights": left_out.weights}
            arrays |= {f"oob_means_{size}": means for size, means in left_out.means.items()}
    return {name: array for name, array in arrays.items() if array is not None}


def _fit_of(arrays: Arrays) -> Fit:
    about, members = from_text(arrays["about"]), None
    if "proba" in arrays:
        training = Training(**{name: arrays[name] for name in _OF_TRAINING})
        sizes = about["contents"].get("out_of_bag", ())
        means = {size: arrays[f"oob_means_{size}"] for size in sizes}
        left_out = OutOfBag(arrays["oob_labels"], arrays["oob_weights"], means) if means else None
        members = Members(arrays["proba"], arrays.get("leaf_counts"), training, left_out)
    test = HeldOut(
        arrays["rows"], arrays["y_true"], arrays["instance_weights"], tuple(about["classes"])
    )
    answer, priors, chosen = map(arrays.get, ("answer", "priors", "chosen"))
    return Fit(test, members, answer, about["training_rows"], priors, chosen)
