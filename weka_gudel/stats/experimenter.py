"""Read the methods in an ARFF file of Weka's Experimenter, or in our own results.arff."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.voting import GUDEL_BAGGING
from weka_gudel.core.arrays import Floats, Ints, mean_of_defined, ratio
from weka_gudel.core.losses import LOSSES
from weka_gudel.core.measures import WEKAS_COLUMNS
from weka_gudel.core.metrics import METRICS, RESOURCES, Metric
from weka_gudel.data.files import open_text
from weka_gudel.data.prepare import label_of
from weka_gudel.data.reading import Reading
from weka_gudel.data.sources import Source
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed, log, one_of, quoted
from weka_gudel.loading import read
from weka_gudel.results.exports import DIGESTS, REPEATS, SWEPT, TEST_ROWS, column_of
from weka_gudel.spec.keys import (
    BAGGING,
    BASELINE_CELL,
    KEY_COLUMNS,
    ModelKey,
    ResultKey,
    Swept,
    Use,
    Voting,
)
from weka_gudel.spec.targets import CLASSES, NUMBERS
from weka_gudel.stats.comparison import Method, named
from weka_gudel.stats.within import FoldLosses

_NEEDED = ("Key_Dataset", "Key_Run", "Key_Scheme", "Key_Scheme_options")
_GUDEL_COMMAND = re.compile(
    rf"(?P<outer>.*){re.escape(GUDEL_BAGGING)}(?: --)? -scheme (?P<scheme>\w+) "
    r"-weighting (?P<weighting>\w+) -ties (?P<ties>\w+) (?P<others>.*?)-num-slots \d+ "
    r"-I (?P<size>\d{1,9}) -W (?P<learner>.*)"
)
# The Experimenter's column for each of our measures that it has.
_IN_WEKA = {
    "loss": "Percent_correct",
    "accuracy": "Percent_correct",
    "kappa": "Kappa_statistic",
    "roc_auc": "Area_under_ROC",
    "rmse": "Root_mean_squared_error",
    "mae": "Mean_absolute_error",
}
# Weka writes six decimals.
_ROUNDING = 5.1e-7
_PACKAGE = re.compile(r"weka\.classifiers\.(?:[a-z]\w*\.)*")


def methods_in_arff(path: Path, metric: Metric | None) -> list[Method]:
    """Our own file says what each row is, and which loss it has. Weka's has only command lines."""
    table = read(Source(path.stem, path), Reading())
    is_ours = "Loss_function" in table.names
    for name in _NEEDED:
        if name not in table.names:
            raise InputError(
                f"{path} has no column {name}, so it holds no results of Weka's Experimenter."
            )
    if not len(table):
        raise InputError(f"{path} has no rows, so it holds no results. Run its experiment first.")
    has_numbers = _IN_WEKA["loss"] not in table.names and _IN_WEKA["rmse"] in table.names
    wekas = NUMBERS if has_numbers else CLASSES
    loss_function, *others = set(_texts(table, "Loss_function")) if is_ours else [wekas.loss.name]
    if others:
        raise InputError(f"{path} mixes results under several loss functions.")
    if has_numbers and metric is None and not is_ours:
        roots = _numbers(table, _IN_WEKA["rmse"])
        losses, rounding = roots**2, _ROUNDING * (2 * roots + _ROUNDING)
    else:
        losses, rounding = _values(table, metric, is_ours), np.full(len(table), _ROUNDING)
    seeds = _texts(table, "Fold_seed" if is_ours else "Key_Run")
    tested, trained = (
        _numbers(table, f"Number_of_{part}_instances") for part in ("testing", "training")
    )
    stated = list(zip(*(_texts(table, name.capitalize()) for name in KEY_COLUMNS), strict=True))
    found, (noted, repeats, digests), models = [], _noted(path), _models_in(stated)
    swept = {n.removeprefix(SWEPT): _texts(table, n) for n in table.names if n.startswith(SWEPT)}
    for command, datasets in _rows_by_key(table).items():
        by_dataset = {}
        for dataset, by_fold in datasets.items():
            folds = sorted(by_fold, key=lambda fold: [(len(text), text) for text in fold])
            rows = [by_fold[fold] for fold in folds]
            sizes = np.full(len(rows), noted[dataset]) if dataset in noted else tested[rows]
            by_dataset[dataset] = FoldLosses(
                tuple((seeds[by_fold[run, fold]] or run, fold or "1") for run, fold in folds),
                losses[rows],
                tested[rows],
                sizes,
                trained[rows],
                repeats=np.array([list(fold) in repeats.get(dataset, ()) for fold in folds]),
                digest=digests.get(dataset),
                # The plain mean of the folds, as the Experimenter and a folder have it.
                pool=partial(_mean_at, losses) if metric and metric.is_of_fit else None,
                places=np.array(rows),
                rounding=0 if is_ours else float(np.fmax.reduce(rounding[rows])),
            )
        key = _stated(stated[rows[0]], models) if is_ours else _key_of(*command)
        setting = tuple((name, texts[rows[0]]) for name, texts in swept.items() if texts[rows[0]])
        if setting and ".FilteredClassifier" in command[0]:  # Only the values may tell them apart.
            key = key._replace(model=key.model._replace(swept=(Swept("", setting),)))
        found.append((key, by_dataset))
    methods = named(found, LOSSES[one_of("loss function", loss_function, LOSSES)], is_ours, metric)
    return [replace(method, is_constant=method.name == "ZeroR") for method in methods]


