"""The results that can be compared, from a results folder or from an Experimenter's ARFF file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from weka_gudel.analysis.within import Scores, scores_of
from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.data.prepare import label_of
from weka_gudel.data.reading import Reading
from weka_gudel.data.sources import Source
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.experiment.loading import read
from weka_gudel.experiment.models import BAGGING, GUDEL_BAGGING
from weka_gudel.store.records import BASELINE
from weka_gudel.store.study import Study

_NEEDED = ("Key_Dataset", "Key_Run", "Key_Scheme", "Key_Scheme_options", "Percent_correct")
_GUDEL_COMMAND = re.compile(
    rf"(?P<outer>.*){re.escape(GUDEL_BAGGING)}(?: --)? -scheme (?P<scheme>\w+) "
    r"-weighting (?P<weighting>\w+) -ties (?P<ties>\w+) (?P<own>.*?)-num-slots \d+ "
    r"-I (?P<size>\d{1,9}) -W (?P<learner>.*)"
)
_OPENED_ENSEMBLE = re.compile(
    r"gudel -scheme (?P<scheme>\w+) -weighting (?P<weighting>\w+) -ties (?P<ties>\w+) "
    r"-W (?P<learner>.*)"
)
_PACKAGE = re.compile(r"weka\.classifiers\.(?:[a-z]\w*\.)*")


class Identity(NamedTuple):
    learner: str
    ensemble: str | None
    members: int | None
    scheme: str | None
    weighting: str | None
    ties: str | None

    def family_title(self) -> str:
        """Results with one title are tested together."""
        if self.scheme == BASELINE:
            return "Baselines"
        bag = (
            f"{self.ensemble} of {self.members} x {self.learner}" if self.members else self.learner
        )
        return f"{bag}, {self.weighting} weights" + f", ties {self.ties}" * bool(self.ties)


@dataclass(eq=False)
class Contender:
    """One way of predicting, with its scores on each data set. `name` is what --control takes."""

    identity: Identity
    name: str
    scores: dict[str, Scores] = field(default_factory=dict)
    loss_function: str = ZERO_ONE


def contenders_in_study(study: Study) -> list[Contender]:
    scores: dict[Identity, dict[str, Scores]] = {}
    for series in study.series():
        for index, key in enumerate(series.results):
            identity = Identity._make(key.described().values())
            scores.setdefault(identity, {})[series.dataset.name] = scores_of(series, index)
    uses = Counter(identity.learner for identity in scores if identity.scheme == BASELINE)

    def name(identity: Identity) -> str:
        if identity.scheme != BASELINE:
            return identity.scheme or "ensemble"
        if identity.members and uses[identity.learner] > 1:
            return identity.learner.replace(" -W ", f" -I {identity.members} -W ", 1)
        return identity.learner

    return [
        Contender(identity, name(identity), own, study.loss_function)
        for identity, own in scores.items()
    ]


def contenders_in_arff(path: Path) -> list[Contender]:
    table = read(Source(path.stem, path), Reading())
    for name in _NEEDED:
        if name not in table.names:
            raise InputError(
                f"{path} has no column {name}, so it holds no classification results of Weka's "
                "Experimenter."
            )
    correct, tested, trained = (
        _numbers(table, name)
        for name in (
            "Percent_correct",
            "Number_of_testing_instances",
            "Number_of_training_instances",
        )
    )
    contenders = []
    for (scheme, options), datasets in _rows_by_key(table).items():
        identity = _identity(scheme, options)
        contender = Contender(
            identity, identity.scheme or "" if identity.ensemble else identity.learner
        )
        for dataset, by_fold in datasets.items():
            folds = tuple(sorted(by_fold))
            rows = [by_fold[fold] for fold in folds]
            contender.scores[dataset] = Scores(
                folds, 1 - correct[rows] / 100, tested[rows], trained[rows]
            )
        contenders.append(contender)
    return contenders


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
    values = table.values[:, index].tolist()
    return ["" if np.isnan(value) else label_of(table.columns[index], value) for value in values]


def _numbers(table: Table, name: str) -> Floats:
    if name not in table.names:
        return np.full(len(table), np.nan)
    index = table.names.index(name)
    if table.columns[index].kind is not Kind.NUMERIC:
        raise InputError(f"{table.source}: the column {name} is not numeric.")
    return table.values[:, index]


def _identity(class_name: str, options: str) -> Identity:
    """GudelBagging, also inside FilteredClassifier, is a bag's scheme. All else is a baseline."""
    command = f"{class_name} {options}".strip()
    ours = _GUDEL_COMMAND.fullmatch(command)
    if opened := _OPENED_ENSEMBLE.fullmatch(command):
        spec = _PACKAGE.sub("", opened["learner"]).replace(" -- ", " ", 1)
        return Identity(spec, spec, None, opened["scheme"], opened["weighting"], opened["ties"])
    if ours is None:
        return Identity(_PACKAGE.sub("", command), None, None, BASELINE, None, None)
    # Whatever else tells two bags apart becomes part of the ensemble's name.
    own = ours["own"].replace("-P 100 ", "").replace("-S 1 ", "")
    ensemble = _PACKAGE.sub("", f"{ours['outer']}{BAGGING} {own}").strip()
    learner = _PACKAGE.sub("", ours["learner"]).replace(" -- ", " ", 1)
    return Identity(
        learner, ensemble, int(ours["size"]), ours["scheme"], ours["weighting"], ours["ties"]
    )
