"""Train a scikit-learn estimator on a split: in a bag of Weka's bootstraps, opened, or alone."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, Members
from weka_gudel.core.arrays import Bools, Floats, Ints, normalised
from weka_gudel.core.out_of_bag import OutOfBagMeans
from weka_gudel.core.predictions import MemberPredictions, is_labelled
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError, LearnerError
from weka_gudel.learners.sklearn.inputs import class_values, features, weights_keyword
from weka_gudel.learners.sklearn.specs import is_safe_on_threads
from weka_gudel.learners.weka.folds import Split, bootstraps
from weka_gudel.learners.weka.third_party import strangers_turn
from weka_gudel.learners.weka.training import Bag, Trainer

# For an estimator that is not bagged, as for Weka's own learners.
_DEFAULT_SEED = 1


@dataclass(frozen=True)
class EstimatorRecipe:
    """An estimator, in a bag or not. `version` is that of the scikit-learn that planned it."""

    estimator: Any
    bag: Bag | None
    version: str

    def train(
        self, trainer: Trainer, dataset: Dataset, split: Split, contents: Contents, first: int = 0
    ) -> Fit:
        """Of a bag, the members before the `first` are left out."""
        from sklearn import __version__

        if __version__ != self.version:
            raise LearnerError(f"A worker has scikit-learn {__version__}, not {self.version}.")
        turn = nullcontext() if is_safe_on_threads(self.estimator) else strangers_turn()
        with turn, _translated():
            fold = _Fold(self.estimator, dataset, split)
            if self.bag is None:
                return fold.whole(contents)
            return fold.bagged(self.bag, range(first, contents.members), contents)


class _Fold:
    def __init__(self, estimator: Any, dataset: Dataset, split: Split) -> None:
        self._estimator, self._dataset, self._split = estimator, dataset, split
        self._classes = class_values(dataset.classes) if dataset.classes else None
        kind = estimator.__sklearn_tags__().estimator_type
        if kind == ("regressor" if dataset.classes else "classifier"):
            target = "has classes" if dataset.classes else "is numeric"
            raise LearnerError(f"It is a {kind}, but the target {target}.")
        self._labels = dataset.labels(dataset.table)[split.training]
        self._weights = dataset.table.weights[split.training]
        self._training = features(estimator, dataset.table, dataset.class_index, split.training)
        self._test = features(estimator, dataset.test_table, dataset.class_index, split.test)

    def bagged(self, bag: Bag, members: range, contents: Contents) -> Fit:
        proba, right, in_bag, left_out = [], [], [], self._out_of_bag(contents)
        draws = bootstraps(self._weights, bag.percent, [bag.seed + member for member in members])
        for member, drawn in zip(members, draws, strict=True):
            model = self._fitted(drawn, bag.seed + member, weighted=False)
            proba.append(self._distributions(model, self._test))
            if contents.accuracy or contents.out_of_bag:
                own = self._distributions(model, self._training)
                right.append(self._is_right(own))
                in_bag.append(np.bincount(drawn, minlength=len(self._labels)) > 0)
                left_out.add(~in_bag[-1], own)
        training = self._training_of(np.ones(len(members)), right, in_bag)
        found = Members(np.array(proba), None, training, left_out.finished())
        return Fit(self._dataset.held_out(self._split.test), found)

    def whole(self, contents: Contents) -> Fit:
        # In the file's order, as scikit-learn's own cross-validation would pass them.
        order = self._split.training.argsort()
        order = order[is_labelled(self._labels[order])]
        model = self._fitted(order, _DEFAULT_SEED, weighted=True)
        members = self._opened(model, order, contents) if contents.members else None
        chosen = None if self._classes is None else self._places(model.predict(self._test))
        answer = self._distributions(model, self._test)
        return Fit(self._dataset.held_out(self._split.test), members, answer, chosen=chosen)

    def _opened(self, model: Any, order: Ints, contents: Contents) -> Members:
        def asked(rows: Any) -> tuple[Floats, Floats]:
            own = MemberPredictions.from_sklearn(model, rows, np.full(rows.shape[0], np.nan))
            proba = own.proba if self._classes is None else self._spread(own.proba, model)
            return proba, own.member_weights

        proba, weights = asked(self._test)
        right, in_bag, left_out = [], [], self._out_of_bag(contents)
        if contents.accuracy or contents.out_of_bag:
            answers = asked(self._training)[0]
            right = [self._is_right(own) for own in answers]
            samples = getattr(model, "estimators_samples_", [slice(None)] * len(proba))
            in_bag = [np.bincount(order[own], minlength=len(self._labels)) > 0 for own in samples]
            for drawn, own in zip(in_bag, answers, strict=True):
                left_out.add(~drawn, own)
        training = self._training_of(normalised(weights), right, in_bag)
        return Members(proba, None, training, left_out.finished())

    def _out_of_bag(self, contents: Contents) -> OutOfBagMeans:
        classes = len(self._dataset.classes) or 1
        return OutOfBagMeans(self._labels, self._weights, classes, contents.out_of_bag)

    def _fitted(self, rows: Ints, seed: int, weighted: bool) -> Any:
        """`rows` are places in the training fold. A random_state that is None becomes `seed`."""
        from sklearn import clone

        rows, model = rows[is_labelled(self._labels[rows])], clone(self._estimator)
        unseeded = [
            k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
        ]
        model.set_params(**dict.fromkeys(unseeded, seed))
        labels, given = self._labels[rows], {}
        if weighted and (self._weights[rows] != 1).any() and (keyword := weights_keyword(model)):
            given[keyword] = self._weights[rows]
        shown = (
            self._training.iloc[rows] if hasattr(self._training, "iloc") else self._training[rows]
        )
        model.fit(shown, labels if self._classes is None else self._classes[labels], **given)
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

    def _is_right(self, proba: Floats) -> Bools:
        return np.asarray((proba.argmax(axis=1) == self._labels) & proba.any(axis=1))

    def _training_of(self, weights: Floats, right: list[Bools], in_bag: list[Bools]) -> Training:
        if not right:
            return Training.unmeasured(weights)
        row_weights = np.where(is_labelled(self._labels), self._weights, np.nan)
        return Training.measured(weights, np.array(right), np.array(in_bag), row_weights)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (GudelError, MemoryError):
        raise
    except Exception as error:  # The estimator may be anyone's.
        message = " ".join(str(error).split())
        raise LearnerError(f"{type(error).__name__}: {message[:300]}") from error
