"""Figures of results, each drawn on a Matplotlib Axes. They use the results' basis."""

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, TypedDict, Unpack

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
        self, results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]
    ) -> "Axes": ...


def _of_a_bag(name: str, summary: str, study: str = '"sample:iris", learners="J48"') -> _Figure:
    """The function that draws one chart of the catalogue. Its example runs that `study`."""

    def figure(results: Results, *, ax: "Axes | None" = None, **which: Unpack[_Which]) -> "Axes":
        from weka_gudel.report.figures.catalogue import CHARTS

        chart, found = CHARTS[name], study_of(results)
        for keyword in which:
            one_of("keyword", keyword, [*_Which.__annotations__, *found.swept()])
        view = replace(BagView.of(found, **which), fits=fits_of(results))
        if not chart.fits(view):
            raise InputError(f"The figure {name} needs {chart.needs}.")
        chart.draw(view, ax := ax or _new_axes(chart.size(view)))
        return ax

    figure.__name__ = figure.__qualname__ = name
    figure.__doc__ = _DOCSTRING.format(summary=summary, name=name, study=study)
    return figure


decomposition = _of_a_bag(
    "decomposition",
    "Member loss, less good diversity, plus bad diversity, giving each scheme's loss.",
)
diversity_plane = _of_a_bag(
    "diversity_plane", "The paper's plane of diversity when right against diversity when wrong."
)
curves = _of_a_bag(
    "curves",
    "Loss and diversity against the bag's size. Needs ``curves=True``.",
    '"sample:iris", learners="J48", curves=True',
)
fixes_and_breaks = _of_a_bag(
    "fixes_and_breaks",
    "The rows that each scheme fixes and breaks against democratic voting, by its lead.",
)
against_control = _of_a_bag(
    "against_control", "Each scheme's error less that of democratic voting, on each data set."
)
critical_difference = _of_a_bag(
    "critical_difference",
    "The schemes' mean ranks, joined where Wilcoxon's test cannot part them.",
    _SIX_DATASETS,
)
independent_error = _of_a_bag(
    "independent_error",
    "Ensemble error against member error for independent members, with the real bag marked.",
)
kappa_error = _of_a_bag(
    "kappa_error",
    "Each pair of members by its agreement and its mean error, on the first data set. Each "
    "learner of a stack has its own colour and mark. It needs the fits.",
)
margins = _of_a_bag(
    "margins",
    "The cumulative distribution of each scheme's voting margin, on the first data set. It needs "
    "the fits.",
)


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


def _new_axes(size: tuple[float, float]) -> "Axes":
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()