def _values(table: Table, metric: Metric | None, is_ours: bool) -> Floats:
    """Each row's loss, or its value of the metric."""
    name = "loss" if metric is None else metric.name
    ours = column_of(metric) if metric else "Loss"
    if ((is_ours or name in RESOURCES) and ours in table.names) or name in table.names:
        return _numbers(table, name if name in table.names else ours)
    if (column := _IN_WEKA.get(name)) not in table.names or is_ours:
        known = listed(other for other in table.names if other in WEKAS_COLUMNS)
        remedy = f"Name one of its columns with {Option('metric')}: {known}." if known else ""
        if is_ours and name in METRICS:
            remedy = f"gudel run writes it with --metrics {name}."
        lacking = ours if is_ours and name in METRICS else column or name
        raise InputError(f"{table.source} has no column {lacking}. {remedy}")
    if name == "roc_auc":
        log.warning(
            "%s: roc_auc is Weka's %s, which is that of the first class.", table.source, column
        )
    values = _numbers(table, column) / (100 if column == "Percent_correct" else 1)
    if column == "Percent_correct":  # Unlike the percentage, the counts are not rounded.
        rows, right = (
            _numbers(table, f"Number_{of}") for of in ("of_testing_instances", "correct")
        )
        values = np.where(abs(ratio(right, rows) - values) < _ROUNDING, ratio(right, rows), values)
    return 1 - values if metric is None else values


def _mean_at(values: Floats, places: Ints) -> float:
    return mean_of_defined(values[places])


def _noted(path: Path) -> list[dict[str, Any]]:
    """What our own file's first comments say of each data set, which its rows cannot."""
    notes: dict[str, dict[str, Any]] = {TEST_ROWS: {}, REPEATS: {}, DIGESTS: {}}
    with open_text(path, None) as file, suppress(ValueError, TypeError):
        for line in islice(file.stream, len(notes)):
            for start in filter(line.startswith, notes):
                notes[start].update(json.loads(line.removeprefix(start)))
    return list(notes.values())


def _models_in(rows: list[tuple[str, ...]]) -> dict[tuple[str, bool], ModelKey]:
    """The bags, joined or not, that a file's learners can form, by the cells of each."""
    alone = {learner for learner, ensemble, *_ in rows if not ensemble}

    def bag_named(name: str, first: tuple[str, ...] = ()) -> ModelKey | None:
        bags = (ModelKey.bag_of(*first, learner) for learner in alone)
        begun = (bag for bag in bags if name.startswith(bag.learner))
        found = (bag if bag.learner == name else bag_named(name, bag.learners) for bag in begun)
        return min(filter(None, found), key=lambda bag: len(bag.learners), default=None)

    models = {}
    for name in {learner for learner, ensemble, *_ in rows if ensemble == BAGGING} | alone:
        models[name, False] = bag = bag_named(name) or ModelKey.bag_of(name)
        models[ResultKey(bag).learner_cell(), True] = bag
    return models


def _stated(texts: tuple[str, ...], models: dict[tuple[str, bool], ModelKey]) -> ResultKey:
    learner, ensemble, size, scheme, *_ = texts
    model = ModelKey((learner,), Use.OPENED if ensemble else Use.ALONE)
    if size:
        model = models.get((learner, scheme == BASELINE_CELL), model)
    cells = {name: text or None for name, text in zip(KEY_COLUMNS, texts, strict=True)}
    return ResultKey.from_cells(
        model, {**cells, "members": int(size) if size.isdecimal() else None}
    )


def _rows_by_key(table: Table) -> dict[tuple[str, str], dict[str, dict[tuple[str, str], int]]]:
    """Each row's index, by its command line, its data set, and its run and fold."""
    names = ("Key_Scheme", "Key_Scheme_options", "Key_Dataset", "Key_Run", "Key_Fold")
    keys = zip(*(_texts(table, name) for name in names), strict=True)
    rows: dict[tuple[str, str], dict[str, dict[tuple[str, str], int]]] = {}
    for row, (scheme, options, dataset, run, fold) in enumerate(keys):
        by_fold = rows.setdefault((scheme, options), {}).setdefault(dataset, {})
        if by_fold.setdefault((run, fold), row) != row:
            raise InputError(
                f"{table.place(row)}: a second row for the same scheme, run and fold on "
                f"{quoted(dataset)}. If two data sets share that name, rename one."
            )
    return rows


def _texts(table: Table, name: str) -> list[str]:
    if name not in table.names:
        return [""] * len(table)
    index = table.names.index(name)
    values = table.values_of(index).tolist()
    return ["" if np.isnan(value) else label_of(table.columns[index], value) for value in values]


def _numbers(table: Table, name: str) -> Floats:
    if name not in table.names:
        return np.full(len(table), np.nan)
    index = table.names.index(name)
    if table.columns[index].kind is not Kind.NUMERIC:
        raise InputError(f"{table.source}: the column {name} is not numeric.")
    return table.values_of(index)


def _key_of(class_name: str, options: str) -> ResultKey:
    """GudelBagging, also inside FilteredClassifier, is a bag's scheme. All else is a baseline."""
    command = f"{class_name} {options}".strip()
    ours = _GUDEL_COMMAND.fullmatch(command)
    if ours is None:
        return ResultKey(ModelKey((_PACKAGE.sub("", command),), Use.ALONE))
    # Whatever else tells two bags apart becomes part of the ensemble's name.
    others = ours["others"].replace("-P 100 ", "").replace("-S 1 ", "")
    ensemble = _PACKAGE.sub("", f"{ours['outer']}{BAGGING} {others}").strip()
    learner = _PACKAGE.sub("", ours["learner"]).replace(" -- ", " ", 1)
    voting = Voting(ours["scheme"], ours["weighting"], ours["ties"])
    return ResultKey(ModelKey((learner,), Use.BAGGED, ensemble), int(ours["size"]), voting)
