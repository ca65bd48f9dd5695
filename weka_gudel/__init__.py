"""How should a Weka ensemble vote, and why? Only the names in `__all__` are public."""

from weka_gudel._version import __version__
from weka_gudel.analysis.comparison import compare
from weka_gudel.core.decomposition import decompose
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.voting import vote
from weka_gudel.errors import GudelError
from weka_gudel.running import run
from weka_gudel.store.results import load_results

__all__ = [
    "GudelError",
    "MemberPredictions",
    "__version__",
    "compare",
    "decompose",
    "load_results",
    "run",
    "vote",
]
