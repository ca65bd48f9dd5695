"""The recipe of a model. `gudel fit`, an estimator and each result of a study have one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from weka_gudel.callers import Option
from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Fit
from weka_gudel.combiners.registry import STACKED, Rules, combiner_of, learns
from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import ZERO_ONE, Loss, loss_named
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import ByLabel, Matrix
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.learners.learner import Learner, is_leafwise
from weka_gudel.spec import parsers
from weka_gudel.spec.options import BAG_SIZE, parsed
from weka_gudel.spec.targets import POOL_MEMBERS, target_of, usual_size


class Bag(NamedTuple):
    """A learner and its number of members. With no `size`, it is trained once and not bagged."""

    learner: Learner
    size: int | None


@dataclass(frozen=True)
class ModelSpec:
    """What to train, how to combine it, and how to decide.

    Attributes
    ----------
    rules : how the members are combined. With none, the model gives its own answer
    percent, seed : the size of each bootstrap and the first one's seed, which all bags share
    recall, precision, positive : what a threshold is to reach, if either, and for which class
    is_default : whether the learners are the default pool
    draws_groups : whether bootstraps draw whole groups, if the data has any
    """

    bags: tuple[Bag, ...] = ()
    rules: Rules | None = None
    loss_function: str = ZERO_ONE.name
    cost_matrix: Matrix | ByLabel | None = None
    percent: int = 100
    seed: int = 1
    recall: float | None = None
    positive: str | None = None
    is_default: bool = False
    precision: float | None = None
    draws_groups: bool = True

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "ModelSpec":
        """Check what a user asked for, under the names of `wg.run`. None stands for the default."""
        names = "loss_function", "cost_matrix", "bag_percent", "bag_seed", "positive"
        values = parsed({name: given.get(name) for name in names})
        loss = loss_named(values.get("loss_function"), values.get("cost_matrix"))
        aims = {
            name: parsers.share(Option(name), given[name], 1)
            for name in ("recall", "precision")
            if given.get(name) is not None
        }
        if not aims and "positive" in values:
            raise InputError(
                f"{Option('positive')} names the class of {Option('recall')} or "
                f"{Option('precision')}. Give one of those too."
            )
        if len(deciding := [*aims, *values.keys() & {"cost_matrix"}]) > 1:
            raise InputError(
                f"{Option(deciding[0])} and {Option(deciding[1])} would each decide the class. "
                "Give only one."
            )
        if (alone := given.get("baselines")) is not None:
            bags: tuple[Bag, ...] = (Bag(parsers.learner(Option("baselines"), alone), None),)
            return cls(bags, None, loss.name, values.get("cost_matrix"))
        is_default = given.get("learners") is None
        return cls(
            _bags(
                target_of(loss).pool if is_default else given["learners"],
                given.get("members"),
                is_default,
            ),
            rules_of(given, loss),
            loss_function=loss.name,
            cost_matrix=values.get("cost_matrix"),
            percent=parsers.whole(1, 100)(Option("bag_percent"), values.get("bag_percent", 100)),
            seed=values.get("bag_seed", cls.seed),
            recall=aims.get("recall"),
            precision=aims.get("precision"),
            positive=values.get("positive"),
            is_default=is_default,
            draws_groups=given.get("bag_groups") is not False,
        )

    @property
    def loss(self) -> Loss:
        return loss_named(self.loss_function, self.cost_matrix)

    @property
    def has_usual_bootstraps(self) -> bool:
        """Whether they are of full size, or the pool's, which are smaller on large data."""
        return self.percent == 100 or any(is_leafwise(one.spec) for one in self.learners)

    @property
    def aim(self) -> Option | None:
        """The option that asks for a threshold, if one does."""
        return Option("recall") if self.recall else Option("precision") if self.precision else None

    @property
    def learners(self) -> list[Learner]:
        return [bag.learner for bag in self.bags]

    @property
    def sizes(self) -> list[int]:
        """The bags' sizes. It is empty for a model that is not bagged."""
        return [bag.size for bag in self.bags if bag.size]

    def combiner(self, costs: Floats | None = None, seed: int = 1) -> Combiner:
        """The combiner, with the costs in the order of the classes and a seed for random ties."""
        return combiner_of(self.rules, self.loss, costs, seed)

    def joined(self, fits: Sequence[Fit]) -> Fit:
        """One fit of all the bags, from a fit of each that has at least its size."""
        cut = [fit.first(bag.size) for fit, bag in zip(fits, self.bags, strict=True)]
        return Fit.joined(cut, [learner.spec for learner in self.learners])

    @property
    def beyond_weka(self) -> str | None:
        """The part of the model that Weka cannot run, and so no model file can hold."""
        if others := [learner for learner in self.learners if not learner.runs_in_weka]:
            return f"{quoted(others[0])}, which is not one of Weka's learners"
        if self.rules is None:
            return None
        combiner = self.combiner()
        if self.bags[1:] and not combiner.joins_bags and not combiner.beyond_weka:
            return (
                f"{combiner.name} voting by several learners, since it joins them only in a stack"
            )
        return combiner.beyond_weka


def rules_of(given: Mapping[str, Any], loss: Loss) -> Rules:
    """Check a model's scheme, weighting and tie rule. By default it is a stack."""
    scheme, weighting, ties = (given.get(name) for name in ("schemes", "weightings", "ties"))
    if loss.is_for_numbers:
        if scheme not in (None, STACKED) or weighting or ties:
            raise InputError(
                f"{Option('schemes')}, {Option('weightings')} and {Option('ties')} are for "
                "classes. Numbers are stacked."
            )
        return Rules(STACKED, UNIFORM.name, None)
    weighting = UNIFORM.name if weighting is None else weighting
    if scheme is None:
        scheme = STACKED if weighting == UNIFORM.name else "probabilistic"
    (scheme,), (weighting,) = parsed({"schemes": [scheme], "weightings": [weighting]}).values()
    if learns(scheme) and weighting != UNIFORM.name:
        raise InputError(
            f"The scheme {quoted(scheme)} learns its own weights, so its weighting must be uniform."
        )
    # A model's rows have no numbers to draw from, and each gets one class.
    possible = (name for name in TIE_RULES if name not in ("random", "split"))
    return Rules(scheme, weighting, one_of("tie rule", "first" if ties is None else ties, possible))


def _bags(learners: object, members: object, is_default: bool) -> tuple[Bag, ...]:
    named = [parsers.learner(Option("learners"), one) for one in parsers.items(learners, False)]
    if not named:
        raise InputError(f"{Option('learners')} needs at least one value.")
    given = parsers.items(POOL_MEMBERS if members is None else members, commas=True)
    sizes = [BAG_SIZE(Option("members"), size) for size in given]
    if len(sizes) not in (1, len(named)):
        raise InputError(
            f"{Option('members')} needs one size, or one for each learner, but it has {len(sizes)}."
        )
    if len(sizes) == 1 and (is_default or members is None):
        sizes = [usual_size(learner.spec, sizes[0]) for learner in named]
    return tuple(map(Bag, named, sizes * (len(named) // len(sizes))))
