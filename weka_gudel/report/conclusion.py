"""What a reader may conclude about the schemes on one data set."""

from math import isnan

import numpy as np

from weka_gudel.analysis.comparison import BETTER, WORSE
from weka_gudel.analysis.views import BagView
from weka_gudel.analysis.within import SIGNIFICANCE
from weka_gudel.core.arrays import ratio
from weka_gudel.core.metrics import PerClass
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.stack import STACKED
from weka_gudel.errors import quoted
from weka_gudel.report.text import counted, joined, number

_MANY_TIES = 0.2
# The rarest class's rows, as a share of the commonest's.
_IMBALANCED = 1 / 3
_ENOUGH_RUNS = 10
_NUMBERS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2))


def conclusion(view: BagView) -> str:
    """`view` holds one data set."""
    sentences = [
        f"{_opening([name])} voting tied on {rate:.0%} of rows, so the tie rule matters."
        for name, rate in _term(view, "tie_rate").items()
        if rate >= _MANY_TIES
    ]
    if not view.loss.is_rate:
        sentences += _gain_over_members(view)
    elif len(view.schemes) > 1:
        sentences += _reason(view) + _ranking(view)
    return " ".join(sentences + _rare_class(view))


def trust_in(view: BagView) -> str:
    """How far the bag's stack trusts each learner, as the mean over the data sets and folds."""
    if not (found := [result for row in view.results for result in row if result.key.is_stacked]):
        return ""
    bags = [part.learner for part in view.study.manifest.parts_of(found[0].model)]
    trust = np.mean([stack.trust for stack in found], axis=0)
    if len(bags) == 1:
        effect = "sharpens" if trust[0] > 1 else "softens"
        return f"The stack {effect} the bag's probabilities, with a trust of {trust[0]:.2f}."
    shares = zip(bags, ratio(trust, trust.sum()), strict=True)
    said = joined([f"{number(share, '.0f', 100)}% to {bag}" for bag, share in shares])
    return f"Of its trust, {trust.sum():.2f} in all, the stack gives {said}."


def _rare_class(view: BagView) -> list[str]:
    """On imbalanced data, a low error may hide that the rare class is missed."""
    entry = view.results[0][0].dataset
    if not entry.classes or entry.counts[entry.rarest] > _IMBALANCED * max(entry.counts):
        return []
    matrices = (result.confusions.sum(axis=0) for result in view.results[0])
    recalls = sorted(PerClass.of(matrix).recall[entry.rarest] for matrix in matrices)
    if isnan(recalls[0]):
        return []
    span = " to ".join(dict.fromkeys(f"{recall:.2f}" for recall in (recalls[0], recalls[-1])))
    share = 100 * entry.counts[entry.rarest] / sum(entry.counts)
    return [
        f"The rarest class, {quoted(entry.classes[entry.rarest])} ({share:.2g}% of rows), has a "
        f"recall of {span}."
    ]


def _term(view: BagView, name: str) -> dict[str, float]:
    """By scheme. On the basis of beliefs they share a member loss, and differ in diversity."""
    return dict(zip(view.schemes, view.terms("beliefs")[name][0].tolist(), strict=True))


def _opening(schemes: list[str]) -> str:
    """To begin a sentence. A user's function keeps the spelling of its name."""
    first, *others = schemes
    return joined([first.capitalize() if first in (*SCHEMES, STACKED) else first, *others])


def _gain_over_members(view: BagView) -> list[str]:
    losses = _term(view, "loss")
    best = min(losses, key=losses.__getitem__)
    members, loss = (number(_term(view, name)[best], ".4f") for name in ("member_loss", "loss"))
    subject = f"{best} voting, which is least," if view.loss.has_schemes else "combining"
    return [f"The members' loss is {members}, and that after {subject} is {loss}."]


def _ranking(view: BagView) -> list[str]:
    schemes, control, loss = view.schemes, view.control, _term(view, "loss")
    first = view.results[0][0]
    can_repeat, runs = first.dataset.test_source is None, first.runs
    comparison, dataset = view.comparison, first.dataset.name
    tests = {name: comparison.tests.get((dataset, n)) for n, name in enumerate(comparison.names)}
    if not any(tests.values()):
        return ["One weighted test set allows no test of these differences."]
    marks = {name: comparison.mark(dataset, n, by_holm=True) for n, name in enumerate(tests)}
    apart = [name for name in schemes if marks[name]]
    sentences = []
    for side, mark in (("better", BETTER), ("worse", WORSE)):
        names = [name for name in apart if marks[name] == mark]
        test = " or ".join(sorted({own.test for name in names if (own := tests[name])}))
        if names:
            sentences.append(
                f"{_opening(names)} voting {'is' if len(names) == 1 else 'are'} {side} "
                f"than {control} ({test}, Holm's p < {SIGNIFICANCE})."
            )
    close = [loss[name] for name in schemes if name not in apart]
    if len(close) > 1:
        count = _NUMBERS.get(len(close), len(close))
        subject = f"The other {count}" if apart else f"The {count} schemes"
        spread = round((max(close) - min(close)) * first.instances / runs, 1)
        flag = "--trials" if view.study.manifest.span.is_bvd else "--runs"
        sentences.append(_too_close(subject, spread, runs, flag if can_repeat else None))
    return sentences


def _too_close(subject: str, spread: float, runs: int, flag: str | None) -> str:
    """`flag` asks for more runs, where there can be more."""
    if spread == 0:
        return f"{subject} err equally often."
    effort = "one run" if runs == 1 else f"{runs} runs"
    advice = f": try {flag} {_ENOUGH_RUNS}" if flag and runs < _ENOUGH_RUNS else ""
    return (
        f"{subject} lie within {counted(spread, 'row')} of each other, which "
        f"{effort if flag else 'one test set'} cannot rank{advice}."
    )


def _reason(view: BagView) -> list[str]:
    control = view.control
    losses = {name: round(loss, 9) for name, loss in _term(view, "loss").items()}
    best, *equals = [name for name in losses if losses[name] == min(losses.values())] or [control]
    lead, good, bad = (
        100 * (terms[best] - terms[control])
        for terms in (_term(view, name) for name in ("loss", "good_diversity", "bad_diversity"))
    )
    if not lead <= -0.005:
        return []
    company = f", as did {joined(equals)}" if equals else ""
    return [
        f"{_opening([best])} voting erred least here{company}: from the same beliefs it draws "
        f"{abs(good):.2f} points {'more' if good >= 0 else 'less'} good diversity than {control}, "
        f"and {abs(bad):.2f} {'more' if bad > 0 else 'less'} bad."
    ]
