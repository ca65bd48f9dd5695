"""Weka's Bagging with a choice of voting scheme, as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from weka_gudel.combiners.registry import combiner_of, learns
from weka_gudel.combiners.user_code import is_combiner
from weka_gudel.core.custom import Custom, name_of
from weka_gudel.core.losses import loss_named
from weka_gudel.core.weights import Weigh
from weka_gudel.errors import InputError
from weka_gudel.model.calibration import Calibration
from weka_gudel.model.checks import check_combiner
from weka_gudel.model.classifier_base import Classifier, sorted_costs
from weka_gudel.model.model import Model
from weka_gudel.spec.model import rules_of


class GudelClassifier(Classifier):
    """A bag of any Weka learner, or of several, that votes by any scheme.

    Parameters
    ----------
    learner : str, estimator or list of these, default="J48"
        A Weka classifier with its options, such as ``"J48 -C 0.1"``, or one of scikit-learn's. Of
        several, each is bagged.
    members : int or list of int, default=10
        The size of each learner's bag, or a size for each learner.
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
    use : str or list of str, optional
        Columns of a DataFrame to keep, although they look like identifiers.
    n_jobs : int, optional
        Threads, where None is one and -1 is all cores. They change no result.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    member_weights_ : ndarray of shape (members,)
        The weights of the members that the model holds. They sum to 1.
    trust_ : ndarray of shape (learners,)
        With ``scheme="stacked"``, how far the stack trusts each learner's bag.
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

    def __init__(
        self,
        *,
        learner: Any = "J48",
        members: int | Sequence[int] = 10,
        scheme: Any = "probabilistic",
        weighting: str | Weigh = "uniform",
        ties: str = "first",
        bag_percent: int = 100,
        random_state: Any = 1,
        cost_matrix: Any = None,
        use: str | Sequence[str] | None = None,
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
        self.use = use
        self.n_jobs = n_jobs

    def _model(self) -> Model:
        """The model as it was trained, with the scheme, tie rule and costs that are set now."""
        model = super()._model()
        trained, costs = model.spec.rules, self._costs(self.classes_)
        assert trained is not None
        given = {"schemes": _named("scheme", self.scheme), "ties": self.ties}
        rules = rules_of(given, model.spec.loss)._replace(weighting=trained.weighting)
        is_same = str(rules.scheme) == str(trained.scheme)
        if learns(rules.scheme) and not is_same:
            combiner = combiner_of(rules, model.spec.loss)
            raise InputError(
                f"This model was fitted without {combiner}, which learns. Fit it again."
            )
        if not is_same:
            model = replace(model, learned=None)
            if combiner_of(rules, model.spec.loss).requires(None).leaf_counts:
                commands = {learner.spec: learner.command() for learner in model.spec.learners}
                check_combiner(replace(model.spec, rules=rules), commands)
        if costs is not None:
            costs = costs[np.ix_(*[self._places.argsort()] * 2)]
        if is_same and np.array_equal(costs, model.costs):  # type: ignore[arg-type]
            return replace(model, spec=replace(model.spec, rules=rules))
        matrix = None if costs is None else tuple(map(tuple, costs.tolist()))
        loss = loss_named(None, matrix).name
        spec = replace(model.spec, rules=rules, loss_function=loss, cost_matrix=matrix)
        return replace(model, spec=spec, calibration=Calibration())  # It was of other decisions.

    def _options(self) -> Mapping[str, Any]:
        for name in ("learner", "members", "scheme"):  # They would get a stack's defaults.
            if getattr(self, name) is None:
                raise InputError(f"`{name}` must not be None. Leave it out for its default.")
        return {
            "schemes": _named("scheme", self.scheme),
            "weightings": _named("weighting", self.weighting),
            **{name: getattr(self, name) for name in ("ties", "bag_percent", "cost_matrix")},
        }

    @classmethod
    def _parameters(cls, model: Model, path: object) -> dict[str, Any]:
        if model.spec.rules is None or not model.header.classes:
            raise InputError(
                f"{path} holds neither a GudelStack for classes nor a GudelBagging with the ties "
                "first or probability. GudelStackRegressor.load takes a model for numbers, and "
                "gudel predict takes any."
            )
        return model.spec.rules._asdict() | {
            "bag_percent": model.spec.percent,
            "cost_matrix": sorted_costs(model),
        }


def _named(role: str, choice: object) -> object:
    """An estimator stores no results, so its functions may have any name, or none."""
    is_function = callable(choice) and not is_combiner(choice)
    return Custom(role, f"{name_of(choice)}()", choice) if is_function else choice
