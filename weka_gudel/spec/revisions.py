"""The versions of the code that computes scores and fits. Those of two versions are never mixed.

A manifest and each fold's record name a version for each piece of code that can change: the user's
own, other people's learners, our learners, and those of our formulas that have been corrected.
"""

from weka_gudel.spec.keys import ModelKey

# Add an entry, or raise one, when a change gives other numbers than a release has stored.
OF_FORMULAS = {"metric roc_auc": "2", "metric average_precision": "2", "scheme stacked": "2"}
OF_FILTERS = "filters"


def of_learner(spec: str) -> str:
    """The name under which a learner's version is kept."""
    return f"learner {spec}"


def of_judging(dataset: str) -> str:
    """The name of the version of the bags by which members are judged behind a leaking filter."""
    return f"filtering_of {dataset}"


def of_stacking(dataset: str) -> str:
    """The name of the version of a stack's bootstraps of weighted rows."""
    return f"resampling_of {dataset}"


def of_ordering(dataset: str) -> str:
    """The name of the version of the order in which an estimator gets rows that have times."""
    return f"ordering_of {dataset}"


def training(model: ModelKey) -> list[str]:
    """The names of the code on which a model's fits depend."""
    return [*map(of_learner, model.learners), OF_FILTERS]
