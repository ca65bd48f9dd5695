"""What our two classifiers share: labels in scikit-learn's order, and costs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from weka_gudel.core.arrays import Floats, Ints, normalised
from weka_gudel.core.costs import checked_costs
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import InputError
from weka_gudel.learners.sklearn.inputs import class_values
from weka_gudel.model.estimator_base import Estimator
from weka_gudel.model.model import Model
from weka_gudel.spec.options import parsed


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Each also has the parameter `cost_matrix`."""

    def predict(self, X: Any) -> Any:
        """The class that wins the vote, or with a cost matrix that of least expected cost.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order. Rows may also be dicts, in any order.

        Returns
        -------
        ndarray of shape (samples,)
            Labels from ``classes_``.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> model = wg.GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.predict([[0], [9]]).tolist()
        ['a', 'b']
        """
        with self._asked(X) as (model, rows):
            return labels_of(model)[model.vote(rows, self._jobs).predicted]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote.

        A share need not be a calibrated probability: exponential voting gives every class some.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order. Rows may also be dicts, in any order.

        Returns
        -------
        ndarray of shape (samples, classes)
            In the order of ``classes_``. Each row sums to 1.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> model = wg.GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.predict_proba([[0], [9]]).tolist()
        [[1.0, 0.0], [0.0, 1.0]]
        """
        with self._asked(X) as (model, rows):
            return model.vote(rows, self._jobs).shares[:, self._places]

    @property
    def classes_(self) -> Any:
        return labels_of(self.model_)[self._places]

    @property
    def member_weights_(self) -> Floats:
        return normalised(self.model_.weights)

    @property
    def _places(self) -> Ints:
        """Where each of `classes_` stands among the model's own labels."""
        return np.asarray(labels_of(self.model_).argsort())

    def _predictions(self, X: Any) -> dict[str, Any]:
        """The members' answers and weights, for `MemberPredictions.from_sklearn`."""
        with self._asked(X) as (model, rows):
            batches = [outputs.proba for outputs in model.outputs(rows, self._jobs)]
        proba = np.concatenate(batches, axis=1)[..., self._places]
        return {"proba": proba, "member_weights": self.member_weights_, "check_sums": False}

    def _costs(self, classes: Sequence[Any]) -> Floats | None:
        costs = parsed({"cost_matrix": self.cost_matrix}).get("cost_matrix")
        return checked_costs(costs, tuple(map(str, classes)), getattr(self, "scheme", None))

    def _target(self, name: str, y: Any) -> tuple[Column, Any, Any]:
        check_classification_targets(y)
        labels, codes = np.unique(y, return_inverse=True)
        if len(labels) < 2:
            raise InputError("y holds only one class, so there is nothing to learn.")
        return Column(name, Kind.NOMINAL, tuple(map(str, labels))), codes, labels

    def _check(self, dataset: Dataset) -> None:
        self._costs(dataset.classes)


def sorted_costs(model: Model) -> list[list[float]] | None:
    """The costs by which a model decides, in the order of `classes_`."""
    order = np.ix_(*[labels_of(model).argsort()] * 2)
    return None if model.costs is None else list(model.costs[order].tolist())


def labels_of(model: Model) -> Any:
    """The model's classes as Python values, in the order of its header."""
    return class_values(model.header.classes) if model.labels is None else model.labels
