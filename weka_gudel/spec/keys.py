"""What tells models, folds and results apart. Names are made from these, and never parsed."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from weka_gudel.core.divergences import KULLBACK_LEIBLER, SQUARED_DISTANCE
from weka_gudel.learners.learner import learner_of

BAGGING = "Bagging"
# The learner under which a study lists the default model.
POOL = "pool"
# In the place of BAGGING, these mark the fit that a stack needs, or another combiner that judges
# the members out of bag. On most data it is the bag's own fit.
FOR_STACK, FOR_JUDGING = "for a stack", "for judging"
KEY_COLUMNS = ("learner", "ensemble", "members", "scheme", "weighting", "ties")
# What tables and files show for a baseline, in the column of the schemes.
BASELINE_CELL = "baseline"


MEANS = SQUARED_DISTANCE.combiner, KULLBACK_LEIBLER.combiner


class Use(StrEnum):
    """How a learner is trained and asked. The bags of several learners may be JOINED into one."""

    BAGGED = "bagged"
    JOINED = "pooled"
    OPENED = "opened"
    ALONE = "alone"


# Pairs of a sweep's name and a value.
Setting = tuple[tuple[str, str], ...]


class Swept(NamedTuple):
    """A SPEC as it was typed, and the values of a sweep that it has in one model."""

    template: str
    setting: Setting


def setting_of(swept: Iterable[Swept]) -> Setting:
    return tuple(sorted({pair for one in swept for pair in one.setting}))


class ModelKey(NamedTuple):
    """`learners` are SPECs: one, or those whose bags are joined.

    In an Experimenter's file, `bagging` also has what else tells two bags of a learner apart.
    In a sweep, `swept` has an entry for each learner.
    """

    learners: tuple[str, ...]
    use: Use
    bagging: str = BAGGING
    swept: tuple[Swept, ...] = ()

    @classmethod
    def bag_of(cls, *learners: str) -> "ModelKey":
        return cls(learners, Use.JOINED if len(learners) > 1 else Use.BAGGED)

    @property
    def learner(self) -> str:
        return " + ".join(self.learners)

    @property
    def setting(self) -> Setting:
        return setting_of(self.swept)

    @property
    def suffix(self) -> str:
        """The end of the model's name: the swept values that its SPEC does not show."""
        templates = " ".join(swept.template for swept in self.swept)
        pairs = [
            f"{name}={value}" for name, value in self.setting if f"{{{name}}}" not in templates
        ]
        return f" at {' '.join(pairs)}" if pairs else ""

    @property
    def is_default_pool(self) -> bool:
        """Whether it is the model of --pool, or one of that model's bags."""
        return (self.learners, self.use) == ((POOL,), Use.OPENED) or self.bagging == POOL

    @property
    def is_bag(self) -> bool:
        return self.use in (Use.BAGGED, Use.JOINED)

    @property
    def has_own_members(self) -> bool:
        return self.use in (Use.BAGGED, Use.OPENED)

    @property
    def parts(self) -> list["ModelKey"]:
        """The bags that were joined to make it, or else the model itself."""
        if self.use is not Use.JOINED:
            return [self]
        swept = [(one,) * bool(one.setting) for one in self.swept] or [()] * len(self.learners)
        return [
            ModelKey((spec,), Use.BAGGED, swept=one)
            for spec, one in zip(self.learners, swept, strict=True)
        ]

    @property
    def ensemble(self) -> str | None:
        if self.is_bag:
            return self.bagging
        return self.learner if self.use is Use.OPENED else None

    def __str__(self) -> str:
        bagging = BAGGING if self.bagging in (FOR_STACK, FOR_JUDGING) else self.bagging
        return f"{bagging} of " * self.is_bag + self.learner + self.suffix


class FoldId(NamedTuple):
    """`run` and `fold` count from 1."""

    dataset: str
    model: ModelKey
    run: int
    fold: int


class Voting(NamedTuple):
    """A loss that combines the members in its own way has no tie rule, and as a rule no scheme."""

    scheme: str | None
    weighting: str
    ties: str | None


class ResultKey(NamedTuple):
    """One way of predicting. Without a `voting` it is a baseline: the model's own answer."""

    model: ModelKey
    members: int | None = None
    voting: Voting | None = None

    @classmethod
    def from_cells(cls, model: ModelKey, cells: Mapping[str, Any]) -> "ResultKey":
        members, scheme, weighting, ties = (cells[name] for name in KEY_COLUMNS[2:])
        # Format 1 names the mean by which a loss combines the members.
        voting = Voting(None if ties is None and scheme in MEANS else scheme, weighting, ties)
        return cls(model, members, None if scheme == BASELINE_CELL else voting)

    def cells(self) -> dict[str, str | int | None]:
        """The key as the cells of a table or a file."""
        voting = self.voting or (BASELINE_CELL, None, None)
        values = self.learner_cell(), self.model.ensemble, self.members, *voting
        return dict(zip(KEY_COLUMNS, values, strict=True))

    def learner_cell(self, with_size: bool = False) -> str:
        """A bag's baseline is Weka's Bagging of its learner."""
        if self.voting or not self.model.is_bag:
            return self.model.learner
        size = f" -I {self.members}" if with_size else ""
        return f"{BAGGING}{size} -W {learner_of(self.model.learner).as_inner()}"

    @property
    def is_baseline(self) -> bool:
        return self.voting is None

    @property
    def is_majority(self) -> bool:
        """Whether it is democratic voting with uniform weights."""
        return self.voting is not None and self.voting[:2] == ("democratic", "uniform")

    @property
    def at_any_size(self) -> "ResultKey":
        """The key of this result's curve."""
        return self._replace(members=None)
