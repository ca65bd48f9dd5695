"""What is kept of one model on one fold: enough to sum, report and test without its fit."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.combiners.fit import HeldOut
from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled
from weka_gudel.core.bias_variance import Totals
from weka_gudel.core.metrics import confusion
from weka_gudel.spec.keys import FoldId, ResultKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.request import Request
from weka_gudel.spec.revisions import of_judging, of_ordering, of_stacking, training
from weka_gudel.spec.weka_keys import WekaKeys

INSTANCE_TERMS = ("loss", "member_loss", "diversity", "good_diversity", "bad_diversity")
_GROWING = ("scores", "instance_terms", "leads", "revisions")


class Score(NamedTuple):
    """One result on one fold. `sums` has those of `core.terms` for each basis.

    `tallies` are those of the metrics that need more than the winners, and `trust` is a stack's β.
    `predicted` has each row's number. Earlier releases stored none.
    """

    weka_keys: WekaKeys
    sums: dict[str, Floats]
    measures: dict[str, float]
    tied: NDArray[np.uint8]
    winners: NDArray[np.uint8]
    tallies: dict[str, list[float]]
    trust: tuple[float, ...] = ()
    predicted: Floats | None = None


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """docs/reference/results-folder.md describes each part.

    Attributes
    ----------
    curves : by `ResultKey.at_any_size`, the sums at sizes 1, 2, ...: (sizes, bases, sums)
    instance_terms : by result and basis, each row's terms and then its shares of the classes
    leads : by the ensemble's size, each row's democratic lead; empty for a numeric target
    revisions : the versions of the code that made it, as in `Manifest.revisions`
    groups : each test row's, in a percentage split with --group
    priors : the training fold's class shares or mean. Earlier releases stored none
    """

    id: FoldId
    seed: int
    training_rows: int
    test: HeldOut
    scores: dict[ResultKey, Score] = field(default_factory=dict)
    curves: dict[ResultKey, Floats] = field(default_factory=dict)
    instance_terms: dict[tuple[ResultKey, str], Floats] = field(default_factory=dict)
    leads: dict[int, Ints] = field(default_factory=dict)
    revisions: dict[str, str] = field(default_factory=dict)
    totals: Totals | None = None
    groups: Ints | None = None
    priors: Floats | None = None

    @cached_property
    def split(self) -> Hashable:
        """Equal for equal splits. The test rows tell, but for bvd's trials, which share them."""
        return self.id.run if self.totals else hash(np.sort(self.test.rows).tobytes())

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
        joined["leads"] |= self.leads  # A later stack may have drawn a bag of its own.
        for key in self.scores.keys() & later.scores.keys():
            tallies = self.scores[key].tallies | later.scores[key].tallies
            joined["scores"][key] = later.scores[key]._replace(tallies=tallies)
        curves = self.curves | {
            key: np.concatenate([curve, self.curves.get(key, curve)[len(curve) :]])
            for key, curve in later.curves.items()
        }
        for name in ("groups", "totals", "priors"):
            joined[name] = getattr(self if getattr(later, name) is None else later, name)
        return replace(self, **joined, curves=curves)

    def without(self, is_unwanted: Callable[[ResultKey], bool]) -> "FoldRecord":
        return replace(
            self,
            scores={key: score for key, score in self.scores.items() if not is_unwanted(key)},
            curves={key: curve for key, curve in self.curves.items() if not is_unwanted(key)},
            instance_terms={
                k: terms for k, terms in self.instance_terms.items() if not is_unwanted(k[0])
            },
        )

    def outdated(self, manifest: Manifest) -> set[str]:
        """The code that made a part of it, and of which the manifest has another version."""
        stale = {
            name for name, now in manifest.revisions.items() if self.revisions.get(name) != now
        }
        if not stale:
            return stale
        used = {name for key in self.scores for name in self._code_of(key, manifest)}
        used |= {f"metric {name}" for score in self.scores.values() for name in score.tallies}
        return stale & {*used, *training(self.id.model)}

    def current(self, manifest: Manifest) -> "FoldRecord | None":
        """The record without what other versions of the code have made; None if that is all."""
        if not (stale := self.outdated(manifest)):
            return self
        if stale.intersection(training(self.id.model)):
            return None
        kept = self.without(lambda key: bool(stale.intersection(self._code_of(key, manifest))))
        for key, score in kept.scores.items():
            tallies = {n: tally for n, tally in score.tallies.items() if f"metric {n}" not in stale}
            kept.scores[key] = score._replace(tallies=tallies)
        return kept

    def _code_of(self, key: ResultKey, manifest: Manifest) -> list[str]:
        """The names of the code on which a result depends, beside its training."""
        names = [of_ordering(self.id.dataset)] * manifest.is_ordered(self.id)
        if key.voting is None:
            return names
        names += [
            f"scheme {key.voting.scheme}",
            *(one.key for one in manifest.span.customs_in(key)),
        ]
        combiner, dataset = manifest.span.combiner(key.voting), self.id.dataset
        names += [of_judging(dataset)] * combiner.judges
        return names + [of_stacking(dataset)] * combiner.joins_bags

    def holds(self, key: ResultKey, extras: "Extras") -> bool:
        return (
            key in self.scores
            and extras.tallies <= self.scores[key].tallies.keys()
            and (not extras.curve or self.has_curve(key))
            and (not extras.instance_basis or (key, extras.instance_basis) in self.instance_terms)
        )


Records = Mapping[FoldId, FoldRecord]


def current(records: Records, manifest: Manifest) -> dict[FoldId, FoldRecord]:
    """What the manifest's versions of the code have made of the records."""
    found = {fold: record.current(manifest) for fold, record in records.items()}
    return {fold: record for fold, record in found.items() if record is not None}


class Extras(NamedTuple):
    """What a result needs beside its score: a curve, its rows' terms on a basis, and tallies."""

    curve: bool = False
    instance_basis: str | None = None
    tallies: frozenset[str] = frozenset()

    @classmethod
    def of(cls, request: Request, key: ResultKey) -> "Extras":
        basis = request.options.basis if request.options.instances else None
        return cls(request.has_curve(key), basis, request.tallied)

    def __or__(self, other: "Extras") -> "Extras":
        basis = self.instance_basis or other.instance_basis
        return Extras(self.curve or other.curve, basis, self.tallies | other.tallies)


def packed(classes_marked: Bools) -> NDArray[np.uint8]:
    return np.packbits(classes_marked, axis=-1)


def unpacked(bits: NDArray[np.uint8], classes: int) -> Bools:
    return np.unpackbits(bits, axis=-1, count=classes).astype(bool)
