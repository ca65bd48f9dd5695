"""Weka's Bagging with a choice of voting scheme, as a scikit-learn estimator."""

import logging
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from weka_gudel.bridge.capabilities import check_capable
from weka_gudel.bridge.saved import train_members
from weka_gudel.bridge.training import Bag, Recipe
from weka_gudel.core.arrays import Floats, normalised
from weka_gudel.core.audit import remarks_on
from weka_gudel.core.combiners import Ensemble
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.own import OwnFunction, name_of
from weka_gudel.core.schemes import ON_LEAF_COUNTS, SCHEMES, Scheme
from weka_gudel.core.voting import Vote, VoteCount
from weka_gudel.core.weights import Weigh, learned, member_weights
from weka_gudel.data import limits
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.frames import read_frame
from weka_gudel.data.matching import matched
from weka_gudel.data.prepare import check_values
from weka_gudel.data.reading import Reading
from weka_gudel.errors import InputError, one_of
from weka_gudel.experiment.combining import needs_of, weighting_of
from weka_gudel.experiment.entries import entry_of
from weka_gudel.experiment.options import Options, parsed
from weka_gudel.experiment.plan import manifest_for
from weka_gudel.experiment.rehearsal import rehearse
from weka_gudel.store.commands import is_sklearn
from weka_gudel.store.request import Request

_log = logging.getLogger(__name__)

# Unlike any name that a column of X is likely to have.
_CLASS = "\0class"


class GudelClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A bag of any Weka learner that votes by any scheme.

    Parameters
    ----------
    learner : str
        A Weka classifier with its options, such as ``"J48 -C 0.1"``.
    members : int
    scheme : str or callable
    weighting : {"uniform", "accuracy", "oob", "best"} or callable
    ties : {"first", "probability"}
        An estimator's rows have no numbers, from which ``random`` would draw.
    bag_percent : int
        The size of each bootstrap, as a percentage of the training set.
    random_state : int, RandomState or None
        An int is Bagging's own seed.
    cost_matrix : (true classes, predicted classes), dict or None
        With it, `predict` gives the class of least expected cost. Its order is that of
        ``classes_``; or it goes by label, as in ``{"sick": {"healthy": 5}}``.

    Attributes
    ----------
    classes_ : (classes,)
    member_weights_ : (members,)
    n_features_in_, feature_names_in_

    Examples
    --------
    >>> model = GudelClassifier(scheme="quadratic").fit([[0], [1], [8], [9]] * 5, list("aabb") * 5)
    >>> model.predict([[0.5], [8.5]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        *,
        learner: str = "J48",
        members: int = 10,
        scheme: str | Scheme = "probabilistic",
        weighting: str | Weigh = "uniform",
        ties: str = "first",
        bag_percent: int = 100,
        random_state: Any = 1,
        cost_matrix: Any = None,
    ) -> None:
        self.learner = learner
        self.members = members
        self.scheme = scheme
        self.weighting = weighting
        self.ties = ties
        self.bag_percent = bag_percent
        self.random_state = random_state
        self.cost_matrix = cost_matrix

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"cost_matrix": None} | state)  # Earlier releases had none.

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the bag. In a DataFrame, categories, strings and booleans are labels."""
        options = self._options()
        if is_sklearn(options.learners[0]):
            raise InputError("learner must be one of Weka's. wg.run also bags scikit-learn's.")
        frame = self._frame(X, reset=True)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(frame, y, sample_weight)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y holds only one class, so there is nothing to learn.")
        self._costs()
        table = read_frame(frame.assign(**{_CLASS: pd.Categorical(codes)}), "X", Reading())
        if sample_weight is not None:
            table = replace(table, weights=column_or_1d(sample_weight, dtype=np.float64))
        check_values(table)
        if not table.weights.any():
            raise InputError("Every sample weight is zero.")
        dataset = Dataset("X", table, len(table.columns) - 1)
        request = Request(("X",), options.settings())
        manifest = manifest_for(request, options)
        manifest.datasets[dataset.name] = entry_of(dataset, {})
        rehearse(manifest, options.own_functions())
        learners = manifest.learners
        # A bootstrap has no weights, so the learner need not take them.
        unweighted = replace(dataset, table=replace(table, weights=np.ones(len(table))))
        check_capable(learners, None, unweighted)
        (voting,) = request.votings()
        recipe = Recipe(
            learners[options.learners[0]], Bag(options.bag_percent, options.bag_seed), None
        )
        needs = needs_of(voting, options.members[0])
        self._members, training = train_members(dataset, recipe, needs)
        weighting = weighting_of(voting.weighting, options.own_functions())
        self.member_weights_ = normalised(member_weights(weighting, training))
        self._header = replace(table, values=np.empty((0, len(table.columns))), weights=np.empty(0))
        return self

    def predict(self, X: Any) -> Any:
        predicted = self._vote(X).predicted
        return self.classes_[predicted]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote."""
        return self._vote(X).shares

    def _vote(self, X: Any) -> Vote:
        check_is_fitted(self)
        (scheme,) = parsed({"schemes": [_named(self.scheme)]})["schemes"]
        return self._count(X, SCHEMES.get(scheme) in ON_LEAF_COUNTS).vote(
            scheme, self.ties, self._costs()
        )

    def _costs(self) -> Floats | None:
        costs = parsed({"cost_matrix": self.cost_matrix}).get("cost_matrix")
        return checked_costs(costs, tuple(map(str, self.classes_)), self.scheme)

    def _count(self, X: Any, leaf_counts: bool = False) -> VoteCount:
        """The members' weighted answers. Training has decided each column's type."""
        frame = self._frame(X, reset=False).set_axis(self._header.names[:-1], axis="columns")
        rows = read_frame(
            frame.assign(**{_CLASS: np.nan}), "X", Reading().for_test_set(self._header)
        )
        _, test = matched(replace(self._header, source="fit"), rows, _CLASS, ignored=set())
        fit = self._members.tested_on(Dataset("X", test, len(test.columns) - 1), leaf_counts)
        for remark in remarks_on(fit, None).values():
            _log.warning("%s: %s", self.learner, remark)
        return Ensemble(fit, None, seed=1).weighted(learned("learned", self.member_weights_))

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        if issparse(X) and X.ndim == 2:
            limits.check_shape(X.shape[0], X.shape[1], "X")
            X = X.toarray()  # noqa: N806
        if not reset and (hasattr(self, "feature_names_in_") or self._has_labels()):
            rules = {"dtype": object, "ensure_all_finite": False}
            return pd.DataFrame(validate_data(self, X, reset=False, **rules))
        return pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))

    def _has_labels(self) -> bool:
        return any(column.labels for column in self._header.columns[:-1])

    def _options(self) -> Options:
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**30)
        return Options.parse(
            {
                "learners": [self.learner],
                "members": [self.members],
                "schemes": [_named(self.scheme)],
                "weightings": [_named(self.weighting)],
                "ties": [one_of("tie rule", self.ties, ("first", "probability"))],
                "bag_percent": self.bag_percent,
                "bag_seed": seed,
            }
        )


def _named(choice: object) -> object:
    """An estimator stores no results, so its functions may have any name, or none."""
    return OwnFunction(f"{name_of(choice)}()", choice) if callable(choice) else choice
