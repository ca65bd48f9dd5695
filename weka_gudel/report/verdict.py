"""The verdict in words, with the table from which each of its numbers can be read."""

from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

from weka_gudel.analysis.methods import Method, methods_in
from weka_gudel.analysis.naming import Names, names_in, spec_of
from weka_gudel.analysis.verdict import ONE_POINT, Ruling, Standing, ruling_on
from weka_gudel.analysis.views import BagView
from weka_gudel.core.metrics import PerClass
from weka_gudel.errors import quoted
from weka_gudel.experiment.command import FittingCommand, command_to_fit
from weka_gudel.report.comparisons import Cells, p_value
from weka_gudel.report.remarks import remarks_on
from weka_gudel.report.text import joined, loss_column, number
from weka_gudel.store.study import Study

# The rarest class's rows, as a share of the commonest's.
_IMBALANCED = 1 / 3
_RIVALS_NAMED = 3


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
    command: FittingCommand | None = None
    view: BagView | None = None

    @property
    def text(self) -> str:
        return " ".join([self.headline, *self.reasons, *self.remarks])


def statement_on(
    study: Study, methods: list[Method] | None = None, rope: float | None = None
) -> Statement | None:
    """By default on the study's own loss. None if there is nothing to choose between."""
    if (ruling := ruling_on(methods or methods_in(study), rope)) is None:
        return None
    names, view, recalls = names_in(study), _view_for(ruling, study), _recalls(ruling, study)
    is_on_loss = view is not None and ruling.use.method.metric is None
    remarks = remarks_on(view, names) if view and is_on_loss else []
    if recalls and not isnan(recall := recalls.by_method[ruling.use.method]):
        advised = names.of(ruling.use.method.key)
        remarks.append(
            f"On the rarest class, {quoted(recalls.label)}, {advised} has a recall of {recall:.2f}."
        )
    headline, *reasons = _sentences(ruling, names)
    command = command_to_fit(study.manifest, ruling.use.method.key, ruling.datasets)
    cells, legend = _cells(ruling, names, recalls), _legend(ruling, recalls)
    return Statement(ruling, names, headline, reasons, remarks, cells, legend, command, view)


def statement_without_study(methods: list[Method], rope: float | None) -> Statement | None:
    """For an Experimenter's file, which knows only the losses."""
    if (ruling := ruling_on(methods, rope)) is None:
        return None
    names = Names(method.key for method in methods)
    headline, *reasons = _sentences(ruling, names)
    cells, legend = _cells(ruling, names, None), _legend(ruling, None)
    return Statement(ruling, names, headline, reasons, [], cells, legend)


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


def _sentences(ruling: Ruling, names: Names) -> list[str]:
    def name(standing: Standing) -> str:
        return names.of(standing.method.key)

    use, control, challenger = ruling.use, ruling.control, ruling.challenger
    said = [f"Use {name(use)}."]
    if ruling.beats_weka:
        assert challenger is not None
        said.append(
            f"At {_value(use, ruling)} it beats {ruling.control_is}, {name(control)}, by "
            f"{_gap(use, ruling)}. The lead is real ({_evidence(use)}){_import(use, ruling)}."
        )
        if use is not challenger:
            said.append(
                f"It is simpler than {name(challenger)}, and within a standard error of it."
            )
        return said + _on_learners(ruling, names)
    said.append(f"It is {ruling.control_is}, at {_value(control, ruling)}.")
    if use is not control:
        said[-1] = (
            f"At {_value(use, ruling)} it is the simplest within a standard error of "
            f"{ruling.control_is}, {name(control)}, which is at {_value(control, ruling)}."
        )
    if challenger is not None and ruling.challenger_leads:
        doubt = "no test fits so few results"
        if challenger.p is not None:
            doubt = f"the two cannot be told apart ({_evidence(challenger)})"
        said.append(
            f"The best other way ({name(challenger)}) leads by {_gap(challenger, ruling)}, but "
            f"{doubt}{_import(challenger, ruling)}."
        )
    elif challenger is not None:
        said.append(
            f"No other way of combining does better: the best ({name(challenger)}) is at "
            f"{_value(challenger, ruling)}{_import(challenger, ruling)}."
        )
    return said + _on_learners(ruling, names)


def _on_learners(ruling: Ruling, names: Names) -> list[str]:
    def name(standing: Standing) -> str:
        return names(spec_of(standing.method.key))

    def listed(parts: list[str]) -> str:
        more = ["the others in the table"] if len(parts) > _RIVALS_NAMED else []
        return joined(parts[:_RIVALS_NAMED] + more)

    said, best = [], name(ruling.control)
    if worse := [own for own in ruling.rivals if own.is_real]:
        parts = [f"{name(own)} ({_value(own, ruling)}, p = {p_value(own.p)})" for own in worse]
        said.append(f"The learner matters: {best} beats {listed(parts)}.")
    if close := [name(own) for own in ruling.rivals if not own.is_real]:
        said.append(f"As a learner, {best} cannot be told apart from {listed(close)}.")
    return said


def _value(standing: Standing, ruling: Ruling) -> str:
    shown = loss_column(ruling.measure).shown(standing.value)
    mean = "mean " if len(ruling.datasets) > 1 else ""
    if ruling.measure.is_rate:
        return f"{shown}% {mean}error"
    return f"a {mean}{_noun(ruling)} of {shown}"


def _noun(ruling: Ruling) -> str:
    is_plain = ruling.control.method.metric or ruling.measure.name == "cost"
    return ruling.measure.name if is_plain else f"{ruling.measure.name} loss"


def _gap(standing: Standing, ruling: Ruling) -> str:
    shown = loss_column(ruling.measure).shown(abs(standing.change))
    return f"{shown} points" if ruling.measure.is_rate else shown


def _evidence(standing: Standing) -> str:
    chosen = f", allowing for the best of {standing.choices}" if standing.choices > 1 else ""
    return f"p = {p_value(standing.p)}{chosen}"


def _import(standing: Standing, ruling: Ruling) -> str:
    """Whether the difference matters, as the end of a sentence."""
    if standing.chances is None:
        return ""
    equal = f"{number(standing.chances.equal, '.0f', 100)}%"
    if standing.chances.answer == "equal":
        start = ", but too small to matter" if ruling.beats_weka else ". They are practically equal"
        return f"{start}: the chance that they differ by under {_rope(ruling)} is {equal}"
    if not ruling.beats_weka:
        return ""
    if standing.chances.answer == "better":
        return f", and it matters: the chance that it is under {_rope(ruling)} is {equal}"
    return f", but it may be under {_rope(ruling)}, with a chance of {equal}"


def _rope(ruling: Ruling) -> str:
    """In words, since it is no result."""
    return "a point" if ruling.rope == ONE_POINT else "the rope"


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
    rope = _rope(ruling)
    if ruling.rope != ONE_POINT:
        rope += f", {loss_column(ruling.measure).shown(ruling.rope)}"
    legend = (
        f"change: from {ruling.control_is}. p: by {tests}, times the choices under 'best of'. "
        f"equal%: the chance that the change is under {rope}."
    )
    return legend + (" recall: of the rarest class." if recalls else "")


def _view_for(ruling: Ruling, study: Study) -> BagView | None:
    voters = {result.key.learner for result in study.results if result.key.voting}
    for standing in (ruling.use, *ruling.standings):
        if (learner := spec_of(key := standing.method.key)) in voters:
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
