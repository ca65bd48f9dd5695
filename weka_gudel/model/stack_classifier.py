"""The model of `gudel fit`, as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Bools
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError
from weka_gudel.model.classifier_base import Classifier, labels_of, sorted_costs
from weka_gudel.model.estimator_base import StackEstimator
from weka_gudel.model.model import Model


class GudelStackClassifier(Classifier, StackEstimator):
    """Bags of unlike learners, stacked by their out-of-bag rows: the model of ``gudel fit``.

    It has the methods and attributes of `GudelClassifier`, and `predict_set`.
    Give at most one of `recall`, `precision` and `cost_matrix`.

    Parameters
    ----------
    learner : str, estimator or list of these, optional
        Weka's learners with their options, or scikit-learn's estimators. Each is bagged. By
        default they are those of `default_pool`.
    members : int or list of int, optional
        The size of each learner's bag, or a size for each learner. By default it is 50, and 6
        for LeafwiseTrees, which in the default pool has 6 unless it is given its own.
    recall : float, optional
        Of two classes, the share of the positive one that `predict` is to find.
    precision : float, optional
        Of two classes, the share of the rows predicted as the positive one that are to have it.
    positive : label, optional
        The class that `recall` or `precision` is of; by default the rarer.
    cost_matrix : array-like of shape (classes, classes) or dict, optional
        With it, `predict` gives the class of least expected cost, as for `GudelClassifier`.
    random_state : int, RandomState or None, default=1
        An int is Bagging's own seed.
    use : str or list of str, optional
        Columns of a DataFrame to keep, although they look like identifiers.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    Attributes
    ----------
    threshold_ : float or None
        With `recall` or `precision`, the share from which the positive class is predicted.
    loss_ : float or None
        The out-of-bag error, which estimates that on new rows.
    future_loss_ : float or None
        The same on later rows or on new subjects, if the data has times or subjects.

    See Also
    --------
    run : With ``pool=True``, cross-validates this model.

    Examples
    --------
    >>> model = GudelStackClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
    >>> model.predict([[0.5], [8.5]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        *,
        learner: Any = None,
        members: int | Sequence[int] | None = None,
        recall: float | None = None,
        precision: float | None = None,
        positive: Any = None,
        cost_matrix: Any = None,
        random_state: Any = 1,
        use: str | Sequence[str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.recall = recall
        self.precision = precision
        self.positive = positive
        self.cost_matrix = cost_matrix
        self.random_state = random_state
        self.use = use
        self.n_jobs = n_jobs

    def predict_set(self, X: Any, *, coverage: float = 0.9) -> Bools:
        """The labels that cannot be ruled out. A row with several is one to refer to a person.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order. Rows may also be dicts, in any order.
        coverage : float, default=0.9
            About this share of each class's sets hold the true label. At most 0.999.

        Returns
        -------
        ndarray of bool, shape (samples, classes)
            In the order of ``classes_``. The predicted class is always in the set, and a row far
            outside the training range has every class.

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
            share = model.calibration.checked_coverage(coverage, "This model")
            return model.possible(rows, model.vote(rows, self._jobs), share)[:, self._places]

    @property
    def threshold_(self) -> float | None:
        threshold = self.model_.calibration.threshold
        return threshold and threshold.share

    def _options(self) -> Mapping[str, Any]:
        names = "recall", "precision", "positive", "cost_matrix"
        return {name: getattr(self, name) for name in names}

    @classmethod
    def _parameters(cls, model: Model, path: object) -> dict[str, Any]:
        spec, threshold = model.spec, model.calibration.threshold
        if not (model.header.classes and model.combiner.trust and spec.has_usual_bootstraps):
            raise InputError(
                f"{path} is no stack for classes, or has smaller bootstraps. GudelClassifier.load "
                "opens other bags, and gudel predict any model."
            )
        if threshold is None:
            return {"cost_matrix": sorted_costs(model)}
        positive = labels_of(model)[threshold.positive]
        return {"recall": spec.recall, "precision": spec.precision, "positive": positive}

    def _check(self, dataset: Dataset) -> None:
        super()._check(dataset)
        if len(np.unique(dataset.labels(dataset.table)[dataset.table.weights > 0])) < 2:
            raise InputError("Only one class has rows with weight, so there is nothing to learn.")
