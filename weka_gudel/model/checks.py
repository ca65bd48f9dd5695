"""Whether a model's recipe is sound, and suits the data. All of it is known before training."""

import math
from collections.abc import Mapping

from weka_gudel.callers import Option, Remedy
from weka_gudel.combiners.custom import CustomCombiner
from weka_gudel.combiners.user_code import check_method
from weka_gudel.core.arrays import is_labelled
from weka_gudel.core.costs import EXPONENTIAL_IS_STUCK, checked_costs, leaves_exponential_stuck
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.learners.learner import is_leafwise
from weka_gudel.learners.recipe import Command
from weka_gudel.spec.keys import MEANS
from weka_gudel.spec.model import ModelSpec

_J48 = "weka.classifiers.trees.J48"


def check_combiner(spec: ModelSpec, commands: Mapping[str, Command]) -> None:
    """Refuse a combiner that needs what the loss or the learners cannot give."""
    combiner, loss = spec.combiner(), spec.loss
    if combiner.learns and not loss.allows_learning:
        raise InputError(
            f"The loss function {loss.name!r} combines the members itself, so it cannot go with "
            f"{combiner}.",
            Remedy("use {}", Option("metrics", "log_loss,brier")),
        )
    if isinstance(combiner, CustomCombiner) and combiner.template is not None:
        if loss.is_for_numbers and combiner.name in MEANS:
            raise InputError(f"The name {quoted(combiner.name)} is taken. Rename your combiner.")
        method = "predict" if loss.is_for_numbers else "predict_proba"
        check_method(combiner.template, combiner.name, method, "proba", "X")
    if combiner.weighting.needs_accuracy and loss.is_for_numbers:
        raise InputError(
            f"The weighting {quoted(combiner.weighting.name)} needs classes, so it does not go "
            "with a numeric target."
        )
    # A folder of format 1 does not say what its learners are.
    known = [learner.spec for learner in spec.learners if learner.spec in commands]
    others = [name for name in known if commands[name].class_name != _J48]
    if others and combiner.requires(None).leaf_counts:
        raise InputError(
            f"The scheme {combiner.name!r} needs bagged J48's leaf counts, which "
            f"{quoted(others[0])} lacks.",
            Remedy("give one with {}", Option("learners")),
        )


def check_rows(spec: ModelSpec, dataset: Dataset, training_rows: int) -> None:
    """Refuse data that leaves the members or the combiner too few rows to learn from."""
    source = dataset.table.source
    if training_rows * spec.percent < 100:
        raise InputError(
            f"{source}: {Option('bag_percent', spec.percent)} of {training_rows} training rows "
            "leaves a member no rows."
        )
    labelled = training_rows * is_labelled(dataset.labels(dataset.table)).mean()
    sizes = (size or math.inf for learner, size in spec.bags if not is_leafwise(learner.spec))
    always_drawn = (1 - math.exp(-spec.percent / 100)) ** min(sizes, default=math.inf)
    spec.combiner().check(source, len(dataset.classes), round(labelled * (1 - always_drawn)))


def check_costs(dataset: Dataset, cost_matrix: object, is_exponential: bool) -> None:
    """Refuse costs that do not fit the classes, and say how they are read."""
    source = dataset.table.source
    try:
        costs = checked_costs(cost_matrix, dataset.classes)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    is_declared = dataset.table.names[dataset.class_index] not in dataset.table.undeclared
    if isinstance(cost_matrix, tuple) and not is_declared:
        log.warning(
            "%s: %s, in which order the labels first appear. Costs can also go by label.",
            *(source, order_of(dataset.classes)),
        )
    if costs is not None and is_exponential and leaves_exponential_stuck(costs):
        log.warning("%s: %s", source, EXPONENTIAL_IS_STUCK)


def check_labelled(dataset: Dataset) -> None:
    for table in (dataset.table, dataset.test_table):
        if not table.weights[is_labelled(dataset.labels(table))].any():
            raise InputError(f"{table.source} has no labelled rows with a weight above 0.")
