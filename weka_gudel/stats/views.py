"""The schemes of one bag, weighting and tie rule, side by side, on one data set or on all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from weka_gudel.core.arrays import Floats, is_labelled, ratio
from weka_gudel.core.losses import Loss
from weka_gudel.core.terms import Terms, means
from weka_gudel.core.weights import UNIFORM
from weka_gudel.errors import InputError, one_of
from weka_gudel.results.kept import KeptFits
from weka_gudel.results.names import Names, names_in
from weka_gudel.results.study import Result, Study, foremost, select
from weka_gudel.spec.keys import (
    BASELINE_CELL,
    ModelKey,
    ResultKey,
    Setting,
    Use,
    Voting,
    setting_of,
)
from weka_gudel.spec.sweeps import within
from weka_gudel.stats.comparison import Comparison, Method
from weka_gudel.stats.within import corrected_error, losses_of, rows_won

DEMOCRATIC = "democratic"
RELATIVE = "with each target scaled to a variance of 1"


@dataclass(frozen=True, eq=False)
class BagView:
    """`results` is (data sets, schemes). On a data set, all have the same runs."""

    study: Study
    results: list[list[Result]]
    fits: KeptFits | None = None

    @property
    def has_fits(self) -> bool:
        """Whether those of the first data set's first run are kept, and hold all that it needs."""
        pairs = (
            (result, record) for result in self.results[0] for record in result.first(1).records
        )
        return self.fits is not None and all(self.fits.holds(*pair) for pair in pairs)

    @property
    def on_first_dataset(self) -> "BagView":
        return replace(self, results=self.results[:1])

    @property
    def basis(self) -> str:
        return self.study.basis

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
        model: ModelKey | None = None,
        **swept: object,
    ) -> "BagView":
        """Choose a view: by default all data sets, the largest bag, and the first of all else."""
        if not (votes := [result for result in study.results if result.key.voting]):
            raise InputError("No bag has all its folds here, so there is nothing to show.")
        votes = select(votes, dataset=dataset, learner=learner)
        for name, value in swept.items():
            cells = [str(study.swept(vote.key)[name]) for vote in votes]
            one_of(f"value of {name}", str(value), dict.fromkeys(cells))
            votes = [vote for vote, cell in zip(votes, cells, strict=True) if cell == str(value)]
        votes = [vote for vote in votes if vote.key.model == (model or votes[0].key.model)]
        votes = select(votes, members=members)
        votes = select(votes, members=foremost(votes).key.members, weighting=weighting)
        votes = select(votes, weighting=votes[0].cells["weighting"], ties=ties)
        return cls(study, _fullest_grid(select(votes, ties=votes[0].cells["ties"])))

    @cached_property
    def names(self) -> Names:
        return names_in(self.study.manifest)

    @property
    def key(self) -> ResultKey:
        """The first scheme's."""
        return self.results[0][0].key

    @property
    def learner(self) -> str:
        return self.key.model.learner

    @property
    def weighting(self) -> str:
        return self.key.voting.weighting if self.key.voting else UNIFORM.name

    @property
    def ties(self) -> str | None:
        return self.key.voting and self.key.voting.ties

    @property
    def loss(self) -> Loss:
        return self.study.loss

    @cached_property
    def size(self) -> int:
        """The number of members; the most in any fold, for an ensemble that chooses its own."""
        records = (record for row in self.results for record in row[0].records)
        return self.key.members or max(record.size or 0 for record in records)

    @property
    def bag(self) -> str:
        return Names(room=None).bag(self.key)

    @property
    def datasets(self) -> list[str]:
        return [row[0].dataset.name for row in self.results]

    @property
    def data_name(self) -> str:
        """The data set's short name, or the number of several."""
        first, *others = self.datasets
        return f"{len(self.datasets)} data sets" if others else self.names(first)

    @cached_property
    def schemes(self) -> list[str]:
        return [scheme_name(result) for result in self.results[0]]

    @property
    def control(self) -> str:
        return DEMOCRATIC if DEMOCRATIC in self.schemes else self.schemes[0]

    @property
    def usual(self) -> str:
        """The scheme that stands for the bag: that of its own answer, if that was run."""
        own = self.study.manifest.own_voting(self.key.model)[0]
        return own if own and own in self.schemes else self.schemes[0]

    @property
    def setting(self) -> Setting:
        """In a series, the values of the sweep."""
        return setting_of(self.study.sweeps(self.key))

    @property
    def templates(self) -> tuple[str, ...]:
        """In a series, what all its views share: the use, and the learners and scheme as typed."""
        model, typed = self.key.model, (one.template for one in self.study.sweeps(self.key))
        return model.use, *model.learners * (not model.swept), *typed

    @property
    def alone(self) -> ModelKey:
        """Its learner as one model, which lacks the values of a sweep that only bags have."""
        filters, model = self.study.manifest.options.filter_templates, self.key.model
        swept = [
            one._replace(setting=within(one.setting, [one.template, *filters]))
            for one in model.swept
        ]
        return model._replace(use=Use.ALONE, swept=tuple(one for one in swept if one.setting))

    def mean_loss(self, key: ResultKey) -> float:
        """The mean loss of another result on the same data sets."""
        found = [self.study.find(name, key) for name in self.datasets]
        losses = [float(self._scaled(r.terms("votes"), r)["loss"]) if r else np.nan for r in found]
        return float(np.mean(losses))

    def standard_error(self, scheme: str, term: str) -> float:
        """A mean term's standard error over the folds, as the corrected t-test has it."""
        errors = []
        for result in (row[self.schemes.index(scheme)] for row in self.results):
            folds = losses_of(result)
            values = self._scaled(means(result.sums(self.basis)), result)[term]
            overlap = float(folds.test_sizes.sum() / folds.training_sizes.sum())
            values = values[~np.isnan(values) & ~result.repeats]
            errors.append(corrected_error(values, overlap) if len(values) > 1 else np.nan)
        return float(np.linalg.norm(errors) / len(errors))

    def terms(self, basis: str) -> dict[str, Floats]:
        """Each term over all folds, (data sets, schemes)."""
        grid = [[self._scaled(r.terms(basis), r) for r in row] for row in self.results]
        return {
            name: np.array([[terms[name] for terms in row] for row in grid]) for name in grid[0][0]
        }

    @property
    def is_relative(self) -> bool:
        """Whether losses are shares of each target's variance, since their units differ."""
        return self.loss.is_for_numbers and len(self.results) > 1

    def _scaled(self, terms: Terms, result: Result) -> Terms:
        scale = result.variance if self.is_relative else 1
        return {name: ratio(values, scale) for name, values in terms.items()}

    def mean_terms(self) -> dict[str, Floats]:
        """Each scheme's terms, as means over the data sets where they are defined."""
        terms = self.terms(self.basis).items()
        return {
            name: ratio(np.nansum(values, 0), (~np.isnan(values)).sum(0)) for name, values in terms
        }

    @cached_property
    def curves(self) -> dict[str, list[Result]]:
        """The schemes that have a curve up to the bag's size on every data set."""
        long_enough = {
            (curve.dataset.name, curve.key.at_any_size): curve
            for curve in self.study.curves
            if (curve.key.members or 0) >= (self.key.members or np.inf)
        }
        found = {}
        for scheme, result in zip(self.schemes, self.results[0], strict=True):
            places = [(name, result.key.at_any_size) for name in self.datasets]
            if all(place in long_enough for place in places):
                found[scheme] = [long_enough[place] for place in places]
        return found

    def curve(self, scheme: str, basis: str) -> dict[str, Floats]:
        """A scheme's terms at each size, as means over the data sets."""
        each = [self._scaled(result.curve(basis), result) for result in self.curves[scheme]]
        return {name: np.mean([terms[name][: self.size] for terms in each], 0) for name in each[0]}

    @cached_property
    def comparison(self) -> Comparison:
        """The schemes against the control."""
        methods = [
            Method(
                results[0].key, scheme, {r.dataset.name: losses_of(r) for r in results}, self.loss
            )
            for scheme, results in zip(self.schemes, zip(*self.results, strict=True), strict=True)
        ]
        methods.sort(key=lambda method: method.name != self.control)
        return Comparison(Names(room=None).title(self.key), methods)


