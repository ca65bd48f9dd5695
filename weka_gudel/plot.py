"""Figures of results, each drawn on a Matplotlib Axes. They use the results' basis."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from weka_gudel.callers import Option
from weka_gudel.errors import InputError, one_of
from weka_gudel.results.names import names_in
from weka_gudel.results.results import Results, fits_of, study_of
from weka_gudel.results.study import one_for_each_model, select
from weka_gudel.stats.views import BagView, series_of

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
    "kappa_error",
    "margins",
    "predicted",
    "sweep",
]
Figure = TypeVar("Figure", bound=Callable[..., "Axes"])
_SHARED_SECTIONS = """\
Parameters
----------
results : Results
ax : matplotlib.axes.Axes, optional
    By default, that of a new pyplot figure.
**which
    ``dataset``, ``learner``, ``members``, ``weighting``, ``ties`` and a sweep's names choose the
    bag. By default all data sets, the largest size, and the first of the others.

Returns
-------
matplotlib.axes.Axes
"""


class _Which(TypedDict, total=False):
    dataset: str | None
    learner: str | None
    members: int | None
    weighting: str | None
    ties: str | None


def _of_a_bag(figure: Figure) -> Figure:
    """Complete its docstring with the sections that all figures of a bag share."""
    summary, _, examples = (inspect.getdoc(figure) or "").partition("Examples")
    figure.__doc__ = f"{summary}{_SHARED_SECTIONS}\nExamples{examples}"
    return figure


@_of_a_bag
def decomposition(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """Member loss, less good diversity, plus bad diversity, giving each scheme's loss.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.decomposition(results).get_xlabel()
    '% of rows'
    """
    return _drawn("decomposition", results, ax, which)


@_of_a_bag
def diversity_plane(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The paper's plane of diversity when right against diversity when wrong.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.diversity_plane(results).get_ylabel()
    'D_F, where it is wrong'
    """
    return _drawn("diversity_plane", results, ax, which)


