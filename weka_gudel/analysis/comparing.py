"""`compare`: sort results into comparisons, and test each against its control."""

import logging
import os
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.analysis.comparison import COLUMNS, DATASET_COLUMNS, Comparison
from weka_gudel.analysis.experimenter import methods_in_arff
from weka_gudel.analysis.methods import Method, methods_in, title_of
from weka_gudel.analysis.views import DEMOCRATIC
from weka_gudel.core.metrics import METRICS
from weka_gudel.data.sources import origin_of
from weka_gudel.errors import InputError, listed, one_of, quoted
from weka_gudel.experiment.results import Results, frame_of, load_results, study_of
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)


def compare(
    results: Results | str | os.PathLike[str],
    *,
    control: str | None = None,
    per_dataset: bool = False,
    metric: str | None = None,
) -> "pd.DataFrame":
    """Test the schemes of each bag, and the baselines, against a control.

    Parameters
    ----------
    results
        What `run` returned, a results folder, or an ARFF file of Weka's Experimenter.
    control
        A scheme or a baseline. By default, democratic voting and the first baseline.
    per_dataset
        Return the tests within each data set, in place of those across data sets.
    metric
        Compare by this metric, whose values then stand in the columns of the loss.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48", weightings="uniform")
    >>> compare(results)["control"].unique().tolist()
    ['democratic', 'Bagging -W J48']
    """
    columns, rows = rows_of(comparisons_in(results, control, metric), per_dataset)
    return frame_of(rows, columns)


def rows_of(comparisons: list[Comparison], per_dataset: bool) -> tuple[tuple[str, ...], list[Row]]:
    columns = DATASET_COLUMNS if per_dataset else COLUMNS
    rows = [row for own in comparisons for row in (own.dataset_rows() if per_dataset else own.rows)]
    if metric := comparisons[0].control.metric:
        return (*columns, "metric"), [{**row, "metric": metric.name} for row in rows]
    return columns, rows


def comparisons_in(
    results: object, control: str | None, metric: str | None = None
) -> list[Comparison]:
    origin = origin_of(results)
    measure = None if metric is None else METRICS[one_of("metric", metric, METRICS)]
    if isinstance(origin, Path) and not origin.is_dir():
        methods = methods_in_arff(origin, measure)
    else:
        opened = load_results(origin) if isinstance(origin, Path) else origin
        methods = methods_in(study_of(opened), measure)
    undefined = [m for m in methods if all(isnan(own.loss) for own in m.by_dataset.values())]
    if measure and undefined:
        names = listed(dict.fromkeys(method.name for method in undefined))
        _log.warning("%s is undefined or missing for %s, which is left out.", metric, names)
        methods = [method for method in methods if method not in undefined]
    if not (found := comparisons_of(methods, control)):
        raise InputError("There is nothing to compare: no two results share a data set.")
    if control is not None and all(own.control.name != _named(control, methods) for own in found):
        raise InputError(f"There is nothing to compare with {quoted(control)}: it has no rival.")
    return found


def comparisons_of(methods: list[Method], control: str | None = None) -> list[Comparison]:
    """One for each learner, ensemble, size, weighting and tie rule, and one of baselines.

    A baseline that is the control joins every one. Where a loss has its own combiner, there are
    no schemes to set against each other, and all results form one comparison.
    """
    control = DEMOCRATIC if control is None else _named(control, methods)
    groups: dict[str, list[Method]] = {}
    for method in sorted(methods, key=lambda own: own.key.is_baseline):
        title = title_of(method.key) if method.loss.has_schemes else "Ensembles and baselines"
        groups.setdefault(title, []).append(method)
    visitors = [own for own in methods if own.key.is_baseline and own.name == control]
    found = []
    for title, group in groups.items():
        rivals = sorted(dict.fromkeys(visitors + group), key=lambda own: own.name != control)
        if len(rivals) > 1 and (comparison := Comparison(title, rivals)).datasets:
            found.append(comparison)
    return found


def _named(control: str, methods: list[Method]) -> str:
    """A baseline may be named without its options, where that leaves no doubt."""
    names = list(dict.fromkeys(method.name for method in methods))
    beginning_alike = [name for name in names if name.startswith(f"{control} ")]
    if control not in names and len(beginning_alike) == 1:
        return beginning_alike[0]
    return one_of("control", control, names)
