"""What one command asked for. A results folder holds the answers to any number of requests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from weka_gudel.core.losses import Loss, loss_named
from weka_gudel.core.metrics import METRICS
from weka_gudel.core.stack import STACKED
from weka_gudel.core.weights import UNIFORM
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.spec.keys import BAGGING, ModelKey, ResultKey, Use, Voting

# The settings to which a later command may add.
LISTS = (
    *("learners", "members", "ensembles", "baselines"),
    *("schemes", "weightings", "ties", "metrics"),
)
SWITCHES = ("keep_members", "instances", "curves", "stack")
# The data's hash covers what these do, so they may differ from one data set to the next.
READING = (
    *("class", "ignore", "nominal", "text", "missing"),
    *("encoding", "delimiter", "decimal", "header", "quote", "keep_rows", "group", "fold_column"),
)
_FREE = frozenset((*LISTS, *SWITCHES, *READING, "runs", "basis", "positive"))
_OF_BAGS = ("bag_percent", "bag_seed", "bvd_members")
# Each pool with its learners.
Pools = dict[ModelKey, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Request:
    """`settings` are the options on which results depend, as JSON holds them.

    `given_pools` stand in for the one pool of all its learners, in a span of several requests.
    """

    datasets: tuple[str, ...]
    settings: dict[str, Any]
    given_pools: Pools | None = None

    @property
    def runs(self) -> int:
        return int(self.settings["runs"])

    @property
    def is_bvd(self) -> bool:
        return bool(self.settings.get("bvd_members"))

    @property
    def stacks(self) -> bool:
        return self.settings["stack"] or STACKED in self.settings["schemes"]

    @cached_property
    def pools(self) -> Pools:
        if self.given_pools is not None:
            return self.given_pools
        learners = tuple(self.settings["learners"])
        return {ModelKey.of_pool(learners): learners} if self.stacks and len(learners) > 1 else {}

    @cached_property
    def loss(self) -> Loss:
        return loss_named(self.settings["loss_function"], self.settings["cost_matrix"])

    def loss_for(self, classes: Sequence[str]) -> Loss:
        """With its costs, if it has any, in the order of these classes."""
        return loss_named(self.settings["loss_function"], self.settings["cost_matrix"], classes)

    def fixed(self, with_bags: bool) -> dict[str, Any]:
        """The settings that give a stored row its meaning.

        Those that are not set are left out, so that a new option changes no stored row.
        """
        return {
            name: value
            for name, value in self.settings.items()
            if value and name not in _FREE and (with_bags or name not in _OF_BAGS)
        }

    @property
    def specs(self) -> list[str]:
        lists = (self.settings[name] for name in ("learners", "ensembles", "baselines"))
        return list(dict.fromkeys(spec for specs in lists for spec in specs))

    @cached_property
    def results(self) -> dict[ModelKey, tuple[ResultKey, ...]]:
        """Each bag or ensemble with its learner alone, then the baselines, then the pool."""
        learners, ensembles = self.settings["learners"], self.settings["ensembles"]
        found = {}
        for spec in self.specs:
            if spec in learners:
                found[ModelKey(spec, Use.BAGGED)] = tuple(self._of_bag(spec))
            if spec in ensembles:
                keys = (ResultKey(spec, spec, None, voting) for voting in self.votings())
                found[ModelKey(spec, Use.OPENED)] = tuple(keys)
            if not self.is_bvd:
                found[ModelKey(spec, Use.ALONE)] = (ResultKey(spec, None, None, None),)
        for pool, parts in self.pools.items():
            found[pool] = tuple(
                ResultKey(pool.learner, BAGGING, len(parts) * size, voting)
                for size in sorted(self.settings["members"])
                for voting in self.votings()
            )
        return found

    def pairs(self) -> Iterator[tuple[str, ModelKey]]:
        """Every data set with every model."""
        return product(self.datasets, self.results)

    @cached_property
    def tallied(self) -> frozenset[str]:
        """The metrics that a fold's winners are not enough for."""
        return frozenset(name for name in self.settings["metrics"] if METRICS[name].tally)

    def has_curve(self, key: ResultKey) -> bool:
        """A stack has none: it would be learned at every size. Nor has a pool."""
        if not self.settings["curves"] or key.is_stacked:
            return False
        is_pool = any(key.learner == pool.learner for pool in self.pools)
        return key.members == max(self.settings["members"]) and not is_pool

    def exceeds(self, other: "Request") -> bool:
        """Whether it asks for all that the other does, and for more."""
        mine, theirs = (
            {
                "data": set(own.datasets),
                "pools": set(own.pools),
                **{name: set(own.settings[name]) for name in LISTS},
                **{name: own.settings[name] for name in (*SWITCHES, "runs")},
            }
            for own in (self, other)
        )
        reads_alike = all(self.settings.get(n) == other.settings.get(n) for n in READING)
        return reads_alike and mine != theirs and all(mine[name] >= theirs[name] for name in mine)

    def changed(self, **settings: Any) -> "Request":
        return Request(self.datasets, self.settings | settings)

    def _of_bag(self, spec: str) -> Iterator[ResultKey]:
        name, *options = [spec] if is_sklearn(spec) else spec.split(maxsplit=1)
        stock = " -- ".join([f"{BAGGING} -W {name}", *options])
        for size in sorted(self.settings["members"]):
            yield from (ResultKey(spec, BAGGING, size, voting) for voting in self.votings())
            yield ResultKey(stock, BAGGING, size, None)

    def votings(self) -> Iterator[Voting]:
        schemes, rules = self.settings["schemes"], self.settings["ties"]
        if not self.loss.has_schemes:
            schemes = rules = [None]
        for ties in rules:
            for weighting, scheme in product(self.settings["weightings"], schemes):
                if scheme != STACKED:
                    yield Voting(scheme, weighting, ties)
            if self.stacks:
                yield Voting(STACKED, UNIFORM.name, ties)


def spanning(requests: Sequence[Request]) -> Request:
    """The least request that asks for all that these do. It may ask for more."""

    def joined(lists: Iterable[Iterable[Any]]) -> list[Any]:
        return list(dict.fromkeys(item for items in lists for item in items))

    each = [request.settings for request in requests]
    with_bags = next((settings for settings in each if settings["learners"]), {})
    return Request(
        tuple(joined(request.datasets for request in requests)),
        each[-1]
        | {name: with_bags[name] for name in _OF_BAGS if name in with_bags}
        | {name: joined(settings[name] for settings in each) for name in LISTS}
        | {name: max(settings[name] for settings in each) for name in (*SWITCHES, "runs")},
        {pool: parts for request in requests for pool, parts in request.pools.items()},
    )
