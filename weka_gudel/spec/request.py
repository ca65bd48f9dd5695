"""What one command asked for. A results folder holds the answers to any number of requests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product, zip_longest
from typing import Any

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.registry import LEARNED, Rules, combiner_of, learns
from weka_gudel.core.arrays import Floats
from weka_gudel.core.custom import Custom
from weka_gudel.core.losses import Loss, loss_named
from weka_gudel.core.metrics import Metric, metric_of
from weka_gudel.core.weights import UNIFORM
from weka_gudel.learners.learner import Learner, learner_of
from weka_gudel.spec.declarations import Scope
from weka_gudel.spec.keys import POOL, ModelKey, ResultKey, Swept, Use, Voting
from weka_gudel.spec.options import Options, learner_at
from weka_gudel.spec.sweeps import filled, grid, within


@dataclass(frozen=True, eq=False)
class Request:
    """The data sets and options of one command. A span of several has their `given_joins`."""

    datasets: tuple[str, ...]
    options: Options
    given_joins: tuple[ModelKey, ...] | None = None

    @property
    def runs(self) -> int:
        return self.options.runs

    @property
    def is_bvd(self) -> bool:
        return bool(self.options.bvd_members)

    @cached_property
    def loss(self) -> Loss:
        return self.options.loss

    def loss_for(self, classes: Sequence[str]) -> Loss:
        """The loss, with any costs in the order of these classes."""
        return loss_named(self.options.loss_function, self.options.cost_matrix, classes)

    @cached_property
    def stacks(self) -> bool:
        """Whether a combiner asks for the learners' bags to be joined."""
        learned = (name for name in self.options.learned if isinstance(name, str))
        return any(LEARNED[name].joins_bags for name in learned)

    @cached_property
    def joins(self) -> tuple[ModelKey, ...]:
        if self.given_joins is not None:
            return self.given_joins
        learners = self.options.learners
        return tuple(self._models(learners, Use.JOINED)) if self.stacks and learners[1:] else ()

    @cached_property
    def votings(self) -> list[Voting]:
        """Under each tie rule, the formulas with each weighting, and then those that learn."""
        options, has_schemes = self.options, self.loss.has_schemes
        formulas = [str(scheme) for scheme in options.schemes if not learns(scheme)]
        pairs = [*product(map(str, options.weightings), formulas if has_schemes else [None])]
        pairs += [(UNIFORM.name, str(scheme)) for scheme in options.learned]
        rules = options.ties if has_schemes else [None]
        return [Voting(scheme, weighting, ties) for ties in rules for weighting, scheme in pairs]

    @cached_property
    def results(self) -> dict[ModelKey, tuple[ResultKey, ...]]:
        """The results of each model: bags and ensembles, baselines, joined bags, and the pool."""
        options, models = self.options, list[ModelKey]()
        for learner in options.templates:
            named = {Use.BAGGED: options.learners, Use.OPENED: options.ensembles}
            uses = [use for use in named if learner in named[use]] + [Use.ALONE] * (not self.is_bvd)
            in_turns = zip_longest(
                *(self._models([learner], use, use is Use.BAGGED) for use in uses)
            )
            models += filter(None, chain(*in_turns))
        models += [*self.joins, *self._models([learner_of(POOL)], Use.OPENED) * options.pool]
        return {model: tuple(self._keys_of(model)) for model in models}

    @cached_property
    def voted(self) -> list[ResultKey]:
        """Each model with each way in which it votes, at its smallest size."""
        keys = [key for key in chain(*self.results.values()) if key.voting]
        return list({key.at_any_size: key for key in reversed(keys)}.values())[::-1]

    def pairs(self) -> Iterator[tuple[str, ModelKey]]:
        """Every data set with every model."""
        return product(self.datasets, self.results)

    def combiner(
        self, voting: Voting | None, costs: Floats | None = None, seed: int = 1
    ) -> Combiner:
        return combiner_of(self.rules_of(voting), self.loss, costs, seed)

    def rules_of(self, voting: Voting | None) -> Rules | None:
        """The rules that the names stand for, with the user's own code."""
        if voting is None:
            return None
        customs = {(custom.role, custom.name): custom for custom in self.options.customs}
        scheme = voting.scheme and customs.get(("scheme", voting.scheme), voting.scheme)
        return Rules(
            scheme, customs.get(("weighting", voting.weighting), voting.weighting), voting.ties
        )

    def customs_in(self, key: ResultKey) -> list[Custom]:
        """The user's own code on which a result depends."""
        return rules.customs if (rules := self.rules_of(key.voting)) else []

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {str(one): metric_of(one) for one in self.options.metrics}

    @cached_property
    def tallied(self) -> frozenset[str]:
        """The metrics that need more than a fold's winners, but for code that is not at hand."""
        usable = (one for one in self.options.metrics if isinstance(one, str) or one.is_at_hand)
        return frozenset(str(one) for one in usable if metric_of(one).is_tallied)

    def has_curve(self, key: ResultKey) -> bool:
        """Whether it is scored at every size. Joined bags and schemes that learn are not."""
        is_largest = key.model.use is Use.BAGGED and key.members == max(self.options.members)
        return self.options.curves and is_largest and not self.combiner(key.voting).learns

    def fixed(self, with_bags: bool) -> dict[str, Any]:
        """The options that give a stored row its meaning.

        Those at their defaults are left out, so that a new option changes no stored row. But format
        2 names a few whenever they are not 0.
        """
        values = self.options.within(Scope.FIXED, *[Scope.BAGS] * with_bags)
        always = "bag_percent", "bag_seed", "seed", "loss_function"
        return {
            name: value
            for name, value in values.items()
            if (value if name in always else value != getattr(Options, name))
        }

    def exceeds(self, other: "Request") -> bool:
        """Whether it asks for all that the other does, and for more."""
        mine, theirs = self._extent(), other._extent()
        reads_alike = self.options.within(Scope.READING) == other.options.within(Scope.READING)
        return reads_alike and mine != theirs and all(mine[name] >= theirs[name] for name in mine)

    def changed(self, **options: Any) -> "Request":
        return Request(self.datasets, replace(self.options, **options))

    def _extent(self) -> dict[str, Any]:
        lists = self.options.within(Scope.LIST) | {"data": self.datasets, "joins": self.joins}
        return self.options.within(Scope.GREATEST) | {name: set(lists[name]) for name in lists}

    def _models(
        self, templates: Sequence[Learner], use: Use, has_bags: bool = True
    ) -> list[ModelKey]:
        """One for each point of the grid on which it depends."""
        options, models = self.options, []
        others = options.filter_templates + (str(options.bag_percent),) * has_bags
        for setting in grid(options.sweep, [*map(str, templates), *others]):
            specs = tuple(learner_at(one, setting).spec for one in templates)
            swept = (Swept(one.spec, within(setting, [one.spec, *others])) for one in templates)
            models.append(ModelKey(specs, use, swept=tuple(swept) if setting else ()))
        return models

    def _keys_of(self, model: ModelKey) -> Iterator[ResultKey]:
        votings = [
            one._replace(scheme=one.scheme and filled(one.scheme, (*setting, *model.setting)))
            for one in ([] if model.use is Use.ALONE else self.votings)
            for setting in grid(self.options.sweep, [filled(one.scheme or "", model.setting)])
        ]
        if model.is_default_pool:
            votings = self.changed(schemes=(), stack=True, weightings=()).votings
        baselines = [None] if model.use in (Use.BAGGED, Use.ALONE) else []
        sizes = [size * len(model.learners) for size in sorted(self.options.members)]
        for size in sizes if model.is_bag else [None]:
            yield from (ResultKey(model, size, voting) for voting in (*votings, *baselines))


def spanning(requests: Sequence[Request]) -> Request:
    """The least request that asks for all that these do. It may ask for more."""

    def joined(lists: Iterable[Iterable[Any]]) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(chain(*lists)))

    each = [request.options for request in requests]
    values = next((options for options in each if options.learners), each[-1]).within(Scope.BAGS)
    for scope, join in ((Scope.LIST, joined), (Scope.GREATEST, max)):
        values |= {
            name: join([getattr(options, name) for options in each])
            for name in each[0].within(scope)
        }
    datasets, joins = joined(r.datasets for r in requests), joined(r.joins for r in requests)
    return Request(datasets, replace(each[-1], **values), joins)
