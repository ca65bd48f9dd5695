"""Boost several members side by side, until their loss on the rows that they left out is least."""

import math
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.table import Table
from weka_gudel.errors import LearnerError
from weka_gudel.learners.leafwise.inputs import LARGEST, MOST_PAIRED, Inputs, arrays_of
from weka_gudel.learners.weka.compact import Arrays, tree_sum
from weka_gudel.learners.weka.training import Member

_COMMON = {"verbose": -1, "num_threads": 1, "force_col_wise": True, "deterministic": True}
_COMMON |= {"bin_construct_sample_cnt": 50_000}
_PROBE = {"learning_rate": 0.3, "num_leaves": 12, "max_bin": 63, "feature_fraction": 0.5}
# TreeSum takes at most 32 leaves.
_PLAIN = {"num_leaves": 32, "feature_fraction": 0.5, "min_data_in_leaf": 5, "lambda_l2": 1}
_PLAIN |= {"bagging_fraction": 0.8, "bagging_freq": 1, "max_bin": 255}
_ON_PAIRS = {"num_leaves": 32, "feature_fraction": 0.3, "min_data_in_leaf": 2, "lambda_l2": 0.3}
_ON_PAIRS |= {"extra_trees": True, "max_bin": 127}
# What a member may cost: cells of its inputs, cells that it visits, trees, and rounds.
_MOST_CELLS, _MOST_VISITS, _MOST_TREES, _MOST_ROUNDS = 8e6, 2e9, 2000, 1200
_MOST_ROWS = 160_000
# A round has a tree for each class. With more than these, the pool's other learners do better.
_MANY_CLASSES = 12
_FEWEST_BINS, _ROWS_A_BIN = 31, 8
_RATE, _ROWS_AT_THAT_RATE, _HIGHEST_RATE = 0.04, 4000, 0.25
# Where the rounds are few, the rate rises so that their product is at least this.
_LEAST_PATH = 12
_ROUNDS_A_LOOK, _PATIENCE, _LEAST_GAIN = 10, 30, 1e-4
# Means are taken of so many of the commonest classes, and words are weighed for so many.
_CLASSES_OF_MEANS, _CLASSES_OF_WORDS = 4, 20
_FIELDS = "split_feature", "threshold", "decision_type", "left_child", "right_child", "leaf_value"
_thread = threading.local()


class Rows(NamedTuple):
    """Labelled rows with weights above 0: first those to learn from, and then those left out."""

    table: Table
    labels: NDArray[Any]
    weights: Floats


def check_lightgbm() -> None:
    try:
        import lightgbm  # noqa: F401
    except OSError as error:
        raise LearnerError(
            f"LightGBM does not load: {error}. It needs OpenMP: install libgomp1 on Debian, or "
            "libomp with Homebrew."
        ) from None


def most_rows(columns: int, classes: int, has_pairs: bool) -> int:
    """How many rows a member may be given."""
    means = 1 if classes < 3 else min(classes, _CLASSES_OF_MEANS)
    width = columns + has_pairs * (3 + means) * MOST_PAIRED**2 / 2
    return min(int(_MOST_CELLS / width) + 1, _MOST_ROWS)