@_of_a_bag
def curves(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """Loss and diversity against the bag's size. Needs ``curves=True``.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48", curves=True)
    >>> wg.plot.curves(results).get_xlabel()
    'members in the bag'
    """
    return _drawn("curves", results, ax, which)


@_of_a_bag
def fixes_and_breaks(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The rows that each scheme fixes and breaks against democratic voting, by its lead.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.fixes_and_breaks(results).get_xticklabels()[0].get_text()
    'tie'
    """
    return _drawn("fixes_and_breaks", results, ax, which)


@_of_a_bag
def against_control(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """Each scheme's error less that of democratic voting, on each data set.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.against_control(results).get_xlabel()
    'points of error'
    """
    return _drawn("against_control", results, ax, which)


@_of_a_bag
def critical_difference(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """The schemes' mean ranks, joined where Wilcoxon's test cannot part them.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> from sklearn.datasets import make_classification
    >>> data = [make_classification(random_state=seed) for seed in range(6)]
    >>> results = wg.run(data, learners="RandomTree -depth 2")
    >>> wg.plot.critical_difference(results).get_xlabel()
    'mean rank on 6 data sets; 1 is best'
    """
    return _drawn("critical_difference", results, ax, which)


@_of_a_bag
def independent_error(
    results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
) -> "Axes":
    """Ensemble error against member error for independent members, with the real bag marked.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.independent_error(results).get_ylabel()
    "the ensemble's error, %"
    """
    return _drawn("independent_error", results, ax, which)


@_of_a_bag
def kappa_error(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """Each pair of members by its agreement and its mean error, on the first data set.

    Each learner of a pool has its own colour and mark. It needs the fits.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.kappa_error(results).get_ylabel()
    'their mean error, %'
    """
    return _drawn("kappa_error", results, ax, which)


@_of_a_bag
def margins(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
    """The cumulative distribution of each scheme's voting margin, on the first data set.

    It needs the fits.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48")
    >>> wg.plot.margins(results).get_ylabel()
    '% of rows with at most that margin'
    """
    return _drawn("margins", results, ax, which)


def sweep(
    results: Results,
    *,
    ax: "Axes | None" = None,
    name: str | None = None,
    dataset: str | None = None,
    scheme: str | None = None,
) -> "Axes":
    """Loss, member loss and diversity along a swept setting, with standard errors.

    Each swept learner has a panel, for its largest bag. So has each value of a grid's other names.
    A baseline has only a loss.

    Parameters
    ----------
    results : Results
    ax : matplotlib.axes.Axes, optional
        By default, that of a new pyplot figure. Several panels share its room.
    name : str, optional
        The sweep to run along. By default, each learner's first.
    dataset : str, optional
        By default, the means over all.
    scheme : str, optional
        By default ``probabilistic``, if it was scored.

    Returns
    -------
    matplotlib.axes.Axes
        That of the first panel.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48 -M {m}", sweep={"m": [2, 20]})
    >>> wg.plot.sweep(results).get_xlabel()
    'm'
    """
    from weka_gudel.report.figures import sweeps

    study = study_of(results)
    series = series_of(study, select(study.results, dataset=dataset))
    if not (found := sweeps.panels_of(series, name and one_of("sweep", name, study.swept()))):
        raise InputError(f"The figure sweep needs a run with {Option('sweep')}.")
    sweeps.sweep(found, ax := ax or _new_axes(sweeps.size(found)), scheme)
    return ax


def predicted(
    results: Results,
    *,
    ax: "Axes | None" = None,
    dataset: str | None = None,
    learner: str | None = None,
    scheme: str | None = None,
) -> "Axes":
    """One result's predictions of a numeric target against the true values.

    Parameters
    ----------
    results : Results
    ax : matplotlib.axes.Axes, optional
        By default, that of a new pyplot figure.
    dataset, learner, scheme : str, optional
        As the summary names them. By default the first data set and learner, and its stack if it
        has one.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:wine", class_="alcohol", loss_function="squared")
    >>> wg.plot.predicted(results).get_ylabel()
    'predicted'
    """
    from weka_gudel.report.figures import predictions

    if not (study := study_of(results)).loss.is_for_numbers:
        raise InputError("The figure predicted needs a numeric target.")
    result = one_for_each_model(study, dataset=dataset, learner=learner, scheme=scheme)[0]
    predictions.predicted(result, names_in(study.manifest), ax := ax or _new_axes(predictions.SIZE))
    return ax


def bvd(table: "DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """Bias, plus the variance effect, less the diversity effect, for each row of `wg.bvd`.

    With several sizes or a sweep, it draws the terms along those, for probabilistic voting.

    Parameters
    ----------
    table : pandas.DataFrame
        What `wg.bvd` returned.
    ax : matplotlib.axes.Axes, optional
        By default, that of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import weka_gudel as wg
    >>> table = wg.bvd("sample:iris", learners="J48", trials=3, schemes="democratic")
    >>> wg.plot.bvd(table).get_xlabel()
    'expected loss'
    """
    from weka_gudel.report.figures import bvd as trials

    if "variance_effect" not in getattr(table, "columns", ()):
        raise InputError("wg.plot.bvd takes the table that wg.bvd returns.")
    rows, columns = table.to_dict("records"), list(table.columns)
    trials.bvd(rows, columns, ax := ax or _new_axes(trials.size(rows, columns)))
    return ax


def _drawn(name: str, results: Results, ax: "Axes | None", which: _Which) -> "Axes":
    from weka_gudel.report.figures.catalogue import CHARTS

    chart, study = CHARTS[name], study_of(results)
    for keyword in which:
        one_of("keyword", keyword, [*_Which.__annotations__, *study.swept()])
    view = replace(BagView.of(study, **which), fits=fits_of(results))
    if not chart.fits(view):
        raise InputError(f"The figure {name} needs {chart.needs}.")
    chart.draw(view, ax := ax or _new_axes(chart.size(view)))
    return ax


def _new_axes(size: tuple[float, float]) -> "Axes":
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()
