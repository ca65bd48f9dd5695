"""The model of `gudel fit`, as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from weka_gudel.callers import Option, worded_for
from weka_gudel.combiners.registry import STACKED
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.pool import DEFAULT_MEMBERS, DEFAULT_POOL
from weka_gudel.model.decisions import Threshold, calibrated, possible, quantile_for, recall_of
from weka_gudel.model.estimator import GudelClassifier
from weka_gudel.model.estimator_base import CALLER, parameters_of
from weka_gudel.model.model import Model
from weka_gudel.model.training import train
from weka_gudel.spec import parsers
from weka_gudel.spec.options import Options


class GudelStackClassifier(GudelClassifier):
    """Bags of unlike learners, stacked by their out-of-bag rows: the model of ``gudel fit``.

    It has the methods and attributes of `GudelClassifier`, and `predict_set`.

    Parameters
    ----------
    learner : str or list of str, optional
        Weka's classifiers with their options, of which each is bagged. By default, our best pool,
        which a later release may change.
    members : int, default=50
        The size of each learner's bag.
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

    scheme, weighting, ties, bag_percent, cost_matrix = STACKED, "uniform", "first", 100, None

    def __init__(
        self,
        *,
        learner: str | Sequence[str] | None = None,
        members: int = DEFAULT_MEMBERS,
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

    @worded_for(CALLER)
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
        vote = self._vote(X)
        with self._serving():
            return possible(vote, quantile_for(self._notes, coverage, "This model"))[
                :, self._places
            ]

    def _learners(self) -> list[Any]:
        return list(DEFAULT_POOL) if self.learner is None else super()._learners()

    def _trained(self, dataset: Dataset, options: Options) -> tuple[Model, Options]:
        if len(np.unique(dataset.labels(dataset.table)[dataset.table.weights > 0])) < 2:
            raise InputError("Only one class has rows with weight, so there is nothing to learn.")
        positive = (
            None if self.positive is None else parsers.label(Option("positive"), self.positive)
        )
        wanted = recall_of(dataset, replace(options, positive=positive), self.recall)
        trained = train(dataset, options, self._jobs, is_default=self.learner is None)
        final = calibrated(trained, wanted, self._jobs)
        self._notes = final.notes
        return final.model, trained.options

    def _model_costs(self) -> Floats | None:
        threshold = self._notes.get("threshold")
        return None if threshold is None else Threshold(**threshold).costs

    @classmethod
    def _parameters(
        cls, path: object, options: Options, notes: Mapping[str, Any], labels: Any
    ) -> dict[str, Any]:
        threshold = notes.get("threshold")
        if (
            not options.learned
            or options.bag_percent != cls.bag_percent
            or (options.cost_matrix and not threshold)
        ):
            raise InputError(
                f"{path} is no stack, or has costs or smaller bootstraps. GudelClassifier.load "
                "opens it."
            )
        if threshold is None:
            return parameters_of(options)
        return parameters_of(options) | {
            "recall": threshold["recall"],
            "positive": labels[threshold["positive"]],
        }
