"""What our scikit-learn estimators share. Each turns its parameters into a `ModelSpec`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs, wrap_non_picklable_objects
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
)

from weka_gudel.callers import Caller, worded_for
from weka_gudel.core.arrays import Floats
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.readers.frames import as_pandas, without_arrow
from weka_gudel.data.table import Column
from weka_gudel.errors import serving
from weka_gudel.model.estimating import calibrated
from weka_gudel.model.files import load_without_java, model_of, save_model
from weka_gudel.model.inputs import checked_features, inputs_of, new_rows, training_set
from weka_gudel.model.model import Model
from weka_gudel.model.training import Trained, train
from weka_gudel.spec.model import ModelSpec
from weka_gudel.store.upgrading import pickled_model

_PARAMETERS = {
    "learners": "learner",
    "schemes": "scheme",
    "weightings": "weighting",
    "bag_seed": "random_state",
    "jobs": "n_jobs",
}
CALLER = Caller(
    offered={
        *_PARAMETERS,
        "members",
        "ties",
        "bag_percent",
        "use",
        "group",
        "cost_matrix",
        "precision",
        "time",
    },
    names=_PARAMETERS | {"group": "groups", "group=none": "groups=range(len(X))"},
)


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Each has the parameters `learner`, `members`, `use`, `random_state` and `n_jobs`.

    All that it learns is in `model_`, which is set last. So a fit that fails changes nothing.
    """

    model_: Model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        state, stored = pickled_model(state)
        defaults = type(self)().get_params(deep=False)  # Of parameters that are newer than it.
        super().__setstate__(defaults | state | ({"model_": model_of(stored)} if stored else {}))

    @worded_for(CALLER)
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, time: Any = None
    ) -> Self:
        """Train the bags, and learn how to combine them.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            NaN is a missing value. In a DataFrame, categories, strings and booleans are labels.
        y : array-like of shape (samples,)
            The classes, or for a regressor finite numbers. They must not all be the same.
        sample_weight : array-like of shape (samples,), optional
            Weka's instance weights; 1 by default.
        groups : array-like of shape (samples,), optional
            Rows with one value here, such as a patient's, are drawn together. By default many
            copies of rows become groups, and with ``range(len(X))`` they do not.
        time : str, array-like of shape (samples,) or False, optional
            The rows' times, or the name of their column, from which only the default pool then
            learns, if it holds dates. A stack is also measured on the latest rows. By default the
            only column of dates serves, if any.

        Returns
        -------
        self
            This estimator, fitted.

        Raises
        ------
        GudelError
            If a parameter is wrong, or a learner cannot take the data.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> wg.GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5).classes_.tolist()
        ['a', 'b']
        """
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**30)
        given = {"learners": self.learner, "members": self.members, "bag_seed": seed}
        spec, seen = ModelSpec.parse({**given, **self._options()}), BaseEstimator()
        features, y = checked_features(seen, X), without_arrow(as_pandas(y))
        name = getattr(y, "name", None)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(features, y, sample_weight, groups)
        target, values, labels = self._target(name if isinstance(name, str) else "", y)
        time = False if time is None and not spec.combiner().joins_bags else time
        dataset = training_set(features, target, values, sample_weight, self.use, groups, time)
        self._check(dataset)
        model = self._finished(train(spec, dataset, self._jobs))
        model = replace(model, labels=labels, has_names=hasattr(seen, "feature_names_in_"))
        self.model_ = _picklable(model)
        return self

    @worded_for(CALLER)
    def save(self, path: str | PathLike[str]) -> None:
        """Write an ordinary Weka model, for `load`, ``gudel predict`` and Weka with our package.

        Parameters
        ----------
        path : str or path-like
            The file to write.

        Raises
        ------
        GudelError
            If Weka cannot run the model: it has scikit-learn's members, your own code, or several
            learners that are not stacked. Pickle those.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> import weka_gudel as wg
        >>> model = wg.GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/bag.model")
        """
        save_model(self._model(), Path(path).expanduser())

    @classmethod
    def load(cls, path: str | PathLike[str], *, trust: bool = False) -> Self:
        """Open what `save` or ``gudel fit`` wrote, or a GudelBagging or GudelStack from Weka.

        Loading a model runs its code, so open only those that you trust. Java starts only at the
        first prediction, so a server may fork after this.

        Parameters
        ----------
        path : str or path-like
            The model file.
        trust : bool, default=False
            Whether to load a model that holds classes other than Weka's and ours.

        Returns
        -------
        estimator
            One of this class, fitted, with the parameters that the model was trained with.

        Raises
        ------
        GudelError
            If the file cannot be read, or holds another kind of model.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> import weka_gudel as wg
        >>> model = wg.GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/bag.model")
        ...     wg.GudelClassifier.load(f"{folder}/bag.model").predict([[9]]).tolist()
        ['b']
        """
        model = load_without_java(Path(path), trust)
        parameters = cls._parameters(model, path)
        learners, sizes = model.spec.learners, model.spec.sizes
        loaded = cls(
            learner=[*map(str, learners)] if learners[1:] else learners[0].spec,
            members=sizes if len(set(sizes)) > 1 else sizes[0],
            random_state=model.spec.seed,
            **parameters,
        )
        loaded.model_ = model
        return loaded

    @property
    def n_features_in_(self) -> int:
        return len(inputs_of(self.model_.header))

    @property
    def feature_names_in_(self) -> Any:
        if not self.model_.has_names:
            raise AttributeError(
                "The training data had no names, so there is no feature_names_in_."
            )
        return np.array(inputs_of(self.model_.header), object)

    @property
    def trust_(self) -> Floats:
        if not (trust := list(self.model_.combiner.trust)):
            raise AttributeError("Only a model that was fitted with scheme='stacked' has trust_.")
        for place in self.model_.dropped:
            trust.insert(place, 0)
        return np.array(trust)

    @property
    def _jobs(self) -> int:
        return int(effective_n_jobs(self.n_jobs))

    @contextmanager
    def _asked(self, X: Any) -> Iterator[tuple[Model, Dataset]]:
        """The model and the new rows. Within this, a notice is given only once for the model."""
        with worded_for(CALLER):
            model = self._model()
            with serving(model.members.wekas.told):
                yield model, new_rows(model, checked_features(self, X, model.header))

    def _model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _finished(self, trained: Trained) -> Model:
        return trained.model

    def _options(self) -> Mapping[str, Any]:
        """Its own parameters, under the names that `ModelSpec.parse` takes."""
        raise NotImplementedError

    @classmethod
    def _parameters(cls, model: Model, path: object) -> dict[str, Any]:
        """Its own parameters for a loaded model. One that it cannot stand for is refused."""
        raise NotImplementedError

    def _target(self, name: str, y: Any) -> tuple[Column, Any, Any]:
        """The target's column, its values as that column codes them, and any classes."""
        raise NotImplementedError

    def _check(self, dataset: Dataset) -> None:
        """Refuse data from which it can learn nothing."""
        raise NotImplementedError


class StackEstimator(Estimator):
    """The model of `gudel fit`, which is calibrated once it is trained."""

    @property
    def loss_(self) -> float | None:
        return self.model_.calibration.out_of_bag.loss

    @property
    def future_loss_(self) -> float | None:
        return self.model_.calibration.future_loss

    def _finished(self, trained: Trained) -> Model:
        return calibrated(trained, self._jobs)[0]


def _picklable(model: Model) -> Model:
    """Leave out the user's code, which the estimator's parameters hold."""
    rules, learned = model.spec.rules, model.learned
    assert rules is not None
    if getattr(rules.scheme, "reference", None) and learned is not None:
        learned = wrap_non_picklable_objects(learned)  # Pickle cannot find a class in FILE.py.
    return replace(model, spec=replace(model.spec, rules=rules.by_name()), learned=learned)
