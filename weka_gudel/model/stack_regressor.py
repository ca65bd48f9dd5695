"""The model of `gudel fit` for a numeric target, as a scikit-learn regressor."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from sklearn.base import RegressorMixin

from weka_gudel.core.arrays import Floats
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import check_numeric_target
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import InputError, quoted
from weka_gudel.model.estimator_base import StackEstimator
from weka_gudel.model.model import Model
from weka_gudel.spec.targets import NUMBERS


class GudelStackRegressor(RegressorMixin, StackEstimator):  # type: ignore[misc]
    """A weighted mean of unlike bags: the model of ``gudel fit --loss-function squared``.

    The weights are learned from the out-of-bag rows. `fit`, `save` and `load` are as for
    `GudelClassifier`.

    Parameters
    ----------
    learner : str, estimator or list of these, optional
        Weka's learners with their options, or scikit-learn's estimators. Each is bagged. By
        default they are those of `default_pool`.
    members : int or list of int, optional
        The size of each learner's bag, or a size for each learner. By default it is 50, and 6
        for LeafwiseTrees, which in the default pool has 6 unless it is given its own.
    random_state : int, RandomState or None, default=1
        An int is Bagging's own seed.
    use : str or list of str, optional
        Columns of a DataFrame to keep, although they look like identifiers.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    Attributes
    ----------
    trust_ : ndarray of shape (learners,)
        Each bag's weight, in the order of `learner`. They sum to 1.
    loss_ : float or None
        The out-of-bag RMSE, which estimates that on new rows.
    future_loss_ : float or None
        The same on later rows or on new subjects, if the data has times or subjects.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of shape (features,)
        Their names, if `X` had names that are all strings.

    See Also
    --------
    run : With ``pool=True`` and ``loss_function="squared"``, cross-validates this model.

    Examples
    --------
    >>> model = GudelStackRegressor().fit([[0], [1], [8], [9]] * 10, [1, 1, 5, 5] * 10)
    >>> model.predict([[0.5], [8.5]]).round().tolist()
    [1.0, 5.0]
    """

    def __init__(
        self,
        *,
        learner: Any = None,
        members: int | Sequence[int] | None = None,
        random_state: Any = 1,
        use: str | Sequence[str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.random_state = random_state
        self.use = use
        self.n_jobs = n_jobs

    def predict(self, X: Any) -> Floats:
        """The weighted mean of the bags' predictions.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order. Rows may also be dicts, in any order.

        Returns
        -------
        ndarray of shape (samples,)

        Examples
        --------
        >>> model = GudelStackRegressor().fit([[0], [1], [8], [9]] * 10, [1, 1, 5, 5] * 10)
        >>> model.predict([[9]]).round().tolist()
        [5.0]
        """
        with self._asked(X) as (model, rows):
            return model.vote(rows, self._jobs).shares[:, 0]

    def predict_interval(self, X: Any, *, coverage: float = 0.9) -> Floats:
        """An interval about each prediction. It is wider where the members disagree more.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order. Rows may also be dicts, in any order.
        coverage : float, default=0.9
            About this share of the intervals hold the true value. At most 0.999.

        Returns
        -------
        ndarray of shape (samples, 2)
            The lower and the upper end. They are infinite if the training rows were too few, and
            for a row far outside their range.

        Raises
        ------
        GudelError
            If the model was loaded from a file that has no out-of-bag scores.

        Examples
        --------
        >>> model = GudelStackRegressor().fit([[0], [1], [8], [9]] * 10, [1, 2, 5, 6] * 10)
        >>> model.predict_interval([[0], [9]], coverage=0.9).shape
        (2, 2)
        """
        with self._asked(X) as (model, rows):
            share = model.calibration.checked_coverage(coverage, "This model")
            return model.intervals(rows, share, self._jobs)[:, 1:]

    def _options(self) -> Mapping[str, Any]:
        return {"loss_function": NUMBERS.loss.name}

    @classmethod
    def _parameters(cls, model: Model, path: object) -> dict[str, Any]:
        if not (model.spec.loss.is_for_numbers and model.spec.has_usual_bootstraps):
            raise InputError(
                f"{path} holds no GudelStack for numbers, or one with smaller bootstraps. "
                "gudel predict takes any model."
            )
        return {}

    def _target(self, name: str, y: Any) -> tuple[Column, Any, Any]:
        if len(y) == 1:
            raise InputError("There is only 1 sample, so there is nothing to learn.")
        numbers = pd.to_numeric(y, errors="coerce")
        if len(texts := y[pd.isna(numbers)]):
            raise InputError(f"y must hold numbers, but it has {quoted(str(texts[0]))}.")
        return Column(name, Kind.NUMERIC), numbers, None

    def _check(self, dataset: Dataset) -> None:
        check_numeric_target(dataset.table, dataset.class_index)
