"""The verdict as the terminal, the page and Python all give it: words, table and command."""

from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

from weka_gudel.core.metrics import PerClass
from weka_gudel.errors import quoted
from weka_gudel.report.comparisons import Cells, p_value
from weka_gudel.report.remarks import remarks_on
from weka_gudel.report.sentences import difference_in, sentences_of
from weka_gudel.report.text import joined, loss_column, number
from weka_gudel.results.study import Study
from weka_gudel.spec.command import FittingCommand, command_to_fit
from weka_gudel.spec.names import Names, names_in
from weka_gudel.stats.methods import Method, methods_in
from weka_gudel.stats.verdict import Ruling, ruling_on
from weka_gudel.stats.views import BagView

# The rarest class's rows, as a share of the commonest's.
_IMBALANCED = 1 / 3
_HEADLINE_ROOM = 50


class _Recalls(NamedTuple):
    label: str
    by_method: dict[Method, float]


@dataclass(frozen=True, eq=False)
class Statement:
    """A ruling as it is put to a reader. `view` is the bag that is closest to what it advises."""

    ruling: Ruling
    names: Names
    headline: str
    reasons: list[str]
    remarks: list[str]
    cells: Cells
    legend: str
    command: FittingCommand | None
    view: BagView | None

    @property
    def text(self) -> str:
        return " ".join([self.headline, *self.reasons, *self.remarks])


def statement_on(
    study: Study | None, methods: list[Method] | None = None, rope: float | None = None
) -> Statement | None:
    """By default on the study's own loss. None if there is nothing to choose between.

    An Experimenter's file has only `methods`, and so gets no remarks and no command.
    """
    methods = methods or (methods_in(study) if study else [])
    if (ruling := ruling_on(methods, rope)) is None:
        return None
    names = longer = Names(method.key for method in methods)
    view = recalls = command = None
    if study is not None:
        names, longer = names_in(study.manifest), names_in(study.manifest, _HEADLINE_ROOM)
        view, recalls = _view_for(ruling, study), _recalls(ruling, study)
        command = command_to_fit(study.manifest, ruling.use.method.key, ruling.datasets)
    remarks = remarks_on(view, names) if view and ruling.use.method.metric is None else []
    if recalls and not isnan(recall := recalls.by_method[ruling.use.method]):
        advised = names.of(ruling.use.method.key)
        remarks.append(
            f"On the rarest class, {quoted(recalls.label)}, {advised} has a recall of {recall:.2f}."
        )
    headline, *reasons = sentences_of(ruling, names, longer)
    cells, legend = _cells(ruling, names, recalls), _legend(ruling, recalls)
    return Statement(ruling, names, headline, reasons, remarks, cells, legend, command, view)


def overview_cells(said: Statement) -> Cells:
    """On each data set, the two that the verdict sets against each other."""
    ruling, shown = said.ruling, loss_column(said.ruling.measure)
    rows = [[shown.heading, "baseline", "other", "change"]]
    for name in ruling.datasets:
        wekas, other = (own.method.by_dataset[name].loss for own in (ruling.control, ruling.other))
        figures = shown.shown(wekas), shown.shown(other), shown.shown(other - wekas, "+")
        rows.append([said.names(name), *figures])
    return rows


def overview_caption(said: Statement) -> str:
    wekas, other = (
        said.names.of(own.method.key) for own in (said.ruling.control, said.ruling.other)
    )
    return (
        f"On each data set: {said.ruling.control_is} ({wekas}) and the other contender ({other})."
    )


def _cells(ruling: Ruling, names: Names, recalls: _Recalls | None) -> Cells:
    shown = loss_column(ruling.measure)
    rows = [
        ["", shown.heading, "change", "p", "best of", "equal%", *(["recall"] if recalls else [])]
    ]
    for own in ruling.standings:
        against = [""] * 4
        if own is not ruling.control:
            equal = number(own.chances and own.chances.equal, ".0f", 100)
            against = [shown.shown(own.change, "+"), p_value(own.p), str(own.choices), equal]
        recall = [number(recalls.by_method[own.method], ".2f")] if recalls else []
        rows.append([names.of(own.method.key), shown.shown(own.value), *against, *recall])
    return rows


def _legend(ruling: Ruling, recalls: _Recalls | None) -> str:
    tests = joined(sorted({own.test for own in ruling.standings if own.test})) or "no test"
    rope = loss_column(ruling.measure).shown(ruling.rope)
    legend = (
        f"change: from {ruling.control_is}. p: by {tests}, multiplied by the number of choices "
        f"that the row is the 'best of'. equal%: the chance that {difference_in(ruling)} is within "
        f"{rope}, and so too small to matter."
    )
    return legend + (" recall: of the rarest class." if recalls else "")


def _view_for(ruling: Ruling, study: Study) -> BagView | None:
    voters = {result.key.model.learner for result in study.results if result.key.voting}
    for standing in (ruling.use, *ruling.standings):
        if (learner := (key := standing.method.key).model.learner) in voters:
            _, weighting, ties = key.voting or (None, None, None)
            members = key.members if key.voting else None
            return BagView.of(
                study, learner=learner, members=members, weighting=weighting, ties=ties
            ).on(study.basis)
    return None


def _recalls(ruling: Ruling, study: Study) -> _Recalls | None:
    """On imbalanced data, a low error may hide that the rare class is missed."""
    entries = {own.dataset.name: own.dataset for own in study.results}
    entry = entries[ruling.datasets[0]]
    if len(entries) > 1 or not entry.classes:
        return None
    if entry.counts[entry.rarest] > _IMBALANCED * max(entry.counts):
        return None
    found = ((own.method, study.find(entry.name, own.method.key)) for own in ruling.standings)
    recalls = {
        method: float(PerClass.of(result.confusions.sum(axis=0)).recall[entry.rarest])
        for method, result in found
        if result
    }
    return _Recalls(entry.classes[entry.rarest], recalls)
