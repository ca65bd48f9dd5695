"""What is kept of one model on one fold: enough to pool, report and test without its fit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.combiners.fit import HeldOut
from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.metrics import confusion
from weka_gudel.core.predictions import is_labelled
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey
from weka_gudel.spec.request import Request

INSTANCE_TERMS = ("loss", "member_loss", "diversity", "good_diversity", "bad_diversity")
_GROWING = ("scores", "instance_terms", "leads", "functions")


class WekaKeys(NamedTuple):
    """The Weka command line that gives a result, in the Experimenter's three columns."""

    weka_class: str
    weka_options: str
    weka_version_id: str


class Score(NamedTuple):
    """One result on one fold. `sums` has those of `core.terms` for each basis.

    `tallies` are those of the metrics that need more than the winners, and `trust` is a stack's β.
    """

    weka_keys: WekaKeys
    sums: dict[str, Floats]
    measures: dict[str, float]
    tied: NDArray[np.uint8]
    winners: NDArray[np.uint8]
    tallies: dict[str, list[float]]
    trust: tuple[float, ...] = ()


class Totals(NamedTuple):
    """For bvd, of the members over all trials up to this one."""

    bias: float
    member_loss: float


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """docs/reference/results-folder.md describes each part.

    Attributes
    ----------
    curves : by `ResultKey.at_any_size`, the sums at sizes 1, 2, ...: (sizes, bases, sums)
    instance_terms : by result and basis, (rows, terms)
    leads : by the ensemble's size, each row's democratic lead; empty for a numeric target
    functions : the fingerprints that the user's own functions had when they were scored
    """

    id: FoldId
    seed: int
    training_rows: int
    test: HeldOut
    scores: dict[ResultKey, Score] = field(default_factory=dict)
    curves: dict[ResultKey, Floats] = field(default_factory=dict)
    instance_terms: dict[tuple[ResultKey, str], Floats] = field(default_factory=dict)
    leads: dict[int, Ints] = field(default_factory=dict)
    functions: dict[str, str] = field(default_factory=dict)
    totals: Totals | None = None

    @cached_property
    def instances(self) -> int:
        return int(is_labelled(self.test.labels).sum())

    @property
    def size(self) -> int | None:
        """The most members that were scored; None for a learner alone."""
        return max(self.leads, default=None)

    def confusion(self, key: ResultKey) -> Floats:
        winners = unpacked(self.scores[key].winners, len(self.test.classes))
        return confusion(self.test.labels, winners, self.test.weights)

    def has_curve(self, key: ResultKey) -> bool:
        return len(self.curves.get(key.at_any_size, ())) >= (key.members or 1)

    def updated(self, later: "FoldRecord") -> "FoldRecord":
        joined = {name: getattr(self, name) | getattr(later, name) for name in _GROWING}
        for key in self.scores.keys() & later.scores.keys():
            tallies = self.scores[key].tallies | later.scores[key].tallies
            joined["scores"][key] = later.scores[key]._replace(tallies=tallies)
        curves = self.curves | {
            key: np.concatenate([curve, self.curves.get(key, curve)[len(curve) :]])
            for key, curve in later.curves.items()
        }
        return replace(self, **joined, curves=curves, totals=later.totals or self.totals)

    def without(self, is_unwanted: Callable[[ResultKey], bool]) -> "FoldRecord":
        return replace(
            self,
            scores={key: own for key, own in self.scores.items() if not is_unwanted(key)},
            curves={key: own for key, own in self.curves.items() if not is_unwanted(key)},
            instance_terms={
                k: own for k, own in self.instance_terms.items() if not is_unwanted(k[0])
            },
        )

    def current(self, functions: Mapping[str, str]) -> "FoldRecord":
        """Without the results of functions that have changed since."""
        stale = {name for name, then in self.functions.items() if functions.get(name) != then}
        if not stale:
            return self
        return self.without(lambda key: bool(key.voting and stale & set(key.voting.functions)))


Records = Mapping[FoldId, FoldRecord]


class Want(NamedTuple):
    """What a result needs beside its score: a curve, its rows' terms on a basis, and tallies."""

    curve: bool
    instance_basis: str | None
    tallies: frozenset[str]

    def __or__(self, other: "Want") -> "Want":
        basis = self.instance_basis or other.instance_basis
        return Want(self.curve or other.curve, basis, self.tallies | other.tallies)


def wants_of(request: Request, model: ModelKey) -> dict[ResultKey, Want]:
    basis = request.settings["basis"] if request.settings["instances"] else None
    return {
        key: Want(request.has_curve(key), basis, request.tallied) for key in request.results[model]
    }


def lacking_in(
    record: FoldRecord | None, request: Request, model: ModelKey
) -> dict[ResultKey, Want]:
    """The results that the request asks of a fold, and that its record does not hold in full."""
    return {
        key: want
        for key, want in wants_of(request, model).items()
        if record is None
        or key not in record.scores
        or not want.tallies <= record.scores[key].tallies.keys()
        or (want.curve and not record.has_curve(key))
        or (want.instance_basis and (key, want.instance_basis) not in record.instance_terms)
    }


def packed(classes_marked: Bools) -> NDArray[np.uint8]:
    return np.packbits(classes_marked, axis=-1)


def unpacked(bits: NDArray[np.uint8], classes: int) -> Bools:
    return np.unpackbits(bits, axis=-1, count=classes).astype(bool)
