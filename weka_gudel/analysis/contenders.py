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

_NEEDED = ("Key_Dataset", "Key_Run", "Key_Scheme", "Key_Scheme_options")
_GUDEL_COMMAND = re.compile(
    rf"(?P<outer>.*){re.escape(GUDEL_BAGGING)}(?: --)? -scheme (?P<scheme>\w+) "
    r"-weighting (?P<weighting>\w+) -ties (?P<ties>\w+) (?P<own>.*?)-num-slots \d+ "
    r"-I (?P<size>\d{1,9}) -W (?P<learner>.*)"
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
    return _named(list(scores.items()), study.loss_function)


def contenders_in_arff(path: Path) -> list[Contender]:
    """Our own file says what each row is, and which loss it has. Weka's has only command lines."""
    table = read(Source(path.stem, path), Reading())
    is_ours = "Loss_function" in table.names
    for name in (*_NEEDED, "Loss" if is_ours else "Percent_correct"):
        if name not in table.names:
            raise InputError(
                f"{path} has no column {name}, so it holds no classification results of Weka's "
                "Experimenter."
            )
    loss_function, *others = (
        set(_texts(table, "Loss_function")) if is_ours and len(table) else [ZERO_ONE]
    )
    if others:
        raise InputError(f"{path} mixes results under several loss functions.")
    losses = _numbers(table, "Loss") if is_ours else 1 - _numbers(table, "Percent_correct") / 100
    tested, trained = (
        _numbers(table, f"Number_of_{part}_instances") for part in ("testing", "training")
    )
    stated = list(
        zip(*(_texts(table, name.capitalize()) for name in Identity._fields), strict=True)
    )
    found = []
    for command, datasets in _rows_by_key(table).items():
        scores = {}
        for dataset, by_fold in datasets.items():
            folds = tuple(sorted(by_fold))
            rows = [by_fold[fold] for fold in folds]
            scores[dataset] = Scores(folds, losses[rows], tested[rows], trained[rows])
        found.append((_stated(*stated[rows[0]]) if is_ours else _identity(*command), scores))
    return _named(found, loss_function)


def _named(found: list[tuple[Identity, dict[str, Scores]]], loss_function: str) -> list[Contender]:
    uses = Counter(identity.learner for identity, _ in found if identity.scheme == BASELINE)

    def name(identity: Identity) -> str:
        if identity.scheme != BASELINE:
            return identity.scheme or identity.family_title()
        if identity.members and uses[identity.learner] > 1:
            return identity.learner.replace(" -W ", f" -I {identity.members} -W ", 1)
        return identity.learner

    return [Contender(identity, name(identity), own, loss_function) for identity, own in found]


def _stated(learner: str, ensemble: str, members: str, *voting: str) -> Identity:
    size = int(members) if members.isdecimal() else None
    return Identity(learner, ensemble or None, size, *(word or None for word in voting))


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
    if ours is None:
        return Identity(_PACKAGE.sub("", command), None, None, BASELINE, None, None)
    # Whatever else tells two bags apart becomes part of the ensemble's name.
    own = ours["own"].replace("-P 100 ", "").replace("-S 1 ", "")
    ensemble = _PACKAGE.sub("", f"{ours['outer']}{BAGGING} {own}").strip()
    learner = _PACKAGE.sub("", ours["learner"]).replace(" -- ", " ", 1)
    return Identity(
        learner, ensemble, int(ours["size"]), ours["scheme"], ours["weighting"], ours["ties"]
    )
