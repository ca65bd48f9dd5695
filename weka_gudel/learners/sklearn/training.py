"""Train a scikit-learn estimator on a split: in a bag of Weka's bootstraps, opened, or alone."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Outputs, training_of
from weka_gudel.core.arrays import Floats, Ints, is_labelled, normalised
from weka_gudel.core.identity import nested_in
from weka_gudel.core.metrics import RESOURCES
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError, LearnerError
from weka_gudel.learners.recipe import Recipe, Split
from weka_gudel.learners.sklearn.inputs import class_values, features, weights_keyword
from weka_gudel.learners.weka.folds import bootstraps

# For an estimator that is not bagged, as for Weka's own learners.
_DEFAULT_SEED = 1


@contextmanager
def blaming_estimator() -> Iterator[None]:
    """Turn whatever an estimator raises into one line of our own error."""
    try:
        yield
    except (GudelError, MemoryError):
        raise
    except Exception as error:  # The estimator may be anyone's.
        message = " ".join(str(error).split())
        raise LearnerError(f"{type(error).__name__}: {message[:300]}") from error


class FittedEstimator(NamedTuple):
    """A fitted copy of the `template`, whose answers are put into the order of our `classes`."""

    model: Any
    template: Any
    classes: Any

    def distributions(self, rows: Any) -> Floats:
        """Its answers, (rows, classes). With no probabilities, it gives all to its prediction."""
        if not rows.shape[0]:
            return np.empty((0, 1 if self.classes is None else len(self.classes)))
        if self.classes is None:
            return np.asarray(self.model.predict(rows), np.float64).reshape(-1, 1)
        if hasattr(self.model, "predict_proba"):
            return self.spread(self.model.predict_proba(rows))
        return np.asarray(np.eye(len(self.classes))[self.places(self.model.predict(rows))])

    def spread(self, proba: Floats) -> Floats:
        """From the classes that it has seen, in its order, to all in ours."""
        if not np.isfinite(proba).all():
            raise LearnerError("Its probabilities are not all finite numbers.")
        spread = np.zeros((*proba.shape[:-1], len(self.classes)))
        spread[..., self.places(self.model.classes_)] = proba
        return spread

    def places(self, labels: Any) -> Ints:
        place = {label: index for index, label in enumerate(self.classes.tolist())}
        return np.array([place[label] for label in np.ravel(labels).tolist()], np.int64)


@blaming_estimator()
def answers_of(members: Iterable[FittedEstimator], dataset: Dataset, rows: Ints) -> Floats:
    """Their answers to new rows, (members, rows, classes). A bag's members share their input."""
    shown: dict[int, Any] = {}
    answers = []
    for member in members:
        if (bag := id(member.template)) not in shown:
            shown[bag] = features(member.template, dataset.table, dataset.class_index, rows, True)
        answers.append(member.distributions(shown[bag]))
    return np.array(answers)


