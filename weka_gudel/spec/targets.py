"""The two kinds of target, classes and numbers, and the defaults that go with each."""

from typing import NamedTuple

from weka_gudel.core.losses import LOSSES, ZERO_ONE, Loss
from weka_gudel.errors import one_of
from weka_gudel.learners.leafwise.learner import FOLDS, LEAFWISE
from weka_gudel.learners.learner import is_leafwise

POOL_MEMBERS = 50
# Members of the default pool draw at most about so many rows, which bounds their time and size.
_MOST_DRAWN = 50_000
_BOOSTED = (LEAFWISE, f"{LEAFWISE} -pairs")


class Target(NamedTuple):
    """A kind of target.

    Attributes
    ----------
    loss : what a model of it is judged by
    learners : what a study bags
    pool : what a model stacks. docs/study-pool.md says how they were chosen
    """

    loss: Loss
    learners: tuple[str, ...]
    pool: tuple[str, ...]


CLASSES = Target(
    ZERO_ONE,
    ("J48", "NaiveBayes"),
    ("J48", "NaiveBayes", "RandomTree", "BoostedTrees", "ObliqueTree", "RidgeModel", *_BOOSTED),
)
NUMBERS = Target(
    LOSSES["squared"],
    ("REPTree",),
    ("BoostedTrees -I 100 -L 0.3", "NeuralNet", "ObliqueTree", "RidgeModel", *_BOOSTED),
)


def target_of(loss: Loss) -> Target:
    return NUMBERS if loss.is_for_numbers else CLASSES


def usual_size(spec: str, members: int = POOL_MEMBERS) -> int:
    """The size of a learner's bag, if the others have so many `members`."""
    return FOLDS if is_leafwise(spec) else members


def pool_percent(percent: int, rows: int) -> int:
    """The size of the default pool's bootstraps, if the user asked for that `percent`."""
    return min(percent, -(-100 * _MOST_DRAWN // rows))


def default_pool(target: str) -> list[str]:
    """The learners that a stack has by default, so that you can add your own to them.

    Parameters
    ----------
    target : {"classes", "numbers"}
        The kind of target.

    Returns
    -------
    list of str
        Weka's learners with their options. A later release may change them.

    Examples
    --------
    >>> "J48" in default_pool("classes")
    True
    """
    kinds = {"classes": CLASSES, "numbers": NUMBERS}
    return list(kinds[one_of("kind of target", target, kinds)].pool)
