"""What is kept of one finished fold: enough to pool, report and test without the members."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.predictions import is_labelled
from weka_gudel.store.atomic import atomically
from weka_gudel.store.manifest import FORMAT_VERSION, FoldId

BASELINE = "baseline"
INSTANCE_TERMS = ("loss", "member_loss", "diversity", "good_diversity", "bad_diversity")


class ResultKey(NamedTuple):
    """One way of predicting, and the Weka command line that does the same."""

    learner: str
    ensemble: str | None
    members: int | None
    scheme: str
    weighting: str | None
    ties: str | None
    weka_class: str
    weka_options: str
    weka_version_id: str

    def described(self) -> dict[str, str | int | None]:
        """The fields that tell results apart, as the summary names them."""
        described = dict(zip(self._fields[:6], self, strict=False))
        # A loss with a combiner of its own has no tie rule, and the summary shows no scheme.
        return (
            described | {"scheme": None} if self.scheme != BASELINE and not self.ties else described
        )


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """One model's results on one fold. docs/results-folder.md describes each field.

    The arrays in `sums` and `measures` have an entry for each of `results`.
    """

    id: FoldId
    seed: int
    training_rows: int
    results: tuple[ResultKey, ...]
    sums: dict[str, dict[str, Floats]]
    measures: dict[str, Floats]
    rows: Ints
    labels: NDArray[Any]
    weights: Floats
    tied: NDArray[np.uint8]
    winners: NDArray[np.uint8]
    extras: dict[str, NDArray[Any]]

    @property
    def instances(self) -> int:
        return int(is_labelled(self.labels).sum())

    @property
    def size(self) -> int | None:
        """The number of members that were trained; None for a learner alone."""
        return int(self.extras["sizes"][-1]) if "sizes" in self.extras else None

    def write(self, path: Path) -> None:
        terms = list(next(iter(self.sums.values())))
        about = {
            "format_version": FORMAT_VERSION,
            **self.id._asdict(),
            "seed": self.seed,
            "training_rows": self.training_rows,
            "bases": list(self.sums),
            "sums": terms,
            "measures": list(self.measures),
        }
        arrays: dict[str, Any] = {
            "about": np.bytes_(json.dumps(about)),
            "results": np.bytes_(json.dumps([key._asdict() for key in self.results])),
            "sums": [[on_basis[term] for term in terms] for on_basis in self.sums.values()],
            "measures": list(self.measures.values()),
            **{name: getattr(self, name) for name in _ROW_ARRAYS},
            **self.extras,
        }
        with atomically(path) as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def read(cls, path: Path) -> "FoldRecord":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        about = json.loads(arrays.pop("about").item())
        sums = zip(about["bases"], arrays.pop("sums"), strict=True)
        return cls(
            id=FoldId(*(about[name] for name in FoldId._fields)),
            seed=about["seed"],
            training_rows=about["training_rows"],
            results=_result_keys(arrays.pop("results").item()),
            sums={basis: dict(zip(about["sums"], terms, strict=True)) for basis, terms in sums},
            measures=dict(zip(about["measures"], arrays.pop("measures"), strict=True)),
            **{name: arrays.pop(name) for name in _ROW_ARRAYS},
            extras=arrays,
        )


_ROW_ARRAYS = ("rows", "labels", "weights", "tied", "winners")


def packed(classes_marked: Bools) -> NDArray[np.uint8]:
    return np.packbits(classes_marked, axis=-1)


def unpacked(bits: NDArray[np.uint8], classes: int) -> Bools:
    return np.unpackbits(bits, axis=-1, count=classes).astype(bool)


@lru_cache(maxsize=64)  # Thousands of folds share one list.
def _result_keys(text: bytes) -> tuple[ResultKey, ...]:
    return tuple(ResultKey(**key) for key in json.loads(text))
