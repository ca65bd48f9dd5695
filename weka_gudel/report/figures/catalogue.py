"""The figures of one bag: what each shows, and what it needs."""

from collections.abc import Callable
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from weka_gudel.report.figures import contrasts, members, rankings, terms
from weka_gudel.report.figures.style import WIDTH_INCHES, legend_columns
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Chart(NamedTuple):
    """`fits` tells whether a view has what `needs` says. `height` is in inches."""

    draw: Callable[[BagView, "Axes"], None]
    caption: str
    height: Callable[[BagView], float]
    needs: str = ""
    fits: Callable[[BagView], bool] = lambda view: True

    def size(self, view: BagView) -> tuple[float, float]:
        return WIDTH_INCHES, self.height(view)


def _has_rivals(view: BagView) -> bool:
    return len(view.schemes) > 1 and bool(view.comparison.datasets)


def _legend_beyond_two_rows(view: BagView) -> float:
    return 0.22 * max(0, (len(view.schemes) + 2) / legend_columns(view.schemes, 3) - 2.4)


def _counts_errors(view: BagView) -> bool:
    return view.loss.is_rate


CHARTS = {
    "decomposition": Chart(
        terms.decomposition,
        "Member loss, less good diversity, plus bad diversity, gives the loss.",
        lambda view: 1.9 + 0.85 * len(view.schemes),
    ),
    "diversity_plane": Chart(
        terms.diversity_plane,
        "How much the members dissent where the ensemble is right, and where it is wrong: a point "
        "for each scheme and data set. At a given member loss, lower right is better.",
        lambda view: 4.6 + _legend_beyond_two_rows(view),
        "0-1 loss",
        _counts_errors,
    ),
    "curves": Chart(
        terms.curves,
        "Loss (solid) and diversity (dotted) as the bag grows.",
        lambda view: 4.6 + _legend_beyond_two_rows(view),
        "a run with `curves=True`",
        lambda view: bool(view.curves),
    ),
    "fixes_and_breaks": Chart(
        contrasts.fixes_and_breaks,
        "The rows that each scheme gets right and the control does not (up), and the reverse "
        "(down), by how clear an unweighted democratic vote was.",
        lambda view: 4.2 + _legend_beyond_two_rows(view),
        "two schemes under 0-1 loss",
        lambda view: _has_rivals(view) and _counts_errors(view),
    ),
    "against_control": Chart(
        contrasts.against_control,
        "Each scheme's loss less the control's, on each data set.",
        lambda view: 2.3 + 0.2 * len(view.datasets) + _legend_beyond_two_rows(view),
        "two schemes",
        _has_rivals,
    ),
    "critical_difference": Chart(
        contrasts.critical_difference,
        "Mean ranks over the data sets; 1 is best. Schemes that a bar joins cannot be told apart.",
        lambda view: rankings.size(len(view.schemes))[1] + 0.2,
        f"three schemes that differ on {FEWEST_DATASETS} data sets",
        lambda view: _has_rivals(view) and not isnan(view.comparison.friedman_p),
    ),
    "kappa_error": Chart(
        members.kappa_error,
        "A point for each pair of members: how far they agree, and how often they err.",
        lambda view: 4.4 + 0.11 * len(view.study.manifest.bags_of(view.key.model)),
        "two members, and classes",
        lambda view: view.size > 1 and not view.loss.is_for_numbers,
    ),
    "margins": Chart(
        members.margins,
        "How clearly each scheme's vote is won or lost. A line further right is surer of the "
        "truth.",
        lambda view: 4.4 + _legend_beyond_two_rows(view),
        "classes",
        lambda view: not view.loss.is_for_numbers,
    ),
    "independent_error": Chart(
        terms.independent_error,
        "What a majority of this size would err if its members erred independently. Real members "
        "do not, so the curve is a yardstick and not a prediction.",
        lambda view: 4.6,
        "democratic voting with uniform weights under 0-1 loss",
        lambda view: (
            _counts_errors(view) and view.weighting == "uniform" and "democratic" in view.schemes
        ),
    ),
}
