"""Weka's Bagging with a choice of voting scheme, as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from joblib import wrap_non_picklable_objects
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_is_fitted,
)

from weka_gudel.callers import worded_for
from weka_gudel.combiners.base import FittedCombiner
from weka_gudel.combiners.custom import CustomCombiner
from weka_gudel.combiners.registry import LEARNED, STACKED
from weka_gudel.core.arrays import Floats, Ints, normalised
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.custom import Custom, name_of
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.voting import Vote
from weka_gudel.core.weights import Weigh
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.readers.frames import unused_name
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import InputError, one_of
from weka_gudel.learners.sklearn.inputs import class_values
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.model.estimator_base import (
    CALLER,
    Estimator,
    all_or_nothing,
    dataset_of,
    options_of,
    parameters_of,
)
from weka_gudel.model.files import combiner_in, load_model
from weka_gudel.model.model import Model
from weka_gudel.model.training import train
from weka_gudel.spec.custom import is_combiner
from weka_gudel.spec.options import Options, parsed


class GudelClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A bag of any Weka learner, or of several, that votes by any scheme.

    Parameters
    ----------
    learner : str or list of str, default="J48"
        A Weka classifier with its options, such as ``"J48 -C 0.1"``. Of several, each is bagged.
    members : int, default=10
        The size of each learner's bag.
    scheme : str, callable or combiner, default="probabilistic"
        Any scheme of `vote`; ``"stacked"``, which learns from the out-of-bag rows how far to trust
        each learner; or an object with ``fit(training)`` and ``predict_proba(proba, X)``.
    weighting : {"uniform", "accuracy", "oob", "best", "pruned"} or callable, default="uniform"
        How much each member counts. It is learned from the training data.
    ties : {"first", "probability"}, default="first"
        Who wins a tie. An estimator's rows have no numbers, from which ``random`` would draw.
    bag_percent : int, default=100
        The size of each bootstrap, as a percentage of the training set.
    random_state : int, RandomState or None, default=1
        An int is Bagging's own seed.
    cost_matrix : array-like of shape (classes, classes) or dict, optional
        With it, `predict` gives the class of least expected cost. Rows are true classes, in the
        order of ``classes_``; or it goes by label, as in ``{"sick": {"healthy": 5}}``.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    member_weights_ : ndarray of shape (members,)
        The weights of the members that the model holds. They sum to 1.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of shape (features,)
        Their names, if `X` had names that are all strings.

    See Also
    --------
    run : Cross-validates every scheme on the same bags.
    MemberPredictions.from_sklearn : Opens a fitted model for `vote` and `decompose`.

    Examples
    --------
    >>> model = GudelClassifier(scheme="quadratic").fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
    >>> model.predict([[0.5], [8.5]]).tolist()
    ['a', 'b']
    """

    # Pickles hold it, so it stays plain. It has what the scheme learned, by its name.
    _learned: dict[str, Any]
    _loaded_as: str

    def __init__(
        self,
        *,
        learner: str | Sequence[str] | None = "J48",
        members: int = 10,
        scheme: Any = "probabilistic",
        weighting: str | Weigh = "uniform",
        ties: str = "first",
        bag_percent: int = 100,
        random_state: Any = 1,
        cost_matrix: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.scheme = scheme
        self.weighting = weighting
        self.ties = ties
        self.bag_percent = bag_percent
        self.random_state = random_state
        self.cost_matrix = cost_matrix
        self.n_jobs = n_jobs

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"cost_matrix": None, "n_jobs": None} | state)
        if "_members" in state and "_recipe" not in state:  # As the first release pickled it.
            target = Column(
                unused_name(None, self._header.names), Kind.NOMINAL, tuple(map(str, self.classes_))
            )
            columns = *self._header.columns[:-1], target
            self._header = replace(self._header, columns=columns, class_name=columns[-1].name)
            seed = self.random_state if isinstance(self.random_state, int | np.integer) else 1
            self._recipe, self._places = self._recipe_with(seed), np.arange(len(self.classes_))
        if "_members" in state and "_learned" not in state:  # As the first two did.
            stack = self.__dict__.pop("_stack", None)
            self._learned = {} if stack is None else {STACKED: stack}
            self._recipe["learners"] = list(dict.fromkeys(self._recipe["learners"]))

    @worded_for(CALLER)
    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Train the bag.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            NaN is a missing value. In a DataFrame, categories, strings and booleans are labels.
        y : array-like of shape (samples,)
            The classes, of which there must be at least two.
        sample_weight : array-like of shape (samples,), optional
            Weka's instance weights; 1 by default.
        groups : array-like of shape (samples,), optional
            Rows with one value here, such as a patient's, are drawn together.

        Returns
        -------
        GudelClassifier
            This estimator, fitted.

        Raises
        ------
        GudelError
            If a parameter is wrong, or the learner cannot take the data.

        Examples
        --------
        >>> model = GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.classes_.tolist()
        ['a', 'b']
        """
        options = self._options(recipe := self._recipe_with(self._seed()))
        frame, name, y = self._checked(X, y, sample_weight, groups)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y holds only one class, so there is nothing to learn.")
        self._costs()
        target = Column(name, Kind.NOMINAL, tuple(map(str, self.classes_)))
        model, options = self._trained(
            dataset_of(frame, target, codes, sample_weight, groups), options
        )
        recipe["learners"] = [*map(str, options.learners)]
        self._hold(model, recipe, np.arange(len(self.classes_)))
        return self

    def predict(self, X: Any) -> Any:
        """The class that wins the vote, or with a cost matrix that of least expected cost.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order.

        Returns
        -------
        ndarray of shape (samples,)
            Labels from ``classes_``.

        Examples
        --------
        >>> model = GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.predict([[0], [9]]).tolist()
        ['a', 'b']
        """
        predicted = self._vote(X).predicted
        return self.classes_[self._places.argsort()[predicted]]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote.

        A share need not be a calibrated probability: exponential voting gives every class some.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (samples, features)
            With the columns of training, in their order.

        Returns
        -------
        ndarray of shape (samples, classes)
            In the order of ``classes_``. Each row sums to 1.

        Examples
        --------
        >>> model = GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> model.predict_proba([[0], [9]]).tolist()
        [[1.0, 0.0], [0.0, 1.0]]
        """
        return self._vote(X).shares[:, self._places]

    def save(self, path: str | PathLike[str]) -> None:
        """Write an ordinary Weka model, for `load`, ``gudel predict`` and Weka with our package.

        Parameters
        ----------
        path : str or path-like
            The file to write.

        Raises
        ------
        GudelError
            For a function or a combiner of your own, or several learners that are not stacked.
            Pickle those.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> model = GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/bag.model")
        """
        model, options = self._model()
        labels = self.classes_[self._places.argsort()]
        are_times = labels.dtype.kind in "mM"
        notes = {
            "classes": (labels.view(np.int64) if are_times else labels).tolist(),
            "class_type": labels.dtype.str if are_times else None,
        }
        decides_alike = getattr(self, "_loaded_as", self._decision) == self._decision
        self._save(model, options, path, {**self._notes, **notes} if decides_alike else notes)

    @classmethod
    def load(cls, path: str | PathLike[str], *, trust: bool = False) -> Self:
        """Open what `save` or ``gudel fit`` wrote, or a GudelBagging or GudelStack from Weka.

        Loading a model runs its code, so open only those that you trust.

        Parameters
        ----------
        path : str or path-like
            The model file.
        trust : bool, default=False
            Whether to load a model that holds classes other than Weka's and ours.

        Returns
        -------
        GudelClassifier
            Fitted, with the parameters that the model was trained with.

        Raises
        ------
        GudelError
            If the file cannot be read, or holds another kind of model.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> model = GudelClassifier().fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/bag.model")
        ...     GudelClassifier.load(f"{folder}/bag.model").predict([[9]]).tolist()
        ['b']
        """
        model, options, notes = load_model(Path(path).expanduser(), trust)
        if options is None or model.header is None or not model.header.classes:
            raise InputError(
                f"{path} holds neither a GudelStack for classes nor a GudelBagging with the ties "
                "first or probability. GudelStackRegressor.load takes a model for numbers, and "
                "gudel predict takes any."
            )
        labels = (
            np.array(notes["classes"], notes.get("class_type"))
            if "classes" in notes
            else class_values(model.header.classes)
        )
        places = labels.argsort()
        loaded = cls(**cls._parameters(path, options, notes, labels))
        loaded._hold(model, loaded._recipe_with(options.bag_seed), places)
        loaded.classes_ = labels[places]
        loaded._restore(notes)
        loaded._loaded_as = loaded._decision
        return loaded

    @classmethod
    def _parameters(
        cls, path: object, options: Options, notes: Mapping[str, Any], labels: Any
    ) -> dict[str, Any]:
        """Those of a saved model, whose `labels` are in its own order."""
        costs, order = options.cost_matrix, np.ix_(*[labels.argsort()] * 2)
        return parameters_of(options) | {
            "scheme": options.schemes[0],
            "weighting": options.weightings[0],
            "ties": options.ties[0],
            "bag_percent": options.bag_percent,
            "cost_matrix": costs and np.array(costs)[order].tolist(),
        }

    @property
    def trust_(self) -> Floats:
        """How far the stack trusts each learner's bag.

        Returns
        -------
        ndarray of shape (learners,)
            In the order of `learner`.

        Raises
        ------
        AttributeError
            Unless the model was fitted with ``scheme="stacked"``.

        Examples
        --------
        >>> model = GudelClassifier(learner=["J48", "NaiveBayes"], scheme="stacked")
        >>> model.fit([[0], [1], [8], [9]] * 10, list("aabb") * 10).trust_.shape
        (2,)
        """
        for name, learned in getattr(self, "_learned", {}).items():
            if name in LEARNED and (trust := LEARNED[name]().trust(learned)):
                return self._by_learner(trust, self._recipe["learners"])
        raise AttributeError("Only a model that was fitted with scheme='stacked' has trust_.")

    @property
    def _decision(self) -> str:
        """The parameters for which a loaded model's threshold and quantiles hold."""
        return repr((self.scheme, self.cost_matrix))

    def _trained(self, dataset: Dataset, options: Options) -> tuple[Model, Options]:
        self._notes, trained = {}, train(dataset, options, self._jobs)
        return trained.model, trained.options

    def _hold(self, model: Model, recipe: dict[str, object], places: Ints) -> None:
        """`places` has each of `classes_`'s place among the model's labels."""
        assert model.header is not None
        assert isinstance(model.members, SavedMembers)
        combiner, weights, learned = model.combiner
        if isinstance(self.scheme, str) and isinstance(combiner, CustomCombiner):
            learned = wrap_non_picklable_objects(learned)  # Pickle cannot find a class in FILE.py.
        self._header, self._members = model.header, model.members
        self._learned = {combiner.name: learned} if combiner.learns else {}
        self.member_weights_, self._recipe, self._places = normalised(weights), recipe, places

    def _model(self) -> tuple[Model, Options]:
        """As it was trained, with the scheme, tie rule and costs that are set now."""
        check_is_fitted(self)
        options = self._options(self._recipe | {"cost_matrix": self._model_costs()})
        combiner = combiner_in(options, self._header.classes)
        if combiner.learns and combiner.name not in self._learned:
            raise InputError(
                f"This model was fitted without {combiner}, which learns. Fit it again."
            )
        fitted = FittedCombiner(combiner, self.member_weights_, self._learned.get(combiner.name))
        return Model(self._members, fitted, replace(self._header, source="fit")), options

    @worded_for(CALLER)
    def _vote(self, X: Any) -> Vote:
        model, _ = self._model()
        with self._serving():
            return model.vote(self._dataset(model, X), self._jobs)

    def _predictions(self, X: Any) -> dict[str, Any]:
        """The members' answers and weights, for `MemberPredictions.from_sklearn`."""
        model, _ = self._model()
        batches = model.outputs(self._dataset(model, X), self._jobs)
        proba = np.concatenate([outputs.proba for outputs in batches], axis=1)[..., self._places]
        return {"proba": proba, "member_weights": self.member_weights_, "check_sums": False}

    def _model_costs(self) -> Floats | None:
        """In the order of the model's own labels."""
        order, costs = self._places.argsort(), self._costs()
        return None if costs is None else costs[np.ix_(order, order)]

    def _costs(self) -> Floats | None:
        costs = parsed({"cost_matrix": self.cost_matrix}).get("cost_matrix")
        return checked_costs(costs, tuple(map(str, self.classes_)), self.scheme)

    def _recipe_with(self, seed: object) -> dict[str, Any]:
        """The options of `run` on which training depends."""
        return {
            "learners": self._learners(),
            "members": [self.members],
            "weightings": [self.weighting],
            "bag_percent": self.bag_percent,
            "bag_seed": seed,
        }

    def _options(self, recipe: dict[str, Any]) -> Options:
        # Its rows have no numbers to draw from, and each gets one class.
        ties = one_of("tie rule", self.ties, (n for n in TIE_RULES if n not in ("random", "split")))
        scheme = _named("scheme", self.scheme)
        weighting = _named("weighting", *recipe["weightings"])
        return options_of(recipe | {"schemes": [scheme], "weightings": [weighting], "ties": [ties]})


def _named(role: str, choice: object) -> object:
    """An estimator stores no results, so its functions may have any name, or none."""
    is_function = callable(choice) and not is_combiner(choice)
    return Custom(role, f"{name_of(choice)}()", choice) if is_function else choice
