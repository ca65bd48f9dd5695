"""Train a scikit-learn estimator on a split: in a bag of Weka's bootstraps, opened, or alone."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Outputs
from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled, normalised
from weka_gudel.core.identity import nested_in
from weka_gudel.core.metrics import RESOURCES
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import OutOfBag, Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import LearnerError
from weka_gudel.learners.recipe import Bag, Split
from weka_gudel.learners.sklearn.inputs import class_values, features, weights_keyword
from weka_gudel.learners.weka.folds import bootstraps

# For an estimator that is not bagged, as for Weka's own learners.
_DEFAULT_SEED = 1


class Fold:
    """One split's rows as an estimator takes them."""

    def __init__(self, estimator: Any, dataset: Dataset, split: Split, is_timed: bool) -> None:
        self._resources = np.zeros(len(RESOURCES)) if is_timed else None
        self._estimator, self._dataset, self._split = estimator, dataset, split
        self._classes = class_values(dataset.classes) if dataset.classes else None
        kind = estimator.__sklearn_tags__().estimator_type
        if kind == ("regressor" if dataset.classes else "classifier"):
            target = "has classes" if dataset.classes else "is numeric"
            raise LearnerError(f"It is a {kind}, but the target {target}.")
        self._held_out = HeldOut.of(dataset, split.test)
        self._labels = dataset.labels(dataset.table)[split.training]
        self._weights = dataset.table.weights[split.training]
        self._training = features(estimator, dataset.table, dataset.class_index, split.training)
        self._test = features(estimator, dataset.test_table, dataset.class_index, split.test)

    def bagged(self, bag: Bag, members: range, groups: Ints | None, contents: Contents) -> Fit:
        seeds = [bag.seed + member for member in members]
        draws, in_bag = zip(*bootstraps(self._weights, bag.percent, seeds, groups), strict=True)
        proba = []

        def on_training_rows() -> Iterator[Floats]:
            for seed, drawn in zip(seeds, draws, strict=True):
                model = self._fitted(drawn, seed, weighted=False)
                proba.append(self._distributions(model, self._test))
                if contents.accuracy or contents.out_of_bag:
                    yield self._distributions(model, self._training)

        training = self._training_of(
            np.ones(len(members)), on_training_rows(), np.array(in_bag), contents
        )
        return self._fit_of(training, Outputs(self._held_out, np.array(proba)), contents)

    def whole(self, contents: Contents) -> Fit:
        # In the file's order, as scikit-learn's own cross-validation would pass them.
        order = self._split.training.argsort()
        order = order[is_labelled(self._labels[order])]
        model = self._fitted(order, _DEFAULT_SEED, weighted=True)
        chosen = None if self._classes is None else self._places(model.predict(self._test))
        answer = self._distributions(model, self._test)
        proba, training = np.empty((0, *answer.shape)), Training.unmeasured(np.ones(0))
        if contents.members:
            proba, weights = self._members(model, self._test)
            is_measured = contents.accuracy or contents.out_of_bag
            answers = self._members(model, self._training)[0] if is_measured else ()
            last = model.steps[-1][1] if hasattr(model, "steps") else model
            samples = getattr(last, "estimators_samples_", [slice(None)] * len(proba))
            in_bag = [np.bincount(order[s], minlength=len(self._labels)) > 0 for s in samples]
            training = self._training_of(weights, answers, np.array(in_bag), contents)
        return self._fit_of(
            training, Outputs(self._held_out, proba, None, answer, chosen), contents
        )

    def _members(self, model: Any, rows: Any) -> tuple[Floats, Floats]:
        """Their distributions and their weights."""
        found = MemberPredictions.from_sklearn(model, rows, np.full(rows.shape[0], np.nan))
        proba = found.proba if self._classes is None else self._spread(found.proba, model)
        return proba, normalised(found.member_weights)

    def _training_of(
        self, weights: Floats, answers: Iterable[Floats], in_bag: Bools, contents: Contents
    ) -> Training:
        """`answers` are each member's on all the training rows. They are kept only if needed."""
        right, proba = [], []
        for answer in answers:
            right.append((answer.argmax(axis=1) == self._labels) & answer.any(axis=1))
            proba += [answer] if contents.out_of_bag or contents.features else []
        if not right:
            return Training.unmeasured(weights)
        row_weights = np.where(is_labelled(self._labels), self._weights, np.nan)
        training = Training.measured(weights, np.array(right), in_bag, row_weights)
        stacked, left_out = np.array(proba), None
        if sizes := contents.out_of_bag:
            left_out = OutOfBag.of(stacked, in_bag, self._labels, self._weights, sizes)
        return replace(
            training, out_of_bag=left_out, member_proba=stacked if contents.features else None
        )

    def _fit_of(self, training: Training, outputs: Outputs, contents: Contents) -> Fit:
        resources = {} if self._resources is None else {contents.members: self._resources.tolist()}
        fit, labelled = Fit(training, outputs, resources=resources), is_labelled(self._labels)
        if not contents.features:
            return fit
        rows, proba = self._split.training[labelled], training.proba[:, labelled]
        return fit.with_features(self._dataset, rows, self._split.test, proba)

    def _fitted(self, rows: Ints, seed: int, weighted: bool) -> Any:
        """`rows` are places in the training fold. A random_state that is None becomes `seed`."""
        from sklearn import clone

        rows, model = rows[is_labelled(self._labels[rows])], clone(self._estimator)
        for part in nested_in(model):
            if getattr(part, "__dict__", {}).get("random_state", seed) is None:
                part.random_state = seed % 2**32
        labels, given = self._labels[rows], {}
        if weighted and (self._weights[rows] != 1).any() and (keyword := weights_keyword(model)):
            given[keyword] = self._weights[rows]
        shown = (
            self._training.iloc[rows] if hasattr(self._training, "iloc") else self._training[rows]
        )
        start = perf_counter()
        model.fit(shown, labels if self._classes is None else self._classes[labels], **given)
        if self._resources is not None:
            trained = perf_counter()
            self._distributions(model, self._test)
            self._resources += trained - start, perf_counter() - trained, len(pickle.dumps(model))
        return model

    def _distributions(self, model: Any, rows: Any) -> Floats:
        """A model with no probabilities gives all to its prediction."""
        if self._classes is None:
            return np.asarray(model.predict(rows), np.float64).reshape(-1, 1)
        if hasattr(model, "predict_proba"):
            return self._spread(model.predict_proba(rows), model)
        return np.asarray(np.eye(len(self._classes))[self._places(model.predict(rows))])

    def _spread(self, proba: Floats, model: Any) -> Floats:
        """From the classes that the model has seen, in its order, to all in ours."""
        if not np.isfinite(proba).all():
            raise LearnerError("Its probabilities are not all finite numbers.")
        spread = np.zeros((*proba.shape[:-1], len(self._dataset.classes)))
        spread[..., self._places(model.classes_)] = proba
        return spread

    def _places(self, labels: Any) -> Ints:
        assert self._classes is not None
        place = {label: index for index, label in enumerate(self._classes.tolist())}
        return np.array([place[label] for label in np.ravel(labels).tolist()], np.int64)
