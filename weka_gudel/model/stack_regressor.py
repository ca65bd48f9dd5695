"""The model of `gudel fit` for a numeric target, as a scikit-learn regressor."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from weka_gudel.callers import worded_for
from weka_gudel.combiners.base import FittedCombiner
from weka_gudel.combiners.registry import STACKED
from weka_gudel.combiners.stack import MeanStacker
from weka_gudel.core.arrays import Floats
from weka_gudel.core.stack import Stack
from weka_gudel.data.prepare import check_numeric_target
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.weka.pool import DEFAULT_MEMBERS, POOL_FOR_NUMBERS
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.model.decisions import calibrated, intervals, quantile_for
from weka_gudel.model.estimator_base import (
    CALLER,
    Estimator,
    all_or_nothing,
    dataset_of,
    options_of,
    parameters_of,
)
from weka_gudel.model.files import load_model
from weka_gudel.model.model import Model
from weka_gudel.model.training import train
from weka_gudel.spec.options import Options


class GudelStackRegressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """A weighted mean of unlike bags: the model of ``gudel fit --loss-function squared``.

    The weights are learned from the out-of-bag rows.

    Parameters
    ----------
    learner : str or list of str, optional
        Weka's learners with their options, of which each is bagged. By default, our best pool,
        which a later release may change.
    members : int, default=50
        The size of each learner's bag.
    random_state : int, RandomState or None, default=1
        An int is Bagging's own seed.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    Attributes
    ----------
    trust_ : ndarray of shape (learners,)
        Each bag's weight, in the order of `learner`. They sum to 1.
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
        learner: str | Sequence[str] | None = None,
        members: int = DEFAULT_MEMBERS,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.random_state = random_state
        self.n_jobs = n_jobs

    @worded_for(CALLER)
    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Train the bags, and learn their weights.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            NaN is a missing value. In a DataFrame, categories, strings and booleans are labels.
        y : array-like of shape (samples,)
            Finite numbers, which must not all be the same.
        sample_weight : array-like of shape (samples,), optional
            Weka's instance weights; 1 by default.
        groups : array-like of shape (samples,), optional
            Rows with one value here, such as a patient's, are drawn together.

        Returns
        -------
        GudelStackRegressor
            This estimator, fitted.

        Raises
        ------
        GudelError
            If a parameter is wrong, or a learner cannot take the data.

        Examples
        --------
        >>> model = GudelStackRegressor().fit([[0], [1], [8], [9]] * 10, [1, 1, 5, 5] * 10)
        >>> model.trust_.shape
        (4,)
        """
        learners = self._learners()
        recipe = {"learners": learners, "members": [self.members], "bag_seed": self._seed()}
        options = _options(recipe)
        frame, name, y = self._checked(X, y, sample_weight, groups)
        if len(y) == 1:
            raise InputError("There is only 1 sample, so there is nothing to learn.")
        numbers = pd.to_numeric(y, errors="coerce")
        if len(texts := y[pd.isna(numbers)]):
            raise InputError(f"y must hold numbers, but it has {quoted(str(texts[0]))}.")
        dataset = dataset_of(frame, Column(name, Kind.NUMERIC), numbers, sample_weight, groups)
        check_numeric_target(dataset.table, dataset.class_index)
        trained = train(dataset, options, self._jobs, is_default=self.learner is None)
        final = calibrated(trained, None, self._jobs)
        self._notes = final.notes
        return self._holding(
            final.model, recipe | {"learners": [*map(str, trained.options.learners)]}
        )

    @worded_for(CALLER)
    def predict(self, X: Any) -> Floats:
        """The weighted mean of the bags' predictions.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order.

        Returns
        -------
        ndarray of shape (samples,)

        Examples
        --------
        >>> model = GudelStackRegressor().fit([[0], [1], [8], [9]] * 10, [1, 1, 5, 5] * 10)
        >>> model.predict([[9]]).round().tolist()
        [5.0]
        """
        model = self._model()
        return model.vote(self._dataset(model, X), self._jobs).shares[:, 0]

    @worded_for(CALLER)
    def predict_interval(self, X: Any, *, coverage: float = 0.9) -> Floats:
        """An interval about each prediction. It is wider where the members disagree more.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order.
        coverage : float, default=0.9
            About this share of the intervals hold the true value. At most 0.999.

        Returns
        -------
        ndarray of shape (samples, 2)
            The lower and the upper end. They are infinite if the training rows were too few.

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
        model = self._model()
        with self._serving():
            quantile = quantile_for(self._notes, coverage, "This model")
        dataset = self._dataset(model, X)
        return intervals(model, dataset, self._notes, quantile, self._jobs)[:, 1:]

    def save(self, path: str | PathLike[str]) -> None:
        """Write an ordinary Weka model, for `load`, ``gudel predict`` and Weka with our package.

        Parameters
        ----------
        path : str or path-like
            The file to write.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> model = GudelStackRegressor(members=5).fit([[0], [9]] * 20, [1, 5] * 20)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/stack.model")
        """
        self._save(self._model(), _options(self._recipe), path, self._notes)

    @classmethod
    def load(cls, path: str | PathLike[str], *, trust: bool = False) -> Self:
        """Open what `save` or ``gudel fit`` wrote, or a GudelStack from Weka.

        Loading a model runs its code, so open only those that you trust.

        Parameters
        ----------
        path : str or path-like
            The model file.
        trust : bool, default=False
            Whether to load a model that holds classes other than Weka's and ours.

        Returns
        -------
        GudelStackRegressor
            Fitted, with the parameters that the model was trained with.

        Raises
        ------
        GudelError
            If the file cannot be read, or holds another kind of model.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> model = GudelStackRegressor(members=5).fit([[0], [9]] * 20, [1, 5] * 20)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/stack.model")
        ...     GudelStackRegressor.load(f"{folder}/stack.model").members
        5
        """
        model, options, notes = load_model(Path(path).expanduser(), trust)
        if not options or not options.loss.is_for_numbers or options.bag_percent != 100:
            raise InputError(
                f"{path} holds no GudelStack for numbers, or one with smaller bootstraps. "
                "gudel predict takes any model."
            )
        recipe = {"members": options.members, "bag_seed": options.bag_seed}
        loaded = cls(**parameters_of(options))._holding(
            model, recipe | {"learners": [*map(str, options.learners)]}
        )
        loaded._restore(notes)
        return loaded

    def _holding(self, model: Model, recipe: dict[str, Any]) -> Self:
        assert model.header is not None
        assert isinstance(model.members, SavedMembers)
        self._header, self._members, self._recipe = model.header, model.members, recipe
        self.trust_ = self._by_learner(model.combiner.trust, recipe["learners"])
        return self

    def _learners(self) -> list[Any]:
        return list(POOL_FOR_NUMBERS) if self.learner is None else super()._learners()

    def _model(self) -> Model:
        check_is_fitted(self)
        trust, kept = self.trust_, self._recipe["learners"]
        if len(kept) < len(trust):
            trust = trust[np.isin(self._learners(), kept)]
        weights = np.ones(len(trust) * self._recipe["members"][0])
        fitted = FittedCombiner(MeanStacker(name=STACKED), weights, Stack(trust, np.empty(0)))
        return Model(self._members, fitted, replace(self._header, source="fit"))


def _options(recipe: dict[str, Any]) -> Options:
    return options_of(recipe | {"schemes": STACKED, "loss_function": "squared"})
