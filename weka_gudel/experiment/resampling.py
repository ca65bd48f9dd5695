"""The ways to cut a data set into training and test rows. A new one is a class in `RESAMPLINGS`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from weka_gudel.bridge.folds import LoadedData, Split, training_size
from weka_gudel.errors import InputError

Settings = Mapping[str, Any]


class Resampling(ABC):
    """Runs and folds count from 1."""

    folds = 1

    @classmethod
    @abstractmethod
    def chosen_by(cls, settings: Settings) -> Self | None: ...

    @abstractmethod
    def __str__(self) -> str:
        """One run, in a few words."""

    @abstractmethod
    def origin(self, run: int, fold: int) -> dict[str, object]:
        """All on which a split depends, but for the data. Stored fits are found by it."""

    @abstractmethod
    def split(self, data: LoadedData, run: int, fold: int) -> Split: ...

    @abstractmethod
    def least_training_rows(self, rows: int, source: str) -> int:
        """Or refuse a data set that is too small."""

    def bag_seed(self, given: int, run: int) -> int:
        return given


@dataclass(frozen=True)
class CrossValidation(Resampling):
    """Weka's stratified folds."""

    seed: int
    folds: int

    @classmethod
    def chosen_by(cls, settings: Settings) -> Self | None:
        return cls(settings["seed"], settings["folds"]) if settings["folds"] else None

    def __str__(self) -> str:
        return f"{self.folds} folds"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"folds": self.folds, "seed": self.seed + run - 1, "fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.fold(self.folds, self.seed + run - 1, fold)

    def least_training_rows(self, rows: int, source: str) -> int:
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
    def chosen_by(cls, settings: Settings) -> Self | None:
        percentage = settings["split_percentage"]
        return cls(settings["seed"], percentage) if percentage else None

    def __str__(self) -> str:
        return f"{self.percentage:g}% split"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"percentage": self.percentage, "seed": self.seed + run - 1}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.percentage_split(self.percentage, self.seed + run - 1)

    def least_training_rows(self, rows: int, source: str) -> int:
        if (size := training_size(rows, self.percentage)) in (0, rows):
            raise InputError(
                f"{source}: a split at {self.percentage:g}% of {rows} rows leaves one side empty."
            )
        return size


@dataclass(frozen=True)
class Subsamples(Resampling):
    """Those of `bvd`: each run trains on 90% of what is left beside one stratified third."""

    seed: int
    members: int

    @classmethod
    def chosen_by(cls, settings: Settings) -> Self | None:
        members = settings.get("bvd_members")
        return cls(settings["seed"], members) if members else None

    def __str__(self) -> str:
        return "subsample"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"subsample": run, "seed": self.seed}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        pool, test = data.fold(3, self.seed, 1)
        return Split(pool[_draws(self.seed, len(pool)).of_trial(run)], test)

    def least_training_rows(self, rows: int, source: str) -> int:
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
    def chosen_by(cls, settings: Settings) -> Self:
        return cls()

    def __str__(self) -> str:
        return "test file"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"test_file": True}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return Split(np.arange(len(data.dataset.table)), np.arange(len(data.dataset.test_table)))

    def least_training_rows(self, rows: int, source: str) -> int:
        return rows


RESAMPLINGS: tuple[type[Resampling], ...] = (
    Subsamples,
    CrossValidation,
    PercentageSplit,
    SeparateTestSet,
)


def resampling_of(settings: Settings) -> Resampling:
    return next(filter(None, (kind.chosen_by(settings) for kind in RESAMPLINGS)))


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
