"""The verdict's sentences on how to vote, and why."""

import numpy as np

from weka_gudel.core.arrays import mean_of_defined, ratio
from weka_gudel.core.weights import UNIFORM
from weka_gudel.report.text import UNDEFINED, joined, loss_column, number
from weka_gudel.report.units import Units
from weka_gudel.results.names import Names
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import ResultKey, Use
from weka_gudel.stats.comparison import Method
from weka_gudel.stats.contrasts import Contrast
from weka_gudel.stats.verdict import Ranking, is_stack
from weka_gudel.stats.views import BagView

_MANY_TIES = 0.2
_MOST_TRUSTED = 2


def how_to_vote(ranking: Ranking, names: Names, units: Units) -> list[str]:
    use, bag = ranking.use, ranking.saved_bag
    said = _on_stack(ranking, names, units) if is_stack(use) else []
    if bag is None:
        return said
    where = f"with {names.bag(bag.key)}"
    own = "Weka's own, probabilistic voting" if bag.loss.has_schemes else "Weka's own, plain mean"
    if bag.key.model.use is Use.ALONE:
        own = "the ensemble's own vote"
    if winner := ranking.winner:
        advice = f"use {_rule(winner.method, names)} ({units.value(winner.method)} {where})."
    else:
        advice = f"keep {own} ({units.value(bag)} {where})."
    if said:
        said.append(f"Without a stack, {advice}")
    elif use is bag or (winner and use is winner.method):
        said.append(_capitalised(advice))
    else:
        said.append(f"If you use a bag, {advice}")
    if winner:
        said.append(f"It beats {own} by {units.gap(winner)}.")
    elif any(scheme.p is not None for scheme in ranking.schemes):
        said.append("No scheme is shown to do better.")
    elif ranking.schemes:
        said.append("No other scheme can be tested against it here.")
    return said + _on_worse(ranking, names, units)


def _on_stack(ranking: Ranking, names: Names, units: Units) -> list[str]:
    use, said = ranking.use, []
    said.append(f"Let a stack learn the vote ({units.value(use)} with {names.bag(use.key)}).")
    said.append("A stack learns how far to trust each bag, from rows that the members left out.")
    if other := next((one for one in ranking.candidates if not is_stack(one.method)), None):
        chance = (
            "was not tested"
            if other.p is None
            else "is more than chance"
            if other.is_real
            else "may be chance"
        )
        said.append(f"Its lead over {other.method.title(names)} {chance}.")
    return said


def _on_worse(ranking: Ranking, names: Names, units: Units) -> list[str]:
    if not (worse := _worse(ranking)):
        return []
    *others, worst = (_rule(one.method, names) for one in worse)
    said = [_capitalised(f"{worst} is worse, by {units.gap(worse[-1])}.")]
    if len(others) == 1:
        return [*said, f"So is {others[0]}."]
    return said + [f"So are {len(others)} more."] * bool(others)


def why(ranking: Ranking, study: Study, names: Names, units: Units) -> list[str]:
    """The decomposition of the advised vote, and of the one that is furthest from it."""
    votes = {method.key: method for method in ranking.methods if method.key.voting}
    advised = _explained(ranking, votes, study)
    if advised is None or advised.metric:
        return []
    terms = _terms(advised, ranking, study)
    if not study.loss.has_schemes:
        share = 100 * terms["share"]
        what = "squared error" if study.loss.is_for_numbers else "loss"
        said = [
            f"The members disagree, so combining them takes {number(share, '.1f')}% off their "
            f"mean {what}."
        ]
        return said + _trusted(advised, ranking, study, names)
    members, mended, spoiled = (units.term(terms[name]) for name in _TERMS)
    start, unit = f"give {members}% of their vote to wrong classes", " points"
    if not study.loss.is_rate:
        start, unit = f"have a mean cost of {members}", ""
    voting = "The stack" if is_stack(advised) else _capitalised(_rule(advised, names))
    if advised.key.voting and advised.key.voting.scheme == "probabilistic":
        voting = "Voting"
    said = [
        f"The members of {names.bag(advised.key)} {start} (the member loss).",
        f"{voting} mends {mended}{unit} of that and spoils {spoiled}.",
    ]
    if is_stack(advised):
        return said + _trusted(advised, ranking, study, names)
    worst = next((one.method for one in reversed(_worse(ranking))), None)
    other = _own_vote(ranking, votes, study) if ranking.winner else worst
    if other and other is not advised:
        terms = _terms(other, ranking, study)
        members, mended, spoiled = (units.term(terms[name]) for name in _TERMS)
        start = f"starts from {members}{'%' * study.loss.is_rate}, " * (study.basis == "votes")
        said.append(
            _capitalised(f"{_rule(other, names)} {start}mends {mended} and spoils {spoiled}.")
        )
        if terms["tie_rate"] >= _MANY_TIES:
            said.append(f"It ends in a tie on {terms['tie_rate']:.0%} of rows.")
    return said