def views_of(study: Study, results: list[Result], as_own: bool = False) -> Iterator[BagView]:
    """One for each learner, size and tie rule among `results`, under the first weighting.

    With `as_own`, that of the model's own answer comes first.

    Schemes that learn have a view of their own, if they are not under that weighting.
    """
    groups: dict[object, list[Result]] = {}
    for result in results:
        if voting := result.key.voting:
            groups.setdefault((*result.key[:2], voting.ties), []).append(result)
    for alike in groups.values():
        own = study.manifest.own_voting(alike[0].key.model)[1]
        weightings = [result.cells["weighting"] for result in alike]
        first = select(alike, weighting=own if as_own and own in weightings else weightings[0])
        yield BagView(study, _fullest_grid(first))
        if learned := [
            result for result in alike if learns_in(study, result) and result not in first
        ]:
            yield BagView(study, _fullest_grid(learned))


def series_of(study: Study, results: list[Result]) -> list[list[BagView]]:
    """The views that differ only in the values of a sweep, in order if those are numbers.

    A swept scheme, and a baseline that has no bag, are each a view of one result.
    """
    swept = [result for result in results if study.sweeps(result.key)]
    voted = {result.key.model.learners for result in swept if result.key.voting}
    alone, together = dict[ResultKey, list[Result]](), []
    for result in swept:
        model = result.key.model
        is_baseline = model.use is Use.ALONE and model.learners not in voted
        if is_baseline or study.sweeps(result.key) != model.swept:
            alone.setdefault(result.key, []).append(result)
        else:
            together.append(result)
    views = [
        *views_of(study, together, True),
        *(BagView(study, _fullest_grid(r)) for r in alone.values()),
    ]

    def numbers(view: BagView) -> list[float]:
        return [v if isinstance(v, int | float) else 0 for v in study.swept(view.key).values()]

    series: dict[object, list[BagView]] = {}
    for view in views:
        kind = view.templates, view.key.members, view.weighting, view.ties
        series.setdefault(kind, []).append(view)
    return [sorted(alike, key=numbers) for alike in series.values()]


