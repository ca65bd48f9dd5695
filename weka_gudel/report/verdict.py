"""The verdict as the terminal, the page and Python all give it: words, table and command."""

from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

from weka_gudel.core.metrics import PerClass
from weka_gudel.errors import quoted
from weka_gudel.report.comparisons import p_value
from weka_gudel.report.remarks import remarks_on
from weka_gudel.report.text import Cells, joined, loss_column, number
from weka_gudel.results.study import Study
from weka_gudel.spec.command import FittingCommand, command_to_fit
from weka_gudel.spec.names import Names, names_in
from weka_gudel.stats.comparison import Method, methods_in
from weka_gudel.stats.verdict import RankedResult, Verdict, is_fair, verdict_on
from weka_gudel.stats.views import BagView

# The rarest class's rows, as a share of the commonest's.
_IMBALANCED = 1 / 3
_HEADLINE_ROOM = 50
_RIVALS_NAMED = 3


class _Recalls(NamedTuple):
    label: str
    by_method: dict[Method, float]


@dataclass(frozen=True, eq=False)
class Statement:
    """A verdict as it is put to a reader. `view` is the bag that is closest to what it advises."""

    verdict: Verdict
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
    if (verdict := verdict_on(methods, rope)) is None:
        return None
    names = longer = Names(method.key for method in methods)
    view = recalls = command = None
    if study is not None:
        names, longer = names_in(study.manifest), names_in(study.manifest, _HEADLINE_ROOM)
        view, recalls = _view_for(verdict, study), _recalls(verdict, study)
        command = command_to_fit(study.manifest, verdict.use.method.key, verdict.datasets)
    remarks = remarks_on(view, names) if view and verdict.use.method.metric is None else []
    if recalls and not isnan(recall := recalls.by_method[verdict.use.method]):
        advised = names.of(verdict.use.method.key)
        remarks.append(
            f"On the rarest class, {quoted(recalls.label)}, {advised} has a recall of {recall:.2f}."
        )
    headline, *reasons = sentences_of(verdict, names, longer)
    cells, legend = _cells(verdict, names, recalls), _legend(verdict, names, recalls)
    return Statement(verdict, names, headline, reasons, remarks, cells, legend, command, view)


def overview_cells(said: Statement) -> Cells:
    """On each data set, the two that the verdict sets against each other."""
    verdict, shown = said.verdict, loss_column(said.verdict.measure)
    rows = [[shown.heading, "baseline", "other", "change"]]
    for name in verdict.datasets:
        wekas, other = (
            side.method.by_dataset[name].loss for side in (verdict.control, verdict.other)
        )
        figures = shown.shown(wekas), shown.shown(other), shown.shown(other - wekas, "+")
        rows.append([said.names(name), *figures])
    return rows


def overview_caption(said: Statement) -> str:
    wekas, other = (
        said.names.of(side.method.key) for side in (said.verdict.control, said.verdict.other)
    )
    return f"On each data set: the best baseline ({wekas}) and the other candidate ({other})."


def _cells(verdict: Verdict, names: Names, recalls: _Recalls | None) -> Cells:
    shown = loss_column(verdict.measure)
    rows = [["", shown.heading, "change", "95% interval", "p", *(["recall"] if recalls else [])]]
    for ranked in verdict.ranking:
        against = [""] * 3
        if ranked is not verdict.control:
            against = [
                shown.shown(ranked.change, "+"),
                shown.between(*ranked.interval),
                p_value(ranked.p),
            ]
        recall = [number(recalls.by_method[ranked.method], ".2f")] if recalls else []
        rows.append([names.of(ranked.method.key), shown.shown(ranked.value), *against, *recall])
    return rows


def _legend(verdict: Verdict, names: Names, recalls: _Recalls | None) -> str:
    tests = joined(sorted({ranked.test for ranked in verdict.ranking if ranked.test})) or "no test"
    typical = " The intervals are those of a typical data set." if verdict.has_many_datasets else ""
    return (
        f"Changes are from {names.of(verdict.control.method.key)}. The intervals and p, by "
        f"{tests}, are corrected for multiple comparisons.{typical}"
        + (" The recall is that of the rarest class." if recalls else "")
    )


def _view_for(verdict: Verdict, study: Study) -> BagView | None:
    voters = {result.key.model.learner for result in study.results if result.key.voting}
    for ranked in (verdict.use, *verdict.ranking):
        if (learner := (key := ranked.method.key).model.learner) in voters:
            _, weighting, ties = key.voting or (None, None, None)
            members = key.members if key.voting else None
            return BagView.of(
                study, learner=learner, members=members, weighting=weighting, ties=ties
            ).on(study.basis)
    return None


def _recalls(verdict: Verdict, study: Study) -> _Recalls | None:
    """On imbalanced data, a low error may hide that the rare class is missed."""
    entries = {result.dataset.name: result.dataset for result in study.results}
    entry = entries[verdict.datasets[0]]
    if len(entries) > 1 or not entry.classes:
        return None
    if entry.counts[entry.rarest] > _IMBALANCED * max(entry.counts):
        return None
    found = (
        (ranked.method, study.find(entry.name, ranked.method.key)) for ranked in verdict.ranking
    )
    recalls = {
        method: float(PerClass.of(result.confusions.sum(axis=0)).recall[entry.rarest])
        for method, result in found
        if result
    }
    return _Recalls(entry.classes[entry.rarest], recalls)


