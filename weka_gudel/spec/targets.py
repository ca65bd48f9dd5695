"""The two kinds of target, classes and numbers, and the defaults that go with each."""

from typing import NamedTuple

from weka_gudel.core.losses import LOSSES, ZERO_ONE, Loss
from weka_gudel.errors import one_of

POOL_MEMBERS = 50


class Target(NamedTuple):
    """A kind of target.

    Attributes
    ----------
    loss : what a model of it is judged by
    learners : what a study bags
    pool : what a model stacks, as GudelStack does. docs/study-pool.md says how they were chosen
    """

    loss: Loss
    learners: tuple[str, ...]
    pool: tuple[str, ...]


CLASSES = Target(
    ZERO_ONE,
    ("J48", "NaiveBayes"),
    ("J48", "NaiveBayes", "RandomTree", "BoostedTrees", "ObliqueTree", "RidgeModel"),
)
NUMBERS = Target(
    LOSSES["squared"],
    ("REPTree",),
    ("BoostedTrees -I 100 -L 0.3", "NeuralNet", "ObliqueTree", "RidgeModel"),
)


def target_of(loss: Loss) -> Target:
    return NUMBERS if loss.is_for_numbers else CLASSES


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