def learns_in(study: Study, result: Result) -> bool:
    return study.manifest.span.combiner(result.key.voting).learns


def voting_of(result: Result) -> Voting:
    assert result.key.voting is not None
    return result.key.voting


def scheme_name(result: Result) -> str:
    if result.key.is_baseline:
        return BASELINE_CELL
    divergence = result.loss.divergence
    return voting_of(result).scheme or (divergence.combiner if divergence else "")


def _fullest_grid(results: list[Result]) -> list[list[Result]]:
    """The largest grid of data sets and schemes. An uneven folder lacks some of its cells."""
    by_dataset: dict[str, dict[ResultKey, Result]] = {}
    for result in results:
        by_dataset.setdefault(result.dataset.name, {})[result.key] = result
    grids = (
        [[held[key] for key in keys] for held in by_dataset.values() if held.keys() >= set(keys)]
        for keys in dict.fromkeys(map(tuple, by_dataset.values()))
    )
    grid = max(grids, key=lambda grid: len(grid) * len(grid[0]))
    return [[result.first(min(other.runs for other in row)) for result in row] for row in grid]


def changes_by_lead(view: BagView) -> Floats:
    """Shares of rows, (fixed and broken, schemes, democratic lead from 0 to the bag's size).

    It is the mean over the data sets, so fixed less broken is the gain in mean accuracy.
    """
    shares = [
        sum(_in_folds(view, results), np.zeros(1)) / results[0].fold_weights.sum()
        for results in view.results
    ]
    return np.asarray(np.mean(shares, axis=0))


def _in_folds(view: BagView, results: list[Result]) -> Iterator[Floats]:
    control = view.schemes.index(view.control)
    for record in results[0].records:
        labelled = is_labelled(record.test.labels)
        right = np.array([rows_won(record, result.key) for result in results])
        change = (right - right[control]) * record.test.weights[labelled]
        lead = record.leads[view.key.members or record.size or 0][labelled]
        yield np.array(
            [
                [np.bincount(lead, rows.clip(0), view.size + 1) for rows in side]
                for side in (change, -change)
            ]
        )
