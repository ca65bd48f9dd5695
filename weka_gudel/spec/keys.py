"""What tells models, folds and results apart. Each identity is defined here, and only here."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from weka_gudel.core.stack import STACKED

BAGGING = "Bagging"
POOL_SIGN = " + "
KEY_COLUMNS = ("learner", "ensemble", "members", "scheme", "weighting", "ties")
# What tables and files show for a baseline, in the column of the schemes.
BASELINE_CELL = "baseline"


class Use(StrEnum):
    """How a learner is trained and asked. A pool is one bag of several learners' members."""

    BAGGED = "bagged"
    POOLED = "pooled"
    OPENED = "opened"
    ALONE = "alone"


WITH_OWN_MEMBERS = (Use.BAGGED, Use.OPENED)


class ModelKey(NamedTuple):
    """`learner` is the SPEC as it was typed, or those of a pool with + between them."""

    learner: str
    use: Use

    @classmethod
    def of_pool(cls, learners: Iterable[str]) -> "ModelKey":
        return cls(POOL_SIGN.join(learners), Use.POOLED)

    @property
    def is_bag(self) -> bool:
        return self.use in (Use.BAGGED, Use.POOLED)

    @property
    def ensemble(self) -> str | None:
        if self.is_bag:
            return BAGGING
        return self.learner if self.use is Use.OPENED else None

    def __str__(self) -> str:
        return f"{BAGGING} of {self.learner}" if self.is_bag else self.learner


class FoldId(NamedTuple):
    """`run` and `fold` count from 1."""

    dataset: str
    model: ModelKey
    run: int
    fold: int


class Voting(NamedTuple):
    """A loss that combines the members in its own way has no scheme and no tie rule."""

    scheme: str | None
    weighting: str
    ties: str | None

    @property
    def functions(self) -> tuple[str, str]:
        """What a manifest calls the scheme and the weighting, if they are a user's own."""
        return function_key("scheme", self.scheme), function_key("weighting", self.weighting)


class ResultKey(NamedTuple):
    """One way of predicting. Without a `voting` it is a baseline: the model's own answer."""

    learner: str
    ensemble: str | None
    members: int | None
    voting: Voting | None

    @classmethod
    def from_cells(cls, cells: Mapping[str, Any]) -> "ResultKey":
        learner, ensemble, members, scheme, weighting, ties = (cells[n] for n in KEY_COLUMNS)
        if scheme == BASELINE_CELL:
            return cls(learner, ensemble, members, None)
        return cls(learner, ensemble, members, Voting(scheme if ties else None, weighting, ties))

    def cells(self) -> dict[str, str | int | None]:
        voting = self.voting or (BASELINE_CELL, None, None)
        values = self.learner, self.ensemble, self.members, *voting
        return dict(zip(KEY_COLUMNS, values, strict=True))

    @property
    def is_baseline(self) -> bool:
        return self.voting is None

    @property
    def is_stacked(self) -> bool:
        return self.voting is not None and self.voting.scheme == STACKED

    @property
    def at_any_size(self) -> "ResultKey":
        """The key of this result's curve."""
        return self._replace(members=None)


def function_key(role: str, name: str | None) -> str:
    return f"{role} {name}"


def role_in(key: str) -> str:
    """Of a `function_key`."""
    return key.partition(" ")[0]
