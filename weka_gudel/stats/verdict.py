"""How to vote and what to use: two small families of tests, as docs/reference/tests.md says."""

from dataclasses import dataclass, replace
from math import inf, isnan

from weka_gudel.combiners.registry import LEARNED
from weka_gudel.core.losses import COST
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.results.derived import as_saved, constant_beside
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import ResultKey, Use
from weka_gudel.stats.comparison import Comparison, Method, methods_in, on_most_datasets
from weka_gudel.stats.contrasts import Contrast, contrast

_WEKAS = "probabilistic", "uniform"


@dataclass(frozen=True, eq=False)
class Ranking:
    """What the tests found.

    Attributes
    ----------
    candidates : each against the best of them, which comes first
    bag : with Weka's own vote, the bag whose scheme is advised, or else the best bag, if any
    saved_bag : the same, as a saved model would vote
    schemes : the other ways in which that bag voted, each against Weka's, best first
    winner : the best of those that is shown to be better, as a saved model would vote
    beaten : the bags whose places their winners have taken
    standings : the candidates' methods, with those that are left out as copies of another
    methods : all that were given. `family` has those that are on the most data sets
    """

    family: Comparison
    candidates: list[Contrast]
    bag: Method | None
    saved_bag: Method | None
    schemes: list[Contrast]
    winner: Contrast | None
    beaten: list[Method]
    standings: list[Method]
    methods: list[Method]

    @property
    def use(self) -> Method:
        return self.candidates[0].method

    @property
    def datasets(self) -> list[str]:
        return self.family.datasets

    @property
    def constant(self) -> Contrast | None:
        return next((one for one in self.candidates if one.method.is_constant), None)

    @property
    def beats_constant(self) -> bool | None:
        return self.constant and self.constant.is_real

    @property
    def beats_weka(self) -> bool:
        """Whether what is advised is shown to be better than the best of Weka's own answers."""
        wekas = {one.method: one.is_real for one in self.candidates if is_wekas(one.method)}
        wekas = dict.fromkeys(self.beaten, True) | wekas
        return not is_wekas(self.use) and any(map(wekas.get, self.family.ranked(wekas)[:1]))

    @property
    def is_real(self) -> bool:
        """Whether it beats Weka, or some learner of the study is shown to be worse at its best."""
        outcomes = {self.family.fingerprint(one.method): one.is_real for one in self.candidates}
        by_learner: dict[str, list[bool]] = {}
        for method in (m for m in self.family.methods if m in self.methods):
            if (is_worse := outcomes.get(self.family.fingerprint(method))) is not None:
                by_learner.setdefault(method.key.model.learner, []).append(is_worse)
        return self.beats_weka or any(map(all, by_learner.values()))

    def outcome(self, key: ResultKey) -> str:
        """What it says of a result, or of one with the very same losses. It may say nothing."""
        kinds = {method.key: self.family.fingerprint(method) for method in self.family.methods}
        schemes = (one for one in self.schemes if one.control is self.use and not self.winner)
        said = {kinds[one.method.key]: one.outcome for one in (*schemes, *self.candidates[1:])}
        return (said | {kinds[self.use.key]: "the best"}).get(kinds.get(key, b""), "not tested")


def ranking_of(methods: list[Method], study: Study | None) -> Ranking | None:
    """None without a baseline, or with nothing else. An ARFF file has no study."""
    everywhere = on_most_datasets(methods)
    if not any(method.key.is_baseline for method in everywhere):
        return None
    candidates, bags = _candidates(everywhere)
    constant = _constant(everywhere, study) if study else []
    saved = {one: _saved(one, study) for one in candidates}
    if (first := _family_of([*constant, *everywhere, *saved.values()])) is None:
        return None

    # The best bag's schemes are one family of tests, and those of all other bags another.
    rivals = {bag: _distinct(first, [bag, *bags[bag]])[1:] for bag in first.ranked(bags)}
    bag, of_others = next(iter(rivals), None), sum(map(len, [*rivals.values()][1:]))
    family, schemes, winners = first, dict[Method, list[Contrast]](), dict[Method, Contrast]()
    for own, votes in rivals.items():
        choices = len(votes) if own is bag else of_others
        schemes[own] = [contrast(first, one, own, choices, 2) for one in first.ranked(votes)]
        if winner := next((one for one in schemes[own] if _wins(one, first)), None):
            chosen = _saved(winner.method, study)
            family = _family_of([*family.methods, chosen]) or family
            # Its lead may have come from the way in which ties fell.
            if _wins(winner := contrast(family, chosen, own, choices, 2), first):
                winners[own] = winner
    places = (winners[one].method if one in winners else saved[one] for one in saved)
    standings = family.ranked([*constant, *places])
    best, *others = _distinct(family, standings)
    ranked = [contrast(family, one, best, len(others), 1) for one in (best, *others)]
    bag = next((own for own in winners if winners[own].method is best), bag)
    return Ranking(
        family,
        ranked,
        bag,
        bag and saved[bag],
        schemes[bag] if bag else [],
        winners.get(bag) if bag else None,
        [*winners],
        standings,
        methods,
    )