class Fold:
    """One split's rows as an estimator takes them."""

    def __init__(
        self, estimator: Any, dataset: Dataset, split: Split, recipe: Recipe, test: HeldOut
    ) -> None:
        self._resources = np.zeros(len(RESOURCES)) if recipe.is_timed else None
        self._kept: list[FittedEstimator] | None = [] if recipe.keeps_members else None
        self._estimator, self._dataset, self._split = estimator, dataset, split
        self._classes = class_values(dataset.classes) if dataset.classes else None
        kind = estimator.__sklearn_tags__().estimator_type
        if kind == ("regressor" if dataset.classes else "classifier"):
            target = "has classes" if dataset.classes else "is numeric"
            raise LearnerError(f"It is a {kind}, but the target {target}.")
        self._training_of = partial(training_of, dataset, split.training)
        self._held_out = test
        self._labels = dataset.labels(dataset.table)[split.training]
        self._weights = dataset.table.weights[split.training]
        self._training = features(estimator, dataset.table, dataset.class_index, split.training)
        self._test = features(estimator, dataset.test_table, dataset.class_index, split.test)

    def bagged(self, recipe: Recipe, contents: Contents) -> Fit:
        assert recipe.bag is not None
        members = range(recipe.first, contents.members)
        seeds = [recipe.bag.seed + member for member in members]
        groups = recipe.groups_of(self._dataset, self._split)
        drawing = groups, recipe.draws_evenly, weights_keyword(self._estimator) is not None
        found = bootstraps(self._weights, recipe.bag.percent, seeds, *drawing)
        draws, in_bag, (weights, *_) = zip(*found, strict=True)
        proba = []

        def on_training_rows() -> Iterator[Floats]:
            for seed, drawn in zip(seeds, draws, strict=True):
                model = self._fitted(drawn, seed, weights, in_bag=True)
                proba.append(model.distributions(self._test))
                if recipe.on_members:
                    recipe.on_members(1)
                if contents.accuracy or contents.out_of_bag:
                    yield model.distributions(self._training)

        training = self._training_of(np.ones(len(members)), on_training_rows(), in_bag, contents)
        return self._fit_of(training, Outputs(self._held_out, np.array(proba)), contents)

    def whole(self, contents: Contents) -> Fit:
        # In the order of time or else of the file, as scikit-learn's own splitters pass them.
        rows = self._split.training
        order = np.arange(len(rows)) if self._dataset.times else rows.argsort()
        order = order[is_labelled(self._labels[order])]
        model = self._fitted(order, _DEFAULT_SEED, self._weights)
        chosen = None if self._classes is None else model.places(model.model.predict(self._test))
        answer = model.distributions(self._test)
        proba, training = np.empty((0, *answer.shape)), Training.unmeasured(np.ones(0))
        if contents.members:
            proba, weights = self._members(model, self._test)
            is_measured = contents.accuracy or contents.out_of_bag
            answers = self._members(model, self._training)[0] if is_measured else ()
            last = model.model.steps[-1][1] if hasattr(model.model, "steps") else model.model
            samples = getattr(last, "estimators_samples_", [slice(None)] * len(proba))
            in_bag = [np.bincount(order[s], minlength=len(self._labels)) > 0 for s in samples]
            training = self._training_of(weights, answers, in_bag, contents)
        return self._fit_of(
            training, Outputs(self._held_out, proba, None, answer, chosen), contents
        )

    def _members(self, model: FittedEstimator, rows: Any) -> tuple[Floats, Floats]:
        """Their distributions and their weights."""
        found = MemberPredictions.from_sklearn(model.model, rows, np.full(rows.shape[0], np.nan))
        proba = found.proba if self._classes is None else model.spread(found.proba)
        return proba, normalised(found.member_weights)

    def _fit_of(self, training: Training, outputs: Outputs, contents: Contents) -> Fit:
        resources = {} if self._resources is None else {contents.members: self._resources.tolist()}
        fit = Fit(training, outputs, members=tuple(self._kept or ()), resources=resources)
        if not contents.features:
            return fit
        return fit.with_own_features(self._dataset, self._split.training, self._split.test)

    def _fitted(
        self, rows: Ints, seed: int, weights: Floats | None, in_bag: bool = False
    ) -> FittedEstimator:
        """`rows` are places in the training fold. A random_state that is None becomes `seed`."""
        from sklearn import clone
        from sklearn.dummy import DummyClassifier

        rows, model = rows[is_labelled(self._labels[rows])], clone(self._estimator)
        if in_bag and self._classes is not None and len(set(self._labels[rows])) == 1:
            model = DummyClassifier()  # Many refuse a bootstrap that has drawn only one class.
        for part in nested_in(model):
            if getattr(part, "__dict__", {}).get("random_state", seed) is None:
                part.random_state = seed % 2**32
        labels, given = self._labels[rows], {}
        if (
            weights is not None
            and (weights[rows] != 1).any()
            and (keyword := weights_keyword(model))
        ):
            given[keyword] = weights[rows]
        shown = (
            self._training.iloc[rows] if hasattr(self._training, "iloc") else self._training[rows]
        )
        start = perf_counter()
        model.fit(shown, labels if self._classes is None else self._classes[labels], **given)
        fitted = FittedEstimator(model, self._estimator, self._classes)
        if self._resources is not None:
            trained = perf_counter()
            fitted.distributions(self._test)
            self._resources += trained - start, perf_counter() - trained, len(pickle.dumps(model))
        if self._kept is not None:
            self._kept.append(fitted)
        return fitted
