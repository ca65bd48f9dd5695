"""The model of `gudel fit`, as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from weka_gudel.combiners.registry import STACKED
from weka_gudel.core.arrays import Bools
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError
from weka_gudel.model.estimator import GudelClassifier, labels_of
from weka_gudel.model.estimator_base import Estimator
from weka_gudel.model.model import Model, possible
from weka_gudel.spec.targets import POOL_MEMBERS


class GudelStackClassifier(GudelClassifier):
    """Bags of unlike learners, stacked by their out-of-bag rows: the model of ``gudel fit``.

    It has the methods and attributes of `GudelClassifier`, and `predict_set`.

    Parameters
    ----------
    learner : str, estimator or list of these, optional
        Weka's learners with their options, or scikit-learn's estimators. Each is bagged. By
        default they are those of `default_pool`.
    members : int or list of int, default=50
        The size of each learner's bag, or a size for each learner.
    recall : float, optional
        Of two classes, the share of the positive one that `predict` is to find.
    positive : label, optional
        The class that `recall` is of; by default the rarer.
    random_state : int, RandomState or None, default=1
        An int is Bagging's own seed.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    See Also
    --------
    run : With ``pool=True``, cross-validates this model.

    Examples
    --------
    >>> model = GudelStackClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
    >>> model.predict([[0.5], [8.5]]).tolist()
    ['a', 'b']
    """

    _is_calibrated = True

    def __init__(
        self,
        *,
        learner: Any = None,
        members: int | Sequence[int] = POOL_MEMBERS,
        recall: float | None = None,
        positive: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.recall = recall
        self.positive = positive
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict_set(self, X: Any, *, coverage: float = 0.9) -> Bools:
        """The labels that cannot be ruled out. A row with several is one to refer to a person.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order.
        coverage : float, default=0.9
            About this share of the sets hold the true label. At most 0.999.

        Returns
        -------
        ndarray of bool, shape (samples, classes)
            In the order of ``classes_``. The predicted class is always in the set.

        Raises
        ------
        GudelError
            If the model was loaded from a file that has no out-of-bag scores.

        Examples
        --------
        >>> model = GudelStackClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.predict_set([[0], [9]], coverage=0.9).tolist()
        [[True, False], [False, True]]
        """
        with self._asked(X) as (model, rows):
            quantile = model.calibration.quantile(coverage, "This model")
            return possible(model.vote(rows, self._jobs), quantile)[:, self._places]

    def _model(self) -> Model:
        return Estimator._model(self)

    def _options(self) -> Mapping[str, Any]:
        return {"recall": self.recall, "positive": self.positive}

    @classmethod
    def _parameters(cls, model: Model, path: object) -> dict[str, Any]:
        voting = GudelClassifier._parameters(model, path)
        if voting["scheme"] != STACKED or model.spec.percent != 100 or model.spec.cost_matrix:
            raise InputError(
                f"{path} is no stack, or has costs or smaller bootstraps. GudelClassifier.load "
                "opens it."
            )
        threshold = model.calibration.threshold
        return {
            "recall": model.spec.recall,
            "positive": threshold and labels_of(model)[threshold.positive],
        }

    def _check(self, dataset: Dataset) -> None:
        if len(np.unique(dataset.labels(dataset.table)[dataset.table.weights > 0])) < 2:
            raise InputError("Only one class has rows with weight, so there is nothing to learn.")