def _wins(tested: Contrast, family: Comparison) -> bool:
    return tested.is_real and family.sign * tested.change < 0


def is_wekas(method: Method) -> bool:
    """Whether Weka gives this answer. With costs, probabilistic voting is its own too."""
    return method.key.is_baseline or (method.loss.name == COST.name and _votes_as_weka(method))


def is_stack(method: Method) -> bool:
    return method.key.voting is not None and method.key.voting.scheme in LEARNED


def _votes_as_weka(method: Method) -> bool:
    key = method.key
    return key.voting is not None and key.model.use is Use.BAGGED and key.voting[:2] == _WEKAS


def _candidates(methods: list[Method]) -> tuple[list[Method], dict[Method, list[Method]]]:
    """The candidates, and for each bag among them the votes that are not Weka's own."""
    sizes = {m.key.model: m.key.members for m in sorted(methods, key=lambda m: m.key.members or 0)}
    largest = [method for method in methods if method.key.members == sizes[method.key.model]]
    baselines = {method.key.model: method for method in largest if method.key.is_baseline}
    stacks = {method.key.model: method for method in reversed(largest) if is_stack(method)}
    candidates, bags = [*baselines.values(), *stacks.values()], {}
    # Joined bags have no vote of Weka's against which a user's own code could be tested.
    candidates += (
        method
        for method in largest
        if method.key.model.use is Use.JOINED
        and method.key.cells()["scheme"] not in (*SCHEMES, *LEARNED, None)
    )
    for model in (model for model in sizes if model.has_own_members):
        votes = [m for m in largest if m.key.model == model and m.key.voting and not is_stack(m)]
        alone = (
            one for one in baselines if one.learners == model.learners and one.use is Use.ALONE
        )
        within = (one for one in alone if set(one.setting) <= set(model.setting))
        own = baselines.get(model if model.is_bag else next(within, model))
        alike = next(filter(_votes_as_weka, votes), None)
        if alike and (own is None or is_wekas(alike)):
            candidates.append(own := alike)
        if own is None:  # An Experimenter's file may lack it.
            candidates += votes
        else:
            bags[own] = [vote for vote in votes if not _votes_as_weka(vote)]
    return candidates, bags


def _constant(methods: list[Method], study: Study) -> list[Method]:
    """The constant as a method, unless it cannot be known on every data set."""
    results = sorted((r for m in methods for r in m.results.values()), key=lambda r: r.runs)
    longest = {result.dataset.name: result for result in results}
    found = [constant_beside(result, study.manifest) for result in longest.values()]
    if not found or not all(found) or ((metric := methods[0].metric) and metric.is_of_fit):
        return []
    (method,) = methods_in(study, metric, [*filter(None, found)])
    is_defined = all(not isnan(losses.loss) for losses in method.by_dataset.values())
    return [replace(method, is_constant=True)] if is_defined else []


def _saved(method: Method, study: Study | None) -> Method:
    if study is None or (method.metric and method.metric.is_of_fit):
        return method
    results = {name: as_saved(result, study.manifest) for name, result in method.results.items()}
    if (changed := next((r for r in results.values() if r.key != method.key), None)) is None:
        return method
    alike = [r if r.key == changed.key else r.renamed(changed.key) for r in results.values()]
    return methods_in(study, method.metric, alike)[0]


def _family_of(methods: list[Method]) -> Comparison | None:
    methods = list(dict.fromkeys(methods))
    bagged = {method.key.model.learner for method in methods if method.key.model.is_bag}

    def complexity(method: Method) -> tuple[float, ...]:
        """A key that sorts the simplest first. A baseline that is not bagged may be a forest."""
        key = method.key
        size = key.members or (1 if key.model.learner in bagged else inf)
        return not method.is_constant, not key.is_baseline, is_stack(method), size

    if len(methods) < 2:
        return None
    family = Comparison("", sorted(methods, key=complexity), unitless=True)
    return family if family.datasets else None


def _distinct(family: Comparison, methods: list[Method]) -> list[Method]:
    """The first of those that have the same loss on every fold."""
    firsts = {family.fingerprint(method): method for method in reversed(methods)}
    return [method for method in methods if firsts[family.fingerprint(method)] is method]
