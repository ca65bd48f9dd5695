"""The report's figures, each drawn on a Matplotlib Axes.

Every function but `bvd` takes results, and as keywords:

ax
    The Axes to draw on, which is returned. By default, that of a new pyplot figure.
dataset
    One data set's name. By default, all of them.
learner, members, weighting, ties
    Which bag to show. By default the largest, and the first of the others.

Examples
--------
>>> import weka_gudel as wg
>>> ax = wg.plot.decomposition(wg.run("sample:iris", learners="J48"))
>>> ax.get_xlabel()
'% of rows'
"""

from typing import TYPE_CHECKING, TypedDict, Unpack

from weka_gudel.analysis.views import BagView
from weka_gudel.errors import InputError
from weka_gudel.experiment.results import Results, study_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

__all__ = [
    "against_control",
    "bvd",
    "critical_difference",
    "curves",
    "decomposition",
    "diversity_plane",
    "fixes_and_breaks",
    "independent_error",
]


class _Which(TypedDict, total=False):
    dataset: str | None
    learner: str | None
    members: int | None
    weighting: str | None
    ties: str | None


def decomposition(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """Member loss, less good diversity, plus bad diversity, giving each scheme's loss."""
    return _drawn("decomposition", results, ax, which)


def diversity_plane(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The paper's plane of diversity when right against diversity when wrong."""
    return _drawn("diversity_plane", results, ax, which)


def curves(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """Loss and diversity against the bag's size. Needs ``curves=True``."""
    return _drawn("curves", results, ax, which)


def fixes_and_breaks(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The rows that each scheme fixes and breaks against democratic voting, by its lead."""
    return _drawn("fixes_and_breaks", results, ax, which)


def against_control(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """Each scheme's error less that of democratic voting, on each data set."""
    return _drawn("against_control", results, ax, which)


def critical_difference(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The schemes' mean ranks, joined where Nemenyi's test cannot part them."""
    return _drawn("critical_difference", results, ax, which)


def independent_error(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """Ensemble error against member error for independent members, with the real bag marked."""
    return _drawn("independent_error", results, ax, which)


def bvd(table: "DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """Bias, plus the variance effect, less the diversity effect, for each row of `wg.bvd`."""
    from weka_gudel.report.figures import trials

    if "variance_effect" not in getattr(table, "columns", ()):
        raise InputError("wg.plot.bvd takes the table that wg.bvd returns.")
    rows = table.to_dict("records")
    trials.bvd(rows, ax := ax or _new_axes(trials.size(rows)))
    return ax


def _drawn(name: str, results: Results, ax: "Axes | None", which: _Which) -> "Axes":
    from weka_gudel.report.figures.catalogue import CHARTS

    chart, view = CHARTS[name], BagView.of(study_of(results), **which)
    if not chart.fits(view):
        raise InputError(f"The figure {name} needs {chart.needs}.")
    chart.draw(view, ax := ax or _new_axes(chart.size(view)))
    return ax


def _new_axes(size: tuple[float, float]) -> "Axes":
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()
