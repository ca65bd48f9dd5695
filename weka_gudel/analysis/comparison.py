"""`compare`: sort results into families, and test each against its control."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.analysis.contenders import Contender, contenders_in_arff, contenders_in_study
from weka_gudel.analysis.family import COLUMNS, DATASET_COLUMNS, Family
from weka_gudel.analysis.panel import DEMOCRATIC
from weka_gudel.data.sources import origin_of
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.store.arff import Row
from weka_gudel.store.records import BASELINE
from weka_gudel.store.results import Results, frame_of, load_results, study_of

if TYPE_CHECKING:
    import pandas as pd


def compare(
    results: Results | str | os.PathLike[str],
    *,
    control: str | None = None,
    per_dataset: bool = False,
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

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48", weightings="uniform")
    >>> compare(results)["control"].unique().tolist()
    ['democratic', 'Bagging -W J48']
    """
    columns, rows = rows_of(families_in(results, control), per_dataset)
    return frame_of(rows, columns)


def rows_of(families: list[Family], per_dataset: bool) -> tuple[tuple[str, ...], list[Row]]:
    if per_dataset:
        return DATASET_COLUMNS, [row for family in families for row in family.dataset_rows()]
    return COLUMNS, [row for family in families for row in family.rows]


def families_in(results: object, control: str | None) -> list[Family]:
    origin = origin_of(results)
    if isinstance(origin, Path) and not origin.is_dir():
        contenders = contenders_in_arff(origin)
    else:
        opened = load_results(origin) if isinstance(origin, Path) else origin
        contenders = contenders_in_study(study_of(opened))
    if not (found := families(contenders, control)):
        raise InputError("There is nothing to compare: no two results share a data set.")
    if control is not None and all(f.control.name != _named(control, contenders) for f in found):
        raise InputError(f"There is nothing to compare with {quoted(control)}: it has no rival.")
    return found


def families(contenders: list[Contender], control: str | None = None) -> list[Family]:
    """A family for each learner, ensemble, size, weighting and tie rule, and one of baselines.

    A baseline that is the control joins every family. Where a loss has its own combiner, there are
    no schemes to set against each other, and all results form one family.
    """
    control = DEMOCRATIC if control is None else _named(control, contenders)
    has_schemes = all(contender.identity.scheme for contender in contenders)
    groups: dict[str, list[Contender]] = {}
    for contender in sorted(contenders, key=lambda c: c.identity.scheme == BASELINE):
        title = contender.identity.family_title() if has_schemes else "Ensembles and baselines"
        groups.setdefault(title, []).append(contender)
    visitors = [c for c in contenders if c.identity.scheme == BASELINE and c.name == control]
    found = []
    for title, group in groups.items():
        members = sorted(dict.fromkeys(visitors + group), key=lambda c: c.name != control)
        if len(members) > 1 and (family := Family(title, members)).datasets:
            found.append(family)
    return found


def _named(control: str, contenders: list[Contender]) -> str:
    """A baseline may be named without its options, where that leaves no doubt."""
    names = list(dict.fromkeys(contender.name for contender in contenders))
    beginning_alike = [name for name in names if name.startswith(f"{control} ")]
    if control not in names and len(beginning_alike) == 1:
        return beginning_alike[0]
    return one_of("control", control, names)
