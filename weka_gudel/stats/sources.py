"""The methods in one or more results folders and Experimenter files, on folds that match."""

from dataclasses import replace
from itertools import combinations
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from weka_gudel.benchmark.checks import note_copies
from weka_gudel.core.measures import WEKAS_COLUMNS
from weka_gudel.core.metrics import METRICS
from weka_gudel.data.sources import origin_of
from weka_gudel.errors import InputError, listed, log, one_of, quoted
from weka_gudel.results.names import Names
from weka_gudel.results.results import load_results, study_of
from weka_gudel.results.study import Study
from weka_gudel.stats.comparison import Method, methods_in
from weka_gudel.stats.contrasts import ONE_POINT
from weka_gudel.stats.experimenter import methods_in_arff
from weka_gudel.stats.within import TERMS, FoldLosses

_MEASURES = METRICS | TERMS | WEKAS_COLUMNS


class _Source(NamedTuple):
    """An ARFF file has no study."""

    name: str
    study: Study | None
    methods: list[Method]

    @property
    def folds(self) -> dict[str, FoldLosses]:
        """The folds on each data set, from a method that has the most."""
        pairs = (pair for method in self.methods for pair in method.by_dataset.items())
        return dict(sorted(pairs, key=lambda pair: len(pair[1].folds)))


def methods_of(results: object, metric: str | None) -> tuple[Study | None, list[Method]]:
    """Only one folder, or one `Results`, has a study."""
    given = list(results) if isinstance(results, list | tuple) else [results]
    sources = [_read(one, number, metric) for number, one in enumerate(given, 1)]
    if not sources:
        raise InputError("There is nothing to compare: no results were given.")
    if empty := [source.name for source in sources if sources[1:] and not source.methods]:
        raise InputError(f"{empty[0]} holds no finished results to compare. Leave it out.")
    return sources[0][1:] if len(sources) == 1 else (None, _joined(sources))


def _read(results: object, number: int, name: str | None) -> _Source:
    origin, study = origin_of(results), None
    if not isinstance(origin, Path) or origin.is_dir():
        study = study_of(load_results(origin) if isinstance(origin, Path) else origin)
    known = _MEASURES | (study.manifest.span.metrics if study else {})
    metric = None if name is None else known[one_of("metric", name, known)]
    methods = methods_in(study, metric) if study else methods_in_arff(Path(str(origin)), metric)
    undefined = [m for m in methods if all(isnan(folds.loss) for folds in m.by_dataset.values())]
    if metric and undefined:
        if metric.name not in TERMS and not metric.is_of_members:  # No baseline has those.
            names = listed(dict.fromkeys(method.name for method in undefined))
            log.warning("%s is undefined or missing for %s, which is left out.", metric.name, names)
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
    return _Source(str(origin) if isinstance(origin, Path) else f"results {number}", study, methods)


def _joined(sources: list[_Source]) -> list[Method]:
    """One name is one method, unless the sources differ in their settings or their figures."""
    # Weka calls a data set by its relation, such as Glass, and we by its file.
    spelled = {name.casefold(): name for source in reversed(sources) for name in source.folds}
    for method in (method for source in sources for method in source.methods):
        method.by_dataset = {spelled[n.casefold()]: folds for n, folds in method.by_dataset.items()}
    for one, other in combinations(sources, 2):
        _check_alike(one, other)
    are_apart = any(_clash(one, other) for one, other in combinations(sources, 2))
    joined: dict[object, Method] = {}
    for source in sources:
        for method in source.methods:
            tag = source.name if are_apart else ""
            first = joined.setdefault(
                (method.key, tag), replace(method, source=tag, is_joined=True)
            )
            first.by_dataset = method.by_dataset | first.by_dataset
    names = Names((method.key for method in joined.values()), room=None)
    return [
        replace(m, name=names.control(m.key) + m.suffix * m.key.is_baseline)
        for m in joined.values()
    ]


def _check_alike(one: _Source, other: _Source) -> None:
    both = f"{one.name} and {other.name}"
    losses = {method.loss.name for method in (*one.methods, *other.methods) if not method.metric}
    costs = [side.study.manifest.options.cost_matrix for side in (one, other) if side.study]
    if len(losses) > 1 or costs[1:] not in ([], costs[:1]):
        raise InputError(f"{both} differ in their loss function or costs, so cannot be compared.")
    mine, theirs = one.folds, other.folds
    for dataset in (name for name in mine if name in theirs):
        are_splits = all(fold == "1" for _, fold in (*mine[dataset].folds, *theirs[dataset].folds))
        has_classes = not one.methods[0].loss.is_for_numbers
        if are_splits and has_classes and one.methods[0].is_ours != other.methods[0].is_ours:
            raise InputError(
                f"{both} test other rows of {quoted(dataset)}: the Experimenter stratifies a "
                "split, and gudel run does not. Run both with cross-validation."
            )
        if difference := _unlike(mine[dataset], theirs[dataset]):
            raise InputError(
                f"{both} have unlike folds on {quoted(dataset)}: {difference}. Run both on the "
                "same data, with the same folds and seed."
            )


def _unlike(one: FoldLosses, other: FoldLosses) -> str | None:
    counts = [len({number for _, number in side.folds}) for side in (one, other)]
    if counts[0] != counts[1]:
        return f"{counts[0]} in a run against {counts[1]}"
    if not (shared := set(one.folds) & set(other.folds)):
        return f"the seed {one.folds[0][0]} against {other.folds[0][0]}"
    if one.splits and other.splits and one.digest != other.digest:
        return "the data or its positive class differs"
    gaps = one.on(shared).weights - other.on(shared).weights
    are_others = any(one.splits[f] != other.splits[f] for f in one.splits.keys() & other.splits)
    return "they test other rows" if are_others or (abs(gaps) > 1e-6).any() else None


def _clash(one: _Source, other: _Source) -> bool:
    if one.study and other.study:
        settings = [
            side.manifest.span.fixed(True) | {"seed": 0} for side in (one.study, other.study)
        ]
        if settings[0] != settings[1]:
            return True
    known = {(m.key, name): folds for m in one.methods for name, folds in m.by_dataset.items()}
    return any(
        earlier.folds != folds.folds
        or not np.allclose(earlier.losses, folds.losses, atol=0, equal_nan=True)
        for method in other.methods
        for name, folds in method.by_dataset.items()
        if (earlier := known.get((method.key, name)))
    )
