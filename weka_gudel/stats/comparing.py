"""`compare`: sort results into comparisons, and test each against its control."""

import os
from dataclasses import replace
from math import inf, isnan
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.core.metrics import METRICS
from weka_gudel.data.sources import origin_of
from weka_gudel.errors import InputError, listed, log, one_of, quoted
from weka_gudel.results.results import Results, frame_of, load_results, study_of
from weka_gudel.results.study import Study
from weka_gudel.spec.checks import note_copies
from weka_gudel.spec.names import Names
from weka_gudel.stats.comparison import (
    COLUMNS,
    DATASET_COLUMNS,
    ROPE_COLUMNS,
    Comparison,
    Method,
    methods_in,
    on_most_datasets,
)
from weka_gudel.stats.experimenter import methods_in_arff
from weka_gudel.stats.verdict import ONE_POINT
from weka_gudel.stats.views import DEMOCRATIC
from weka_gudel.stats.within import TERMS
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    import pandas as pd


_MEASURES = METRICS | TERMS


def compare(
    results: Results | str | os.PathLike[str],
    *,
    control: str | None = None,
    per_dataset: bool = False,
    metric: str | None = None,
    all: bool = False,
    rope: float | None = None,
) -> "pd.DataFrame":
    """Test the schemes of each bag, and the baselines, against a control.

    Parameters
    ----------
    results : Results, str or path
        What `run` returned, a results folder, or an ARFF file of Weka's Experimenter.
    control : str, optional
        A scheme or a baseline. By default, democratic voting and the first baseline; with `all`,
        the best baseline. With `all`, a vote is named in full, as ``"democratic, 10 x J48"``.
    per_dataset : bool, default False
        Return the tests within each data set, in place of those across data sets.
    metric : str, optional
        Compare by this metric, whose values then stand in the columns of the loss. It may also be
        ``member_loss``, ``good_diversity``, ``bad_diversity`` or ``diversity_when_wrong``.
    all : bool, default False
        Make one family of all schemes, weightings, learners and baselines.
    rope : float, optional
        The largest difference that does not matter, in points (hundredths). The rows then gain
        ``p_better``, ``p_equal`` and ``p_worse``.

    Returns
    -------
    pandas.DataFrame
        A row for each result of each family, the control first; with `per_dataset`, for each data
        set too.

    See Also
    --------
    verdict : One answer from all of the results.

    References
    ----------
    J. Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets", JMLR 7, 2006.

    A. Benavoli, G. Corani, J. Demšar and M. Zaffalon, "Time for a Change", JMLR 18, 2017.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48", weightings="uniform")
    >>> compare(results)["control"].unique().tolist()
    ['democratic', 'Bagging -W J48']
    >>> compare(results, all=True, rope=1).columns[-3:].tolist()
    ['p_better', 'p_equal', 'p_worse']
    """
    comparisons = families_of(methods_of(results, metric)[1], control, all, rope_of(rope))
    columns, rows = rows_of(comparisons, per_dataset)
    return frame_of(rows, columns)


def rows_of(comparisons: list[Comparison], per_dataset: bool) -> tuple[tuple[str, ...], list[Row]]:
    columns: tuple[str, ...] = DATASET_COLUMNS if per_dataset else COLUMNS
    rows = [
        row
        for family in comparisons
        for row in (family.dataset_rows() if per_dataset else family.rows)
    ]
    if metric := comparisons[0].control.metric:
        columns, rows = (*columns, "metric"), [{**row, "metric": metric.name} for row in rows]
    columns += ROPE_COLUMNS if comparisons[0].rope is not None else ()
    return columns, [{name: row[name] for name in columns} for row in rows]


