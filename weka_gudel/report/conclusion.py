"""What a reader may conclude about the schemes on one data set."""

import numpy as np

from weka_gudel.analysis.paired import holm
from weka_gudel.analysis.panel import Panel
from weka_gudel.analysis.within import SIGNIFICANCE, differ, scores_of
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.report.text import counted, joined, number

_MANY_TIES = 0.2
_ENOUGH_RUNS = 10
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def conclusion(panel: Panel, runs: int) -> str:
    """`panel` holds one data set."""
    series, schemes = panel.series[0], panel.schemes
    terms = series.pooled("beliefs")
    sentences = [
        f"{name.capitalize()} voting tied on {terms['tie_rate'][index]:.0%} of rows, so the tie "
        "rule matters."
        for name, index in schemes.items()
        if terms["tie_rate"][index] >= _MANY_TIES
    ]
    if panel.loss_function != ZERO_ONE:
        sentences += _gain_over_members(panel)
    elif len(schemes) > 1:
        sentences += _reason(panel) + _ranking(panel, runs)
    return " ".join(sentences)


def _gain_over_members(panel: Panel) -> list[str]:
    terms = {name: values[0] for name, values in panel.terms("beliefs").items()}
    best = int(terms["loss"].argmin())
    members, loss = (number(terms[name][best], ".4f") for name in ("member_loss", "loss"))
    subject = f"{list(panel.schemes)[best]} voting, which is least," if panel.ties else "combining"
    return [f"The members' loss is {members}, and that after {subject} is {loss}."]


def _ranking(panel: Panel, runs: int) -> list[str]:
    series, schemes, control = panel.series[0], panel.schemes, panel.control
    can_repeat = series.dataset.test_source is None
    loss = {name: series.pooled("votes")["loss"][index] for name, index in schemes.items()}
    # Weka's test sets a fold's weight against its training rows; rows against rows is the truth.
    rows = np.array([record.instances for record in series.records], np.float64)
    scores = {
        name: scores_of(series, index)._replace(test_sizes=rows) for name, index in schemes.items()
    }
    verdicts = {
        name: verdict
        for name in schemes
        if name != control and (verdict := differ(scores[name], scores[control]))
    }
    if not verdicts:
        return ["One weighted test set allows no test of these differences."]
    adjusted = holm(np.array([verdict.p for verdict in verdicts.values()]))
    apart = [name for name, p in zip(verdicts, adjusted, strict=True) if p < SIGNIFICANCE]
    test = next(iter(verdicts.values())).test
    sentences = []
    for side, names in (
        ("better", [name for name in apart if loss[name] < loss[control]]),
        ("worse", [name for name in apart if loss[name] >= loss[control]]),
    ):
        if names:
            sentences.append(
                f"{joined(names).capitalize()} voting {'is' if len(names) == 1 else 'are'} {side} "
                f"than {control} ({test}, Holm's p < {SIGNIFICANCE})."
            )
    close = [loss[name] for name in schemes if name not in apart]
    if len(close) > 1:
        subject = f"{'The other' if apart else 'The'} {_NUMBERS[len(close)]}"
        spread = round((max(close) - min(close)) * series.instances / runs, 1)
        sentences.append(_too_close(subject + " schemes" * (not apart), spread, runs, can_repeat))
    return sentences


def _too_close(subject: str, spread: float, runs: int, can_repeat: bool) -> str:
    if spread == 0:
        return f"{subject} err equally often."
    effort = "one run" if runs == 1 else f"{runs} runs"
    advice = f": try --runs {_ENOUGH_RUNS}" if can_repeat and runs < _ENOUGH_RUNS else ""
    return (
        f"{subject} lie within {counted(spread, 'row')} of each other, which "
        f"{effort if can_repeat else 'one test set'} cannot rank{advice}."
    )


def _reason(panel: Panel) -> list[str]:
    """On the basis of beliefs the schemes share a member loss, so diversity is all that differs."""
    terms, schemes, control = panel.series[0].pooled("beliefs"), panel.schemes, panel.control
    best = min(schemes, key=lambda name: round(terms["loss"][schemes[name]], 9))
    change = {
        name: 100 * (terms[name][schemes[best]] - terms[name][schemes[control]])
        for name in ("loss", "good_diversity", "bad_diversity")
    }
    if change["loss"] > -0.005:
        return []
    good, bad = change["good_diversity"], change["bad_diversity"]
    least = round(terms["loss"][schemes[best]], 9)
    equals = [
        name for name in schemes if name != best and round(terms["loss"][schemes[name]], 9) == least
    ]
    company = f", as did {joined(equals)}" * bool(equals)
    return [
        f"{best.capitalize()} voting erred least here{company}: from the same beliefs it draws "
        f"{abs(good):.2f} points {'more' if good >= 0 else 'less'} good diversity than {control}, "
        f"and {abs(bad):.2f} {'more' if bad > 0 else 'less'} bad."
    ]
