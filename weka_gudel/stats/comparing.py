"""`compare`: sort results into comparisons, and test each against its control."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from numbers import Real
from typing import TYPE_CHECKING

from weka_gudel.callers import Option
from weka_gudel.errors import InputError, listed, log, one_of, quoted
from weka_gudel.results.names import Names
from weka_gudel.results.results import Results, frame_of
from weka_gudel.results.rows import or_none
from weka_gudel.spec import parsers
from weka_gudel.spec.keys import POOL
from weka_gudel.stats.comparison import (
    COLUMNS,
    DATASET_COLUMNS,
    ROPE_COLUMNS,
    Comparison,
    Method,
    names_of,
    on_most_datasets,
)
from weka_gudel.stats.sources import methods_of
from weka_gudel.stats.views import DEMOCRATIC
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    import pandas as pd


# The last rows of the wide table, and the columns of a comparison that they hold.
TOTALS = {"mean rank": "mean_rank", "wins": "wins", "draws": "draws", "losses": "losses"}


def compare(
    results: Results | str | os.PathLike[str] | Sequence[Results | str | os.PathLike[str]],
    *,
    control: str | None = None,
    per_dataset: bool = False,
    metric: str | None = None,
    all: bool = False,
    rope: float | None = None,
    wide: bool = False,
    only: str | Sequence[str] | Mapping[str, str] | None = None,
) -> "pd.DataFrame":
    """Test the schemes of each bag, and the baselines, against a control.

    Parameters
    ----------
    results : Results, str, path or list of these
        What `run` returned, a results folder, or an ARFF file of Weka's Experimenter. Several
        must have the same folds on the data sets that they share.
    control : str, optional
        A scheme or a baseline. By default, democratic voting and the first baseline; with `all`,
        the best baseline. With `all`, a vote is named in full, as ``"democratic, 10 x J48"``.
    per_dataset : bool, default False
        Return the tests within each data set, in place of those across data sets.
    metric : str, optional
        Compare by this metric, whose values then stand in the columns of the loss. It may also be
        ``member_loss``, ``good_diversity``, ``bad_diversity`` or ``diversity_when_wrong``, or a
        column of the Experimenter, such as ``Area_under_ROC``.
    all : bool, default False
        Make one family of all schemes, weightings, learners and baselines.
    rope : float, optional
        The largest difference that does not matter, in points (hundredths). The rows then gain
        ``p_better``, ``p_equal`` and ``p_worse``.
    wide : bool, default False
        Return a paper's table, of one family: a row for each data set, and a column for each
        method. ``NAME sd`` and ``NAME mark`` follow, with the folds' standard deviation and Weka's
        mark. The last four rows are ``mean rank``, ``wins``, ``draws`` and ``losses``.
    only : str, list of str or dict, optional
        Make one family of just these methods, in this order. A dict gives them labels. The first
        is the control, unless `control` names another.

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
    >>> only = {"one J48": "Tree", "probabilistic, 10 x J48": "Bagging"}
    >>> compare(results, wide=True, only=only).columns[:4].tolist()
    ['dataset', 'Tree', 'Bagging', 'Tree sd']
    """
    methods = chosen(methods_of(results, metric)[1], only)
    comparisons = families_of(methods, control, all or wide or only is not None, rope_of(rope))
    columns, rows = wide_rows(comparisons[0]) if wide else rows_of(comparisons, per_dataset)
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
    columns += tuple(name for name in ("source", "label") if any(row[name] for row in rows))
    columns += tuple(
        dict.fromkeys(name for family in comparisons for name in family.swept(family.control))
    )
    return columns, [{name: row.get(name) for name in columns} for row in rows]


def wide_rows(comparison: Comparison) -> tuple[tuple[str, ...], list[Row]]:
    names = names_of(comparison.methods)
    titles = {place: comparison.methods[place].title(names) for place in comparison.in_order}
    columns = (
        "dataset",
        *(title + end for end in ("", " sd", " mark") for title in titles.values()),
    )
    if len(set(columns)) < len(columns):
        raise InputError(
            f"Two columns would have the same name. Give each a label with {Option('only')}."
        )
    rows: list[Row] = []
    for dataset, each in comparison.folds.items():
        cells = (
            *(each[place].loss for place in titles),
            *(or_none(each[place].deviation) for place in titles),
            *(comparison.mark(dataset, place) or None for place in titles),
        )
        rows.append(dict(zip(columns, (dataset, *cells), strict=True)))
    for name, column in TOTALS.items():
        totals = {title: comparison.rows[place][column] for place, title in titles.items()}
        rows.append({**dict.fromkeys(columns), "dataset": name, **totals})
    return columns, rows


def chosen(methods: list[Method], only: object) -> list[Method]:
    """The methods that --only names, as NAME or NAME=LABEL. Each then has a label."""
    if only is None:
        return methods
    aliases, found = _aliases(methods), dict[Method, str]()
    items = (
        only
        if isinstance(only, Mapping)
        else parsers.several(parsers.text, commas=False)(Option("only"), only)
    )
    for item in items:
        name, label = item, only[item] if isinstance(only, Mapping) else item
        is_name = isinstance(only, Mapping) or any(known.startswith(item) for known in aliases)
        if not is_name and "=" in item:
            # A name may hold equals signs too, and so may a label.
            begun = (known for known in aliases if item.startswith(f"{known}="))
            name = max(begun, key=len, default=item.rpartition("=")[0])
            label = item[len(name) + 1 :]
        if (method := _named(str(name).strip(), aliases, "method")) in found:
            raise InputError(f"{Option('only')} names {quoted(name)} twice.")
        found[method] = str(label).strip() or name
    if len(set(found.values())) < max(2, len(found)):
        raise InputError(
            f"{Option('only')} needs at least two methods, and another label for each."
        )
    return [replace(method, label=label) for method, label in found.items()]


def rope_of(points: object) -> float | None:
    if points is None:
        return None
    if isinstance(points, bool) or not isinstance(points, Real) or not 0 < float(points) < inf:
        raise InputError(
            f"{Option('rope')} must be a number of points above 0, not {quoted(points)}."
        )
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
    if all(family.control.name != _name_of(control, methods) for family in found):
        raise InputError(f"There is nothing to compare with {quoted(control)}: it has no rival.")
    return found


def as_one_family(
    methods: list[Method], control: str | None = None, rope: float | None = None
) -> list[Comparison]:
    """One comparison of all the methods, or none if no two of them share a data set."""
    if len(methods) < 2 or not (family := Comparison("", methods, unitless=True)).datasets:
        return []
    if control is not None:
        first = _named(control, _aliases(methods), "control")
    elif methods[0].label:
        first = methods[0]
    else:
        first = family.ranked([m for m in methods if m.key.is_baseline] or methods)[0]
    names = Names((method.key for method in methods), room=None)
    titled = [
        m if m.key.is_baseline and not m.label else replace(m, name=m.title(names)) for m in methods
    ]
    return [Comparison("All results", titled, rope, control=methods.index(first))]


def comparisons_of(
    methods: list[Method], control: str | None = None, rope: float | None = None
) -> list[Comparison]:
    """One for each learner, ensemble, size, weighting and tie rule, and one of baselines.

    A baseline that is the control joins every one. Where a loss has its own combiner, there are
    no schemes to set against each other, and all results form one comparison.
    """
    control = DEMOCRATIC if control is None else _name_of(control, methods)
    groups: dict[str, list[Method]] = {}
    names = Names(room=None)
    for method in sorted(methods, key=lambda method: method.key.is_baseline):
        title = names.title(method.key) if method.loss.has_schemes else "Ensembles and baselines"
        groups.setdefault(title + method.suffix * (not method.key.is_baseline), []).append(method)
    for title, (method, *others) in list(groups.items()):
        # A vote that has no other scheme beside it is still somebody's candidate.
        if not (others or method.key.is_baseline) and (
            not method.is_ours or method.is_joined or method.key.model.is_default_pool
        ):
            del groups[title]
            groups.setdefault("Baselines", []).append(replace(method, name=method.title(names)))
    visitors = [method for method in methods if method.key.is_baseline and method.name == control]
    found = []
    for title, group in groups.items():
        rivals = sorted(dict.fromkeys(visitors + group), key=lambda method: method.name != control)
        if len(rivals) > 1 and (comparison := Comparison(title, rivals, rope)).datasets:
            found.append(comparison)
    return found


def _name_of(control: str, methods: list[Method]) -> str:
    return _named(control, {method.name: method for method in methods}, "control").name


def _aliases(methods: list[Method]) -> dict[str, Method]:
    """Every name that tells a method from all the others."""
    names, aliases = names_of(methods), dict[str, Method]()
    for method in methods:
        aliases[names.of(method.key) + method.suffix] = method
        if method.key.is_baseline or method.key.model.is_default_pool:
            aliases.setdefault(
                method.name if method.key.is_baseline else POOL + method.suffix, method
            )
    return aliases | {method.label: method for method in methods if method.label}


def _named(name: str, known: Mapping[str, Method], what: str) -> Method:
    """A name's beginning is enough, where that leaves no doubt."""
    begun = {known[whole]: whole for whole in known if whole.startswith((f"{name} ", f"{name}, "))}
    if name in known or not begun:
        return known[one_of(what, name, known)]
    if len(begun) > 1:
        raise InputError(f"The {what} {quoted(name)} could be {listed(begun.values())}.")
    return next(iter(begun))