def methods_of(results: object, metric: str | None) -> tuple[Study | None, list[Method]]:
    """An Experimenter's file has no study."""
    origin, study = origin_of(results), None
    measure = None if metric is None else _MEASURES[one_of("metric", metric, _MEASURES)]
    if isinstance(origin, Path) and not origin.is_dir():
        methods = methods_in_arff(origin, measure)
    else:
        study = study_of(load_results(origin) if isinstance(origin, Path) else origin)
        methods = methods_in(study, measure)
    undefined = [m for m in methods if all(isnan(folds.loss) for folds in m.by_dataset.values())]
    if measure and undefined:
        if metric not in TERMS:  # No baseline has those.
            names = listed(dict.fromkeys(method.name for method in undefined))
            log.warning("%s is undefined or missing for %s, which is left out.", metric, names)
        methods = [method for method in methods if method not in undefined]
    for method in methods:
        if method.unclassified >= ONE_POINT:
            log.warning(
                "%s gives no class to %.0f%% of the rows. Those count as its errors, while a vote "
                "guesses, and may lead by that alone.",
                *(method.name, 100 * method.unclassified),
            )
    if study:
        note_copies(study.manifest.datasets.values())
    return study, methods


def rope_of(points: object) -> float | None:
    if points is None:
        return None
    if isinstance(points, bool) or not isinstance(points, Real) or not 0 < float(points) < inf:
        raise InputError(f"--rope must be a number of points above 0, not {quoted(points)}.")
    return float(points) / 100


def families_of(
    methods: list[Method], control: str | None, as_one: bool, rope: float | None
) -> list[Comparison]:
    sort = as_one_family if as_one else comparisons_of
    found = sort(methods, control, rope)
    if not found and (found := sort(on_most_datasets(methods), control, rope)):
        log.warning("No data set has all results, so those on fewer data sets are left out.")
    if not found:
        raise InputError("There is nothing to compare: no two results share a data set.")
    if as_one or control is None:
        return found
    if all(family.control.name != _named(control, methods) for family in found):
        raise InputError(f"There is nothing to compare with {quoted(control)}: it has no rival.")
    return found


def as_one_family(
    methods: list[Method], control: str | None = None, rope: float | None = None
) -> list[Comparison]:
    """Or none, if no two of them share a data set."""
    names = Names((method.key for method in methods), room=None)
    methods = [
        method if method.key.is_baseline else replace(method, name=names.of(method.key))
        for method in methods
    ]
    if len(methods) < 2 or not (family := Comparison("", methods)).datasets:
        return []
    if control is None:
        means = dict(zip(methods, family.sign * family.losses.mean(axis=0), strict=True))
        first = min(
            methods, key=lambda method: (not method.key.is_baseline, means[method].round(9))
        )
    else:
        aliases = {names.of(method.key): method.name for method in methods}
        name = _named(aliases.get(control, control), methods)
        first = next(method for method in methods if method.name == name)
    return [
        Comparison("All results", sorted(methods, key=lambda method: method is not first), rope)
    ]


def comparisons_of(
    methods: list[Method], control: str | None = None, rope: float | None = None
) -> list[Comparison]:
    """One for each learner, ensemble, size, weighting and tie rule, and one of baselines.

    A baseline that is the control joins every one. Where a loss has its own combiner, there are
    no schemes to set against each other, and all results form one comparison.
    """
    control = DEMOCRATIC if control is None else _named(control, methods)
    groups: dict[str, list[Method]] = {}
    names = Names(room=None)
    for method in sorted(methods, key=lambda method: method.key.is_baseline):
        title = names.title(method.key) if method.loss.has_schemes else "Ensembles and baselines"
        groups.setdefault(title, []).append(method)
    visitors = [method for method in methods if method.key.is_baseline and method.name == control]
    found = []
    for title, group in groups.items():
        rivals = sorted(dict.fromkeys(visitors + group), key=lambda method: method.name != control)
        if len(rivals) > 1 and (comparison := Comparison(title, rivals, rope)).datasets:
            found.append(comparison)
    return found


def _named(control: str, methods: list[Method]) -> str:
    """A name's beginning is enough, where that leaves no doubt."""
    names = list(dict.fromkeys(method.name for method in methods))
    beginning_alike = [name for name in names if name.startswith((f"{control} ", f"{control}, "))]
    if control not in names and len(beginning_alike) > 1:
        raise InputError(f"The control {quoted(control)} could be {listed(beginning_alike)}.")
    if control not in names and len(beginning_alike) == 1:
        return beginning_alike[0]
    return one_of("control", control, names)
