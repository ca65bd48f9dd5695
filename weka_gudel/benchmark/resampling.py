"""The ways to cut a data set into training and test rows. A new one is a class in `RESAMPLINGS`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from weka_gudel.benchmark.grouping import grouped_folds, grouped_split
from weka_gudel.core.arrays import Bools, Ints
from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.folds import LoadedData, training_size
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.options import Options


class Resampling(ABC):
    """Runs and folds count from 1."""

    @classmethod
    @abstractmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None: ...

    @abstractmethod
    def __str__(self) -> str:
        """One run, in a few words."""

    @abstractmethod
    def origin(self, run: int, fold: int) -> dict[str, object]:
        """All on which a split depends, but for the data. Stored fits are found by it."""

    @abstractmethod
    def split(self, data: LoadedData, run: int, fold: int) -> Split: ...

    @abstractmethod
    def least_training_rows(self, dataset: Dataset) -> int:
        """Or refuse a data set that is too small."""

    def bag_seed(self, given: int, run: int) -> int:
        return given


@dataclass(frozen=True)
class CrossValidation(Resampling):
    """Weka's stratified folds."""

    seed: int
    folds: int

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        return cls(options.seed, options.folds) if options.folds else None

    def __str__(self) -> str:
        return f"{self.folds} folds"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"folds": self.folds, "seed": self.seed + run - 1, "fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.fold(self.folds, self.seed + run - 1, fold)

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if rows < self.folds:
            raise InputError(
                f"{source} has {rows} rows, too few for {self.folds} folds. "
                f"Give --folds {rows} or fewer."
            )
        return rows * (self.folds - 1) // self.folds


@dataclass(frozen=True)
class PercentageSplit(Resampling):
    """As on Weka's command line, which does not stratify."""

    seed: int
    percentage: float

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        percentage = options.split_percentage
        return cls(options.seed, percentage) if percentage else None

    def __str__(self) -> str:
        return f"{self.percentage:g}% split"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"percentage": self.percentage, "seed": self.seed + run - 1}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.percentage_split(self.percentage, self.seed + run - 1)

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if (size := training_size(rows, self.percentage)) in (0, rows):
            raise InputError(
                f"{source}: a split at {self.percentage:g}% of {rows} rows leaves one side empty."
            )
        return size


@dataclass(frozen=True)
class GroupedFolds(CrossValidation):
    """Each group stays in one fold. The data's hash covers the groups."""

    column: str

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        folds = options.folds
        return cls(options.seed, folds, entry.group) if folds and entry.group else None

    def __str__(self) -> str:
        return f"{self.folds} folds grouped by {self.column}"

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return _split_at(_grouped_folds(data.dataset, self.folds, self.seed + run - 1) == fold - 1)

    def least_training_rows(self, dataset: Dataset) -> int:
        if (count := _groups(dataset).size) < self.folds:
            raise InputError(
                f"{dataset.table.source}: column {quoted(self.column)} has {count} groups, too few "
                f"for {self.folds} folds. Give --folds {count} or fewer."
            )
        sizes = np.bincount(_grouped_folds(dataset, self.folds, self.seed))
        return len(dataset.table) - int(sizes.max())


@dataclass(frozen=True)
class GroupedSplit(PercentageSplit):
    column: str

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        share = options.split_percentage
        return cls(options.seed, share, entry.group) if share and entry.group else None

    def __str__(self) -> str:
        return f"{self.percentage:g}% split grouped by {self.column}"

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        numbers = _groups(data.dataset).numbers
        return _split_at(grouped_split(numbers, self.percentage / 100, self.seed + run - 1))

    def least_training_rows(self, dataset: Dataset) -> int:
        is_tested = grouped_split(_groups(dataset).numbers, self.percentage / 100, self.seed)
        return int((~is_tested).sum())


@dataclass(frozen=True)
class GivenFolds(Resampling):
    """The user's own, from a column."""

    folds: int
    column: str

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        return cls(entry.folds, entry.fold_column) if entry.folds and entry.fold_column else None

    def __str__(self) -> str:
        return f"{self.folds} folds from {self.column}"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"given_fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return _split_at(_groups(data.dataset).numbers == fold - 1)

    def least_training_rows(self, dataset: Dataset) -> int:
        return len(dataset.table) - int(np.bincount(_groups(dataset).numbers).max())


def _groups(dataset: Dataset) -> Groups:
    assert dataset.groups is not None
    return dataset.groups


@lru_cache(maxsize=2)  # A run's folds follow each other.
def _grouped_folds(dataset: Dataset, folds: int, seed: int) -> Ints:
    labels = dataset.labels(dataset.table)
    strata = labels + 1 if dataset.classes else np.zeros(len(labels), np.int64)
    return grouped_folds(_groups(dataset).numbers, strata, folds, seed)


def _split_at(is_tested: Bools) -> Split:
    return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))


@dataclass(frozen=True)
class Subsamples(Resampling):
    """Those of `bvd`: each run trains on 90% of what is left beside one stratified third."""

    seed: int
    members: int

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self | None:
        members = options.bvd_members
        return cls(options.seed, members) if members else None

    def __str__(self) -> str:
        return "subsample"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"subsample": run, "seed": self.seed}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        whole = data.fold(3, self.seed, 1)
        drawn = _draws(self.seed, len(whole.training)).of_trial(run)
        return Split(whole.training[drawn], whole.test)

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if rows < 3:
            raise InputError(f"{source} has {rows} rows, too few to hold out a third.")
        return round(0.9 * (rows * 2 // 3))

    def bag_seed(self, given: int, run: int) -> int:
        # Member i draws with the bag's seed plus i, so trials need seeds a whole bag apart.
        return given + (run - 1) * self.members


@dataclass(frozen=True)
class SeparateTestSet(Resampling):
    """The data set's own test file. It is what remains when no other is chosen."""

    @classmethod
    def chosen_by(cls, options: Options, entry: DatasetEntry) -> Self:
        return cls()

    def __str__(self) -> str:
        return "test file"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"test_file": True}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return Split(np.arange(len(data.dataset.table)), np.arange(len(data.dataset.test_table)))

    def least_training_rows(self, dataset: Dataset) -> int:
        return len(dataset.table)


RESAMPLINGS: tuple[type[Resampling], ...] = (
    Subsamples,
    GivenFolds,
    GroupedFolds,
    GroupedSplit,
    CrossValidation,
    PercentageSplit,
    SeparateTestSet,
)


def resampling_of(manifest: Manifest, dataset: str) -> Resampling:
    options, entry = manifest.options, manifest.datasets[dataset]
    return next(filter(None, (kind.chosen_by(options, entry) for kind in RESAMPLINGS)))


class _Draws:
    """All trials draw from one generator in turn. Its states let any thread draw any trial's."""

    def __init__(self, seed: int, pool: int) -> None:
        self._pool, self._states = pool, {1: np.random.PCG64(seed).state}

    def of_trial(self, trial: int) -> Any:
        known = next(number for number in range(trial, 0, -1) if number in self._states)
        generator = np.random.Generator(np.random.PCG64())
        generator.bit_generator.state = self._states[known]
        for number in range(known, trial + 1):
            drawn = generator.choice(self._pool, round(0.9 * self._pool), replace=False)
            self._states[number + 1] = generator.bit_generator.state
        return drawn


_draws = lru_cache(maxsize=4)(_Draws)
