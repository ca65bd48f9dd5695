"""How should a Weka ensemble vote, and why? Only the names in `__all__` are public."""

import gc
import os
from importlib import import_module
from typing import TYPE_CHECKING

from weka_gudel._version import __version__
from weka_gudel.errors import GudelError

if TYPE_CHECKING:
    from weka_gudel import plot
    from weka_gudel.core.decomposition import Decomposition, decompose
    from weka_gudel.core.diversity import DiversityMeasures, diversity_measures, independent_error
    from weka_gudel.core.predictions import MemberPredictions
    from weka_gudel.core.voting import Vote, vote
    from weka_gudel.model.estimator import GudelClassifier
    from weka_gudel.model.stack_classifier import GudelStackClassifier
    from weka_gudel.model.stack_regressor import GudelStackRegressor
    from weka_gudel.results.results import Results, load_results
    from weka_gudel.running import bvd, run
    from weka_gudel.spec.targets import default_pool
    from weka_gudel.stats.comparing import compare
    from weka_gudel.verdicts import Verdict, verdict

__all__ = [
    "Decomposition",
    "DiversityMeasures",
    "GudelClassifier",
    "GudelError",
    "GudelStackClassifier",
    "GudelStackRegressor",
    "MemberPredictions",
    "Results",
    "Verdict",
    "Vote",
    "__version__",
    "bvd",
    "compare",
    "decompose",
    "default_pool",
    "diversity_measures",
    "independent_error",
    "load_results",
    "plot",
    "run",
    "verdict",
    "vote",
]

# Each is imported on first use, so that the command line starts quickly.
_HOMES = {
    "GudelClassifier": "model.estimator",
    "GudelStackClassifier": "model.stack_classifier",
    "GudelStackRegressor": "model.stack_regressor",
    "Decomposition": "core.decomposition",
    "DiversityMeasures": "core.diversity",
    "Results": "results.results",
    "Verdict": "verdicts",
    "Vote": "core.voting",
    "bvd": "running",
    "diversity_measures": "core.diversity",
    "independent_error": "core.diversity",
    "MemberPredictions": "core.predictions",
    "compare": "stats.comparing",
    "decompose": "core.decomposition",
    "default_pool": "spec.targets",
    "load_results": "results.results",
    "run": "running",
    "verdict": "verdicts",
    "vote": "core.voting",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module(f"{__name__}.plot")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def _after_fork() -> None:
    """JPype has Java collect when Python does. A fork lacks Java's threads, and would hang."""
    gc.callbacks[:] = [call for call in gc.callbacks if getattr(call, "__module__", "") != "_jpype"]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def __dir__() -> list[str]:
    return list(__all__)
