"""How should a Weka ensemble vote, and why? Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from weka_gudel._version import __version__
from weka_gudel.errors import GudelError

if TYPE_CHECKING:
    from weka_gudel import plot
    from weka_gudel.analysis.comparison import compare
    from weka_gudel.core.decomposition import decompose
    from weka_gudel.core.diversity import diversity_measures, independent_error
    from weka_gudel.core.predictions import MemberPredictions
    from weka_gudel.core.voting import vote
    from weka_gudel.estimator import GudelClassifier
    from weka_gudel.experiment.trials import bvd
    from weka_gudel.running import run
    from weka_gudel.store.results import load_results

__all__ = [
    "GudelClassifier",
    "GudelError",
    "MemberPredictions",
    "__version__",
    "bvd",
    "compare",
    "decompose",
    "diversity_measures",
    "independent_error",
    "load_results",
    "plot",
    "run",
    "vote",
]

# Each is imported on first use, so that the command line starts quickly.
_HOMES = {
    "GudelClassifier": "estimator",
    "bvd": "experiment.trials",
    "diversity_measures": "core.diversity",
    "independent_error": "core.diversity",
    "MemberPredictions": "core.predictions",
    "compare": "analysis.comparison",
    "decompose": "core.decomposition",
    "load_results": "store.results",
    "run": "running",
    "vote": "core.voting",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module(f"{__name__}.plot")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
