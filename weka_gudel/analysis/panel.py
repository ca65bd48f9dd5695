"""The schemes of one bag, weighting and tie rule, on one data set or on all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from weka_gudel.analysis.contenders import Contender, Identity
from weka_gudel.analysis.family import Family
from weka_gudel.analysis.within import scores_of
from weka_gudel.core.arrays import Floats
from weka_gudel.core.decomposition import parts_won
from weka_gudel.core.predictions import UNLABELLED
from weka_gudel.errors import InputError, one_of
from weka_gudel.store.records import BASELINE, unpacked
from weka_gudel.store.study import Series, Study

T = TypeVar("T")
DEMOCRATIC = "democratic"


@dataclass(frozen=True, eq=False)
class Panel:
    """`series` holds the bag on each data set. All have the same results, in the same order."""

    series: list[Series]
    members: int | None
    weighting: str
    ties: str | None

    @classmethod
    def of(
        cls,
        study: Study,
        *,
        dataset: str | None = None,
        learner: str | None = None,
        members: int | None = None,
        weighting: str | None = None,
        ties: str | None = None,
    ) -> "Panel":
        """By default all data sets, the largest bag, and the first of everything else."""
        settings = study.manifest.settings
        bags = [series for series in study.series() if series.model.ensemble]
        if dataset is not None:
            one_of("data set", dataset, [entry.name for entry in study.manifest.datasets])
            bags = [series for series in bags if series.dataset.name == dataset]
        if not bags:
            raise InputError("No bag has all its folds here, so there is nothing to show.")
        learner = _chosen("learner", learner, [series.model.learner for series in bags])
        chosen = [series for series in bags if series.model.learner == learner]
        keys = [key for key in chosen[0].results if key.scheme != BASELINE]
        return cls(
            chosen,
            _chosen("bag size", members, [key.members for key in reversed(keys)]),
            _chosen("weighting", weighting, settings["weightings"]),
            _chosen("tie rule", ties, [key.ties for key in keys]),
        )

    @property
    def learner(self) -> str:
        return self.series[0].model.learner

    @property
    def loss_function(self) -> str:
        return self.series[0].loss_function

    @cached_property
    def size(self) -> int:
        """The number of members; the most in any fold, for an ensemble that chooses its own."""
        return self.members or max(r.size or 0 for series in self.series for r in series.records)

    @property
    def bag(self) -> str:
        return f"{self.members} x {self.learner}" if self.members else self.learner

    @property
    def datasets(self) -> list[str]:
        return [series.dataset.name for series in self.series]

    @cached_property
    def schemes(self) -> dict[str, int]:
        """Each scheme's index among the results."""
        return {
            key.scheme: index
            for index, key in enumerate(self.series[0].results)
            if (key.members, key.weighting, key.ties) == (self.members, self.weighting, self.ties)
        }

    @property
    def control(self) -> str:
        return DEMOCRATIC if DEMOCRATIC in self.schemes else next(iter(self.schemes))

    def weighted(self, weighting: str) -> "Panel":
        return replace(self, weighting=weighting)

    def terms(self, basis: str) -> dict[str, Floats]:
        """Each pooled term, (data sets, schemes)."""
        pooled, indices = [s.pooled(basis) for s in self.series], list(self.schemes.values())
        return {name: np.array([terms[name][indices] for terms in pooled]) for name in pooled[0]}

    def curves(self, basis: str) -> dict[str, dict[str, Floats]]:
        """Each scheme's terms at each bag size, as means over the data sets; empty if unscored."""
        found: dict[str, list[dict[str, Floats]]] = {}
        for series in self.series:
            for key, terms in series.curves(basis):
                if (key.weighting, key.ties) == (self.weighting, self.ties):
                    found.setdefault(key.scheme, []).append(terms)
        return {
            scheme: {name: np.mean([t[name][: self.members] for t in each], 0) for name in each[0]}
            for scheme, each in found.items()
        }

    @cached_property
    def family(self) -> Family:
        """The schemes against the control."""
        contenders = [
            Contender(
                Identity._make(self.series[0].results[index].described().values()),
                scheme,
                {series.dataset.name: scores_of(series, index) for series in self.series},
                self.loss_function,
            )
            for scheme, index in self.schemes.items()
        ]
        contenders.sort(key=lambda contender: contender.name != self.control)
        return Family(contenders[0].identity.family_title(), contenders)

    def changes_by_lead(self) -> Floats:
        """The share of rows that each scheme fixes and breaks against the control.

        The shape is (fixed and broken, schemes, democratic lead from 0 to `size`). It is the
        mean over the data sets, so fixed less broken is the gain in mean accuracy.
        """
        shares = [
            sum(self._changes_in_folds(series), np.zeros(1))
            / series.sums("votes")["weight"][:, 0].sum()
            for series in self.series
        ]
        return np.asarray(np.mean(shares, axis=0))

    def _changes_in_folds(self, series: Series) -> Iterator[Floats]:
        indices, control = list(self.schemes.values()), list(self.schemes).index(self.control)
        for record in series.records:
            rows = np.flatnonzero(record.labels != UNLABELLED)
            won = parts_won(unpacked(record.winners[indices], len(series.dataset.classes)))
            right = won[:, rows, record.labels[rows]]
            change = (right - right[control]) * record.weights[rows]
            lead = record.extras["lead"][record.extras["sizes"] == (self.members or record.size)][
                0, rows
            ]
            yield np.array(
                [
                    [np.bincount(lead, own.clip(0), self.size + 1) for own in side]
                    for side in (change, -change)
                ]
            )


def panels_of(study: Study, *, dataset: str | None = None) -> Iterator[Panel]:
    """One for each learner, size and tie rule, under the first weighting."""
    settings = study.manifest.settings
    bags: dict[str, list[Series]] = {}
    for series in study.series():
        if series.model.ensemble and dataset in (None, series.dataset.name):
            bags.setdefault(series.model.learner, []).append(series)
    for each in bags.values():
        keys = (key for key in each[0].results if key.scheme != BASELINE)
        for size, ties in dict.fromkeys((key.members, key.ties) for key in keys):
            yield Panel(each, size, settings["weightings"][0], ties)


def _chosen(what: str, wanted: T | None, choices: list[T]) -> T:
    by_text = {str(choice): choice for choice in choices}
    return choices[0] if wanted is None else by_text[one_of(what, str(wanted), by_text)]
