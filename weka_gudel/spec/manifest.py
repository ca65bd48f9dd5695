"""What a study was made from, and which folds it should hold."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from weka_gudel.core.losses import Loss
from weka_gudel.data.dataset import rarest
from weka_gudel.data.sources import catalogued, default_name
from weka_gudel.learners.learner import Learner, learner_of
from weka_gudel.learners.recipe import Bootstrapping, Command, EnsembleEntry, Recipe
from weka_gudel.spec.keys import (
    BAGGING,
    FOR_JUDGING,
    FOR_STACK,
    POOL,
    FoldId,
    ModelKey,
    ResultKey,
    Setting,
    Use,
)
from weka_gudel.spec.model import Bag, ModelSpec
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request, spanning
from weka_gudel.spec.revisions import of_learner
from weka_gudel.spec.sweeps import within
from weka_gudel.spec.targets import pool_percent, usual_size

FORMAT_VERSION = 2
# A filter with such row changes shows a member something of the rows that it did not draw.
LEAKS = frozenset({"adds", "learns"})
_WEIGHTED_NOISE = "gudel.WeightedNoise"


@dataclass(frozen=True)
class DatasetEntry:
    """Format 1 lacks the fields that have defaults.

    Attributes
    ----------
    counts : the rows of each class
    positive : the positive class, if the user named it
    group, fold_column, time : the column that cuts the folds, if one does. Copies are groups too
    bag_groups : whether bags draw whole groups. With None, only the pool does, as it first did
    subjects : the finest column of subjects that nobody named, if there is one
    identifiers : the columns of an ARFF file that the default pool passes over
    was_searched : whether identifiers and copies were looked for, as at first they were not
    row_changes : by `Manifest.filter_key`, whether it "adds", "moves", "learns" or "weighs"
    folds : their number, if a column gives them
    options : those that the user gave for this data set alone
    lines : pairs of a test row and its line in the file, from which the next rows' follow
    numeric_columns, other_columns, missing_share : of the columns beside the class
    notices : the warnings that reading and checking it gave
    has_wekas_class : whether the class is the last column, and was declared as labels
    can_be_thinned : whether the default pool may take some values for missing
    """

    name: str
    source: str
    test_source: str | None
    sha256: str
    rows: int
    classes: list[str]
    counts: list[int] = field(default_factory=list)
    positive: str | None = None
    group: str | None = None
    fold_column: str | None = None
    folds: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    lines: list[list[int]] = field(default_factory=list)
    numeric_columns: int | None = None
    other_columns: int | None = None
    missing_share: float | None = None
    notices: list[str] = field(default_factory=list)
    has_wekas_class: bool = False
    time: str | None = None
    can_be_thinned: bool = False
    bag_groups: bool | None = None
    subjects: str | None = None
    identifiers: list[str] = field(default_factory=list)
    was_searched: bool = False
    row_changes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def tests_groups(self) -> bool:
        """Whether its test rows come in groups. Those of a test file never do."""
        return bool(self.group) and not self.test_source

    @property
    def can_be_typed(self) -> bool:
        """Whether a command line can give it, and under this name."""
        origin = catalogued(self.source) or Path(self.source)
        return self.source != self.name and default_name(origin) == self.name

    @property
    def digest(self) -> tuple[str, str | None]:
        """The same for one data set under two names."""
        return self.sha256, self.positive

    @property
    def rarest(self) -> int:
        return rarest(self.counts)

    @property
    def positive_index(self) -> int | None:
        """None unless there are just two classes."""
        if len(self.classes) != 2:
            return None
        return self.rarest if self.positive is None else self.classes.index(self.positive)


@dataclass(frozen=True, eq=False)
class Manifest:
    """A folder's `datasets` and `models` only grow, since their places name its subfolders.

    Attributes
    ----------
    folds : how many there are in a run, unless a data set brings its own
    commands, ensembles, filters, version_ids : what Weka answered, by SPEC, data set and class.
        With them, fits are found and command lines written without Java. Format 1 lacks them.
    revisions : the version of each piece of code that can change; see `spec.revisions`
    """

    requests: tuple[Request, ...]
    datasets: dict[str, DatasetEntry]
    models: tuple[ModelKey, ...]
    folds: int
    versions: dict[str, str]
    commands: dict[str, Command]
    ensembles: dict[str, EnsembleEntry]
    filters: dict[str, Command | None]
    version_ids: dict[str, str]
    revisions: dict[str, str]
    format_version: int = FORMAT_VERSION

    @cached_property
    def span(self) -> Request:
        """All the requests as one. It gives the order of the results."""
        return spanning(self.requests)

    @property
    def options(self) -> Options:
        return self.span.options

    @property
    def loss(self) -> Loss:
        return self.span.loss

    def loss_on(self, dataset: str) -> Loss:
        return self.span.loss_for(self.datasets[dataset].classes)

    def seed_of(self, run: int) -> int:
        return self.options.seed + run - 1

    def learner(self, spec: str) -> Learner:
        return self._learners.get(spec) or learner_of(spec)

    @cached_property
    def _learners(self) -> dict[str, Learner]:
        return {learner.spec: learner for learner in self.options.all_learners}

    def spec_of(self, key: ResultKey) -> ModelSpec:
        """The recipe of a result's model."""
        options, parts = self.options.at(key.model.setting), self.parts_of(ResultKey(key.model))
        sizes = [key.members and key.members // len(parts)] * len(parts)
        if parts[0].bagging == POOL:
            sizes = [usual_size(part.learner) for part in parts]
        return ModelSpec(
            tuple(map(Bag, (self.learner(part.learner) for part in parts), sizes)),
            *(self.span.rules_of(key.voting), options.loss_function, options.cost_matrix),
            *(options.bag_percent, options.bag_seed),
            is_default=key.model.is_default_pool,
        )

    def parts_of(self, key: ResultKey) -> list[ModelKey]:
        """The models that are trained for a result. The third release kept its pool as one fit."""
        model = key.model
        if model.is_default_pool and of_learner(POOL) in self.revisions:
            return [
                ModelKey((spec,), Use.BAGGED, POOL, model.swept) for spec in self.bags_of(model)
            ]
        if not (
            model.is_bag and key.voting and (combiner := self.span.combiner(key.voting)).judges
        ):
            return model.parts
        use = FOR_STACK if combiner.joins_bags else FOR_JUDGING
        return [part._replace(bagging=use) for part in model.parts]

    def recipe(self, dataset: str, model: ModelKey) -> Recipe:
        options, entry = self.options.at(model.setting), self.datasets[dataset]
        key = self.filter_key(dataset, model.setting)
        changes, data_filter = set(entry.row_changes.get(key, ())), self.filters[key]
        is_judged, draws_groups = model.bagging != BAGGING, self.draws_groups(dataset, model)
        is_inside = (is_judged and bool(changes & LEAKS)) or (draws_groups and "moves" in changes)
        if is_inside and data_filter and not options.filters:  # It is noise, on weighted rows.
            data_filter, changes = replace(data_filter, class_name=_WEIGHTED_NOISE), {"weighs"}
        percent = options.bag_percent
        percent = pool_percent(percent, entry.rows) if model.is_default_pool else percent
        recipe = Recipe(
            self.commands[model.learner],
            Bootstrapping(percent, options.bag_seed) if model.is_bag else None,
            data_filter,
            draws_groups=draws_groups,
            draws_evenly=model.bagging in (POOL, FOR_STACK) and "weighs" in changes,
            is_thinned=model.is_default_pool and entry.can_be_thinned,
        )
        if is_inside and options.filters:
            return recipe.filtering_in_members(after_noise=bool(options.label_noise))
        return recipe

    def filter_key(self, dataset: str, setting: Setting = ()) -> str:
        """Its place in `filters`: the data set's name, with any swept values that it has."""
        used = within(setting, self.options.filter_templates)
        return json.dumps([dataset, *used]) if used else dataset

    def filters_on(self, dataset: str) -> list[Command | None]:
        return [self.filters[self.filter_key(dataset, s)] for s in self.options.filter_settings]

    def draws_groups(self, dataset: str, model: ModelKey) -> bool:
        entry = self.datasets[dataset]
        is_asked = entry.bag_groups is not False if model.is_default_pool else entry.bag_groups
        return bool(entry.group and is_asked and (model.is_bag or model.is_default_pool))

    def is_ordered(self, fold: FoldId) -> bool:
        """Whether its model is an estimator that gets all the rows, in the order of their times."""
        is_whole = not (fold.model.is_bag or self.learner(fold.model.learner).runs_in_weka)
        return is_whole and bool(self.datasets[fold.dataset].time)

    def own_voting(self, model: ModelKey) -> tuple[str | None, str]:
        """The scheme and the weighting that give the model's own answer, as far as any do."""
        entry = None if model.is_bag else self.ensembles.get(model.learner)
        scheme = (entry and entry.scheme) or "probabilistic"
        has_weights = entry and not model.is_default_pool and "ensemble" in self.options.weightings
        return scheme if self.loss.has_schemes else None, "ensemble" if has_weights else "uniform"

    def bags_of(self, model: ModelKey) -> Sequence[str]:
        """The learners among which a stack shares its trust."""
        return self.ensembles[POOL].bags if model.is_default_pool else model.learners

    def fold_ids(self, dataset: str, model: ModelKey, runs: int) -> list[FoldId]:
        numbers = product(
            range(1, runs + 1), range(1, (self.datasets[dataset].folds or self.folds) + 1)
        )
        return [FoldId(dataset, model, run, fold) for run, fold in numbers]

    def asked_for(self) -> dict[FoldId, list[Request]]:
        """Every fold, with the requests that need it."""
        found: dict[FoldId, list[Request]] = {}
        for request in self.requests:
            for fold in self.folds_of(request):
                found.setdefault(fold, []).append(request)
        return found

    def folds_of(self, request: Request) -> Iterator[FoldId]:
        for pair in request.pairs():
            yield from self.fold_ids(*pair, request.runs)

    def place_of(self, fold: FoldId) -> dict[str, int]:
        """A fold in numbers. The data set's and the model's count from 0."""
        return {
            "dataset": list(self.datasets).index(fold.dataset),
            "model": self.models.index(fold.model),
            "run": fold.run,
            "fold": fold.fold,
            "seed": self.seed_of(fold.run),
        }