_TERMS = "member_loss", "good_diversity", "bad_diversity"


def trade_of(series: list[BagView]) -> str:
    """What a sweep's setting trades, between two rows of its table."""
    # Of a grid, only the first name changes.
    line = [view for view in series if view.setting[1:] == series[0].setting[1:]]
    ends, loss = (series[0], (line if line[1:] else series)[-1]), series[0].loss
    each = [
        {term: values[view.schemes.index(view.usual)] for term, values in view.mean_terms().items()}
        for view in ends
    ]
    column = loss_column(loss)._replace(form=".1f") if loss.is_rate else loss_column(loss)

    def change(term: str, up: str, down: str, same: str) -> str:
        amount = column.shown(abs(step := each[1][term] - each[0][term]))
        return (
            same
            if amount in (UNDEFINED, column.shown(0))
            else (up if step > 0 else down).format(amount)
        )

    first, last = (" ".join(map("=".join, view.setting)) for view in ends)
    unit, fewer = (" points", "fewer") if loss.is_rate else ("", "less")
    members = change("member_loss", "rises by {}" + unit, "falls by {}" + unit, "stays the same")
    mends, spoils = (change(term, "{} more", "{} " + fewer, "as much") for term in _TERMS[1:])
    before, after = (loss_column(loss).shown(terms["loss"]) + "%" * loss.is_rate for terms in each)
    return (
        f"From {first} to {last}, member loss {members} and "
        f"{'voting' if loss.has_schemes else 'combining'} mends {mends}. "
        + f"It spoils {spoils}. " * loss.has_schemes
        + f"So the {loss.noun} goes from {before} to {after}."
    )


def _explained(ranking: Ranking, votes: dict[ResultKey, Method], study: Study) -> Method | None:
    if is_stack(ranking.use):
        return ranking.use if ranking.use.key in votes else _as_measured(ranking.use, votes)
    if ranking.winner:
        return _as_measured(ranking.winner.method, votes)
    return _own_vote(ranking, votes, study) or next((one.method for one in ranking.schemes), None)


def _as_measured(method: Method, votes: dict[ResultKey, Method]) -> Method | None:
    """A vote that was changed to break ties as a saved model does has no terms of its own."""
    assert method.key.voting is not None
    return votes.get(method.key) or _vote_like(method.key, method.key.voting[:2], votes)


def _own_vote(ranking: Ranking, votes: dict[ResultKey, Method], study: Study) -> Method | None:
    if (bag := ranking.bag) is None:
        return None
    model = bag.key.model if bag.key.members else bag.key.model._replace(use=Use.OPENED)
    return _vote_like(bag.key._replace(model=model), study.manifest.own_voting(model), votes)


def _vote_like(key: ResultKey, rule: object, votes: dict[ResultKey, Method]) -> Method | None:
    alike = (m for k, m in votes.items() if k[:2] == key[:2] and k.voting and k.voting[:2] == rule)
    return next(alike, None)


def _terms(method: Method, ranking: Ranking, study: Study) -> dict[str, float]:
    """Means over the data sets. `share` is the part of the member loss that combining saves."""
    each = [method.results[name].terms(study.basis) for name in ranking.datasets]
    each = [terms | {"share": 1 - ratio(terms["loss"], terms["member_loss"])} for terms in each]
    return {name: mean_of_defined(np.array([terms[name] for terms in each])) for name in each[0]}


def _trusted(method: Method, ranking: Ranking, study: Study, names: Names) -> list[str]:
    trust = np.mean([method.results[name].trust for name in ranking.datasets], axis=0)
    if len(trust) < 2 or not trust.any():
        return []
    bags, most = study.manifest.bags_of(method.key.model), (-trust).argsort(kind="stable")
    shares = {names(bags[n]): f"{trust[n] / trust.sum():.0%}" for n in most[:_MOST_TRUSTED]}
    parts = [f"{bag} ({share})" for bag, share in shares.items() if share != "0%"]
    return [f"The stack gives the most weight to {joined(parts)}."]


def _worse(ranking: Ranking) -> list[Contrast]:
    return [one for one in ranking.schemes if one.is_real and ranking.family.sign * one.change > 0]


def _rule(method: Method, names: Names) -> str:
    voting = method.key.voting
    assert voting is not None
    rule = f"{names.scheme(voting)} voting" if method.loss.has_schemes else names.scheme(voting)
    rule = rule if voting.scheme else f"the {rule}"
    details = [f"{names(voting.weighting)} weights"] * (voting.weighting != UNIFORM.name)
    details += [f"ties {voting.ties}"] * names.shows_ties(voting)
    return f"{rule} with {joined(details)}" if details else rule


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