class Booster:
    """One member as it grows. `parts` cuts the rows that it learns from, for cross-fitting."""

    def __init__(
        self,
        rows: Rows,
        parts: Ints,
        classes: int,
        has_pairs: bool,
        seed: int,
        terms_of: Callable[[str], Any],
    ) -> None:
        import lightgbm

        self._classes, self._count = classes, len(parts)
        labels, held_labels = np.split(rows.labels, [self._count])
        weights, held_weights = np.split(rows.weights, [self._count])
        self._moments = np.empty(0) if classes else _moments(labels)
        self._labels, self._weights = self._scaled(labels), weights / weights.mean()
        objective = {0: "l2", 2: "binary"}.get(classes, "multiclass")
        self._settings: dict[str, Any] = _COMMON | {"objective": objective, "seed": seed % 2**31}
        self._settings["num_class"] = classes if classes > 2 else 1
        inputs, self._width = Inputs(rows.table, self._weights, parts), len(rows.table.columns)
        self._derive(inputs, has_pairs and classes <= _MANY_CLASSES, terms_of)
        matrix, self._derived = inputs.matrix(), inputs.derived
        del inputs
        settings = self._settings | (_ON_PAIRS if has_pairs else _PLAIN)
        bins = max(_FEWEST_BINS, self._count // _ROWS_A_BIN)
        settings["max_bin"] = min(settings["max_bin"], bins)
        outputs, share = settings["num_class"], settings["feature_fraction"]
        visits = matrix[: self._count].size * share * outputs
        trees = _MOST_TREES if classes <= _MANY_CLASSES else 0
        limits = _MOST_ROUNDS, trees / outputs, _MOST_VISITS / visits, 2 * self._count
        self.most_rounds = max(2 * _ROUNDS_A_LOOK, min(limits))
        rate = _RATE * max(1, self._count / _ROWS_AT_THAT_RATE) ** 0.25
        settings["learning_rate"] = min(_HIGHEST_RATE, max(rate, _LEAST_PATH / self.most_rounds))
        own = matrix[: self._count]
        data = lightgbm.Dataset(own, self._labels, weight=self._weights, params=settings)
        self.model, self.weight_left_out = lightgbm.Booster(settings, data), held_weights.sum()
        if self.weight_left_out:
            weights = held_weights / held_weights.mean()
            held = matrix[self._count :], self._scaled(held_labels), weights
            self.model.add_valid(data.create_valid(*held, params=settings), "left out")

    def advance(self) -> float:
        """Add some rounds, and give the summed loss of the rows that it left out."""
        _silence_this_thread()
        for _ in range(_ROUNDS_A_LOOK):
            self.model.update()
        return float(sum(found[2] * self.weight_left_out for found in self.model.eval_valid()))

    def member(self, rounds: int) -> Member:
        trees = _trees(self.model.model_to_string(rounds).partition("\nend of trees")[0])
        used = np.unique(trees[1] // 2 - self._width)
        return tree_sum(self._moments, [*arrays_of(self._derived, used)], trees)

    def _scaled(self, labels: NDArray[Any]) -> NDArray[Any]:
        if self._classes:
            return labels
        return np.asarray(((labels - self._moments[0]) / self._moments[1]).clip(-1e9, 1e9))

    def _derive(self, inputs: Inputs, has_pairs: bool, terms_of: Callable[[str], Any]) -> None:
        answers, chosen = self._labels[:, None], np.array([0])
        if self._classes:
            answers = np.eye(self._classes, dtype=np.float32)[self._labels]
            chosen = (-answers.sum(axis=0)).argsort(kind="stable") if self._classes > 2 else chosen
        targets = answers[:, chosen[:_CLASSES_OF_MEANS]]
        for index in inputs.texts:
            inputs.add_words(index, answers[:, chosen[:_CLASSES_OF_WORDS]], terms_of)
        for index in (n for n in inputs.labelled if n not in inputs.of_many_labels):
            inputs.add_means(index, index, targets)
        if inputs.of_many_labels:
            # A few rows show a label's own effect better once that of the other columns is gone.
            fitted = self._probe(inputs)[0]
            fitted = 1 - fitted if self._classes == 2 else fitted[:, chosen[:_CLASSES_OF_MEANS]]
            for index in inputs.of_many_labels:
                inputs.add_means(index, index, np.hstack([targets, targets - fitted]))
        if has_pairs:
            inputs.add_pairs(self._probe(inputs)[1], targets)

    def _probe(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """What a few quick rounds answer on the training rows, and what each input gains them."""
        import lightgbm

        matrix = inputs.matrix()[: self._count]
        data = lightgbm.Dataset(matrix, self._labels, weight=self._weights)
        rounds = max(1, min(15, 60 // self._settings["num_class"]))
        model = lightgbm.train(self._settings | _PROBE | {"min_data_in_leaf": 10}, data, rounds)
        answers = model.predict(matrix, num_threads=1).reshape(self._count, -1)
        return answers, model.feature_importance("gain")


def best_rounds(
    boosters: Sequence[Booster],
    each: Callable[..., Iterable[float]],
    on_members: Callable[[float], object],
) -> int:
    """One number serves them all, so that none is fitted to its own few rows. `each` is a map."""
    least, first, best, rounds = np.inf, 0.0, 0, 0
    looks = math.ceil(min(one.most_rounds for one in boosters) / _ROUNDS_A_LOOK)
    while rounds < looks * _ROUNDS_A_LOOK:
        loss, rounds = sum(each(Booster.advance, boosters)), rounds + _ROUNDS_A_LOOK
        first = first or loss
        on_members(len(boosters) / looks)
        if loss < least - _LEAST_GAIN * first or not best:
            least, best = loss, rounds
        if rounds - best >= max(_PATIENCE, best / 7):
            break
    on_members(len(boosters) * (1 - rounds / _ROUNDS_A_LOOK / looks))
    return best


def _silence_this_thread() -> None:
    """LightGBM keeps a log level for each thread, which only a call with settings sets."""
    import lightgbm

    if not hasattr(_thread, "is_silent"):
        lightgbm.Dataset(np.zeros((1, 1)), params=_COMMON).construct()
        _thread.is_silent = True


def _moments(numbers: Floats) -> Floats:
    unit = abs(numbers).max() or 1  # So that no square overflows.
    return np.array([(numbers / unit).mean() * unit, ((numbers / unit).std() or 1) * unit])


def _trees(text: str) -> Arrays:
    """From the text of LightGBM's model to the arrays of `gudel.learn.TreeSum`."""
    lines = (" ".join(re.findall(f"\n{name}=(.*)", text)) for name in ("num_leaves", *_FIELDS))
    sizes, columns, cuts, decisions, lefts, rights, leaves = (
        np.array(line.split(), np.float64) for line in lines
    )
    starts = np.append(0, sizes.cumsum() - np.arange(1, len(sizes) + 1)).astype(np.int32)
    bits = decisions.astype(int)
    # A node that never saw a missing value takes it for 0.
    gap_goes_right = np.where(bits >> 2 == 2, bits & 2 == 0, cuts < 0)
    thresholds = cuts.clip(-2 * LARGEST, 2 * LARGEST).astype(np.float32)
    thresholds = np.where(thresholds > cuts, np.nextafter(thresholds, -np.inf), thresholds) + 0
    children = np.column_stack([lefts, rights]).ravel().astype(np.int8)
    questions = (2 * columns + gap_goes_right).astype(np.int32)
    return starts, questions, thresholds.astype(np.float32), children, leaves.astype(np.float32)