def sentences_of(verdict: Verdict, names: Names, longer: Names) -> list[str]:
    """The first has the `longer` names, so that it stands without the key."""
    use, control, challenger = verdict.use, verdict.control, verdict.challenger
    is_whole = longer(spec := use.method.key.model.learner) == spec
    said = [f"Use {(longer if is_whole else names).of(use.method.key)}."]
    baseline = names.of(control.method.key)
    if challenger is not None and verdict.beats_weka:
        said.append(
            f"At {_value(use, verdict)} it beats {baseline} by {_gap(use, verdict)}. The lead is "
            f"real (p = {p_value(use.p)}){_whether_it_matters(use, verdict)}."
        )
        if use is not challenger:
            said.append(f"It is simpler than {names.of(challenger.method.key)}, and about as good.")
    else:
        said.append(
            f"It is the best baseline, at {_value(control, verdict)}."
            if use is control
            else f"At {_value(use, verdict)} it is about as good as {baseline}, and simpler."
        )
        said += [_on_challenger(challenger, verdict, names)] if challenger else []
    said += _on_learners(verdict, names)
    if verdict.control.method.loss.name == "cost":
        said.append(
            "Weka's Bagging and single models ignore the costs; probabilistic voting is what its "
            "CostSensitiveClassifier -M makes of a bag."
        )
    if verdict.is_partial:
        said.append("Results that lack some of these data sets are left out.")
    return said


def _on_challenger(challenger: RankedResult, verdict: Verdict, names: Names) -> str:
    key, control = challenger.method.key, verdict.control.method.key
    name, ending = names.of(key), _whether_it_matters(challenger, verdict)
    is_same_bag = key[:2] == control[:2]
    if is_same_bag and key.voting and key.voting[:2] == ("probabilistic", "uniform"):
        name += ", which only breaks ties otherwise" if challenger.method.loss.is_rate else ""
    if not verdict.challenger_leads:
        return (
            f"No voting scheme does better: the best ({name}) is at "
            f"{_value(challenger, verdict)}{ending}."
        )
    doubt = "no test fits these results"
    if not is_fair(challenger.method, verdict.control.method):
        doubt = (
            "the two cannot be compared: Weka gives some rows no class, as when a filter removes "
            "them, and these count as its errors, while a vote guesses"
        )
    elif challenger.p is not None:
        doubt = f"the two cannot be told apart (p = {p_value(challenger.p)})"
    over = "" if verdict.use is verdict.control else f" {names.of(control)}"
    gap = _gap(challenger, verdict)
    return f"The best voting scheme ({name}) leads{over} by {gap}, but {doubt}{ending}."


def _on_learners(verdict: Verdict, names: Names) -> list[str]:
    def name(ranked: RankedResult) -> str:
        return names(ranked.method.key.model.learner)

    def listed(parts: list[str]) -> str:
        more = ["the others in the table"] if len(parts) > _RIVALS_NAMED else []
        return joined(parts[:_RIVALS_NAMED] + more)

    said, best = [], name(verdict.control)
    if worse := [rival for rival in verdict.rivals if rival.is_real]:
        parts = [
            f"{name(rival)} ({_figure(rival, verdict)}, p = {p_value(rival.p)})" for rival in worse
        ]
        said.append(f"The learner matters: {best} beats {listed(parts)}.")
    if close := [
        name(rival) for rival in verdict.rivals if rival.p is not None and not rival.is_real
    ]:
        said.append(f"Each at its best, {best} cannot be told apart from {listed(close)}.")
    if untested := [rival for rival in verdict.rivals if rival.p is None]:
        parts = [f"{name(rival)} ({_figure(rival, verdict)})" for rival in untested]
        said.append(f"No test fits the lead of {best} over {listed(parts)}.")
    return said


def _figure(ranked: RankedResult, verdict: Verdict) -> str:
    shown = loss_column(verdict.measure).shown(ranked.value)
    return f"{shown}% {_mean(verdict)}error" if verdict.measure.is_rate else shown


def _value(ranked: RankedResult, verdict: Verdict) -> str:
    if verdict.measure.is_rate:
        return _figure(ranked, verdict)
    is_plain = verdict.control.method.metric or verdict.measure.name == "cost"
    noun = verdict.measure.name if is_plain else f"{verdict.measure.name} loss"
    return (
        f"{_figure(ranked, verdict)} in {_mean(verdict)}{noun.replace('brier loss', 'Brier loss')}"
    )


def _mean(verdict: Verdict) -> str:
    return "mean " if len(verdict.datasets) > 1 else ""


def _gap(ranked: RankedResult, verdict: Verdict) -> str:
    shown = loss_column(verdict.measure).shown(abs(ranked.change))
    return f"{shown} points" if verdict.measure.is_rate else shown


def _whether_it_matters(ranked: RankedResult, verdict: Verdict) -> str:
    """The end of a sentence, if the posterior gives an answer."""
    answer = ranked.posterior and ranked.posterior.answer
    if answer == "equal" and abs(ranked.change) <= verdict.rope:
        return ", but too small to matter" if verdict.beats_weka else ". They are practically equal"
    return ", and it matters" if verdict.beats_weka and answer == "better" else ""
