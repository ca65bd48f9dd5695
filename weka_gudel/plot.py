"""Figures of results, on their basis. Each function draws on a Matplotlib Axes, and returns it."""

from dataclasses import replace
from inspect import cleandoc
from typing import TYPE_CHECKING, Protocol, TypedDict, Unpack

from matplotlib.axes import Axes

from weka_gudel.callers import Option
from weka_gudel.errors import InputError, one_of
from weka_gudel.report.figures.answers import of_predictions
from weka_gudel.report.figures.bags import CHARTS
from weka_gudel.report.figures.sweeps import of_bvd, of_sweep, panels_of
from weka_gudel.results.names import names_in
from weka_gudel.results.results import Results, fits_of, study_of
from weka_gudel.results.study import one_for_each_model, select
from weka_gudel.stats.views import BagView, series_of

if TYPE_CHECKING:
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
_SIX_DATASETS = (
    '[{"source": "sample:wine", "ignore": column} for column in range(1, 7)], learners="OneR"'
)
_DOCSTRING = """{summary}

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

Examples
--------
>>> import weka_gudel as wg
>>> ax = wg.plot.{name}(wg.run({study}))
"""


class _Which(TypedDict, total=False):
    dataset: str | None
    learner: str | None
    members: int | None
    weighting: str | None
    ties: str | None


class _Figure(Protocol):
    def __call__(
        self, results: Results, *, ax: Axes | None = None, **which: Unpack[_Which]
    ) -> Axes: ...


def _of_a_bag(name: str, study: str = '"sample:iris", learners="J48"') -> _Figure:
    """The function that draws one chart. Its example runs that `study`."""
    chart = CHARTS[name]

    def figure(results: Results, *, ax: Axes | None = None, **which: Unpack[_Which]) -> Axes:
        found = study_of(results)
        for keyword in which:
            one_of("keyword", keyword, [*_Which.__annotations__, *found.swept()])
        view = replace(BagView.of(found, **which), fits=fits_of(results))
        if not chart.fits(view):
            raise InputError(f"The figure {name} needs {chart.needs}.")
        return chart.of(view).on(ax)

    figure.__name__ = figure.__qualname__ = name
    summary = cleandoc(chart.draw.__doc__ or "") + f"\n\nIt needs {chart.needs}." * bool(
        chart.needs
    )
    figure.__doc__ = _DOCSTRING.format(summary=summary, name=name, study=study)
    return figure


decomposition = _of_a_bag("decomposition")
diversity_plane = _of_a_bag("diversity_plane")
curves = _of_a_bag("curves", '"sample:iris", learners="J48", curves=True')
fixes_and_breaks = _of_a_bag("fixes_and_breaks")
against_control = _of_a_bag("against_control")
critical_difference = _of_a_bag("critical_difference", _SIX_DATASETS)
independent_error = _of_a_bag("independent_error")
kappa_error = _of_a_bag("kappa_error")
margins = _of_a_bag("margins")


def sweep(
    results: Results,
    *,
    ax: Axes | None = None,
    name: str | None = None,
    dataset: str | None = None,
    scheme: str | None = None,
) -> Axes:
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
    study = study_of(results)
    series = series_of(study, select(study.results, dataset=dataset))
    if not (found := panels_of(series, name and one_of("sweep", name, study.swept()))):
        raise InputError(f"The figure sweep needs a run with {Option('sweep')}.")
    return of_sweep(found, scheme).on(ax)


def predicted(
    results: Results,
    *,
    ax: Axes | None = None,
    dataset: str | None = None,
    learner: str | None = None,
    scheme: str | None = None,
) -> Axes:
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
    if not (study := study_of(results)).loss.is_for_numbers:
        raise InputError("The figure predicted needs a numeric target.")
    result = one_for_each_model(study, dataset=dataset, learner=learner, scheme=scheme)[0]
    return of_predictions(result, names_in(study.manifest)).on(ax)


def bvd(table: "DataFrame", *, ax: Axes | None = None) -> Axes:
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
    if "variance_effect" not in getattr(table, "columns", ()):
        raise InputError("wg.plot.bvd takes the table that wg.bvd returns.")
    return of_bvd(table.to_dict("records"), list(table.columns)).on(ax)
