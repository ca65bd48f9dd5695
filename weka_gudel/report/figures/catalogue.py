"""Every figure: what it shows, what it needs, and how it is saved."""

import io
import warnings
from collections.abc import Callable
from math import isnan
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from weka_gudel.analysis.across import FEWEST_DATASETS
from weka_gudel.analysis.panel import Panel
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.report.figures import contrasts, terms
from weka_gudel.report.figures.style import WIDTH_INCHES

# Text stays text that an editor can change, and the same results give the same bytes.
_FOR_PAPERS = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "gudel"}
_NO_DATES = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


class Kind(NamedTuple):
    """`fits` tells whether a panel has what `needs` says. `height` is in inches."""

    draw: Callable[[Panel, Axes], None]
    caption: str
    height: Callable[[Panel], float]
    needs: str = ""
    fits: Callable[[Panel], bool] = lambda panel: True

    def size(self, panel: Panel) -> tuple[float, float]:
        return WIDTH_INCHES, self.height(panel)


def _has_rivals(panel: Panel) -> bool:
    return len(panel.schemes) > 1 and bool(panel.family.datasets)


def _counts_errors(panel: Panel) -> bool:
    return panel.loss_function == ZERO_ONE


KINDS = {
    "decomposition": Kind(
        terms.decomposition,
        "Member loss, less good diversity, plus bad diversity, gives the loss. All schemes start "
        "from the same beliefs, so diversity is their whole difference.",
        lambda panel: 1.5 + 0.72 * len(panel.schemes),
    ),
    "diversity_plane": Kind(
        terms.diversity_plane,
        "How much the members dissent where the ensemble is right, and where it is wrong: a point "
        "for each scheme and data set. At a given member loss, lower right is better.",
        lambda panel: 4.6,
        "0-1 loss",
        _counts_errors,
    ),
    "curves": Kind(
        terms.curves,
        "Loss (solid) and diversity (dotted) as the bag grows.",
        lambda panel: 4.6,
        "a run with --curves",
        lambda panel: "curves" in panel.series[0].records[0].extras,
    ),
    "fixes_and_breaks": Kind(
        contrasts.fixes_and_breaks,
        "The rows that each scheme gets right and the control does not (up), and the reverse "
        "(down), by how clear an unweighted democratic vote was.",
        lambda panel: 4.2,
        "two schemes under 0-1 loss",
        lambda panel: _has_rivals(panel) and _counts_errors(panel),
    ),
    "against_control": Kind(
        contrasts.against_control,
        "Each scheme's loss less the control's, on each data set.",
        lambda panel: 2.0 + 0.22 * len(panel.series),
        "two schemes",
        _has_rivals,
    ),
    "critical_difference": Kind(
        contrasts.critical_difference,
        "Mean ranks over the data sets; 1 is best. Schemes that a bar joins cannot be told apart.",
        lambda panel: 2.6,
        f"three schemes that differ on {FEWEST_DATASETS} data sets",
        lambda panel: _has_rivals(panel) and not isnan(panel.family.friedman_p),
    ),
    "independent_error": Kind(
        terms.independent_error,
        "What a majority of this size would err if its members erred independently. Real members "
        "do not, so the curve is a yardstick and not a prediction.",
        lambda panel: 4.6,
        "democratic voting with uniform weights under 0-1 loss",
        lambda panel: (
            _counts_errors(panel) and panel.weighting == "uniform" and "democratic" in panel.schemes
        ),
    ),
}


def rendered(kind: Kind, panel: Panel) -> dict[str, bytes]:
    return as_files(kind.size(panel), lambda ax: kind.draw(panel, ax))


def as_files(size: tuple[float, float], draw: Callable[[Axes], None]) -> dict[str, bytes]:
    """A figure as SVG and as PDF. This bypasses pyplot, and so opens no window."""
    figure = Figure(size, layout="constrained")
    draw(figure.add_subplot())
    files = {}
    with mpl.rc_context(_FOR_PAPERS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for ending, metadata in _NO_DATES.items():
            figure.savefig(content := io.BytesIO(), format=ending, metadata=metadata)
            figure.set_layout_engine("none")  # Once is enough, and it is the slow part.
            files[ending] = content.getvalue()
    return files
