"""From the names of a scheme and a weighting to their combiner."""

from dataclasses import replace
from typing import NamedTuple

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.custom import CustomCombiner
from weka_gudel.combiners.stack import MeanStacker, Stacker
from weka_gudel.combiners.voting import Baseline, Voter
from weka_gudel.core.arrays import Floats
from weka_gudel.core.custom import Custom
from weka_gudel.core.losses import Loss
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.voting import Decision
from weka_gudel.core.weights import WEIGHTINGS, Weighting
from weka_gudel.errors import InputError, quoted

STACKED = "stacked"
# The schemes that learn. The others are formulas, in `core.schemes.SCHEMES`.
LEARNED: dict[str, type[Combiner]] = {STACKED: Stacker}
# Those among them that have a form for a numeric target.
FOR_NUMBERS: dict[str, type[Combiner]] = {STACKED: MeanStacker}


class Rules(NamedTuple):
    """How members are combined. A loss that takes its own mean of them has no scheme or ties."""

    scheme: str | Custom | None
    weighting: str | Custom
    ties: str | None

    @property
    def customs(self) -> list[Custom]:
        """The user's own code among them."""
        return [rule for rule in self if isinstance(rule, Custom)]

    def by_name(self) -> "Rules":
        """The same rules, with the names of the user's code in the place of that code."""
        return Rules._make(replace(r, code=None) if isinstance(r, Custom) else r for r in self)


def learns(scheme: str | Custom | None) -> bool:
    return scheme.learns if isinstance(scheme, Custom) else scheme in LEARNED


def weighting_of(weighting: str | Custom) -> Weighting:
    if isinstance(weighting, Custom):
        return Weighting(weighting.name, weighting, is_custom=True)
    return WEIGHTINGS[weighting]


def combiner_of(
    rules: Rules | None, loss: Loss, costs: Floats | None = None, seed: int = 1
) -> Combiner:
    """The combiner that follows the rules. Without any, a model gives its own answer."""
    if rules is None:
        return Baseline()
    scheme, weighting = rules.scheme, weighting_of(rules.weighting)
    decision = Decision(rules.ties, costs, seed)
    if scheme is None:
        mean = loss.divergence
        assert mean is not None
        return Voter(name=mean.combiner, scheme=mean, weighting=weighting, decision=decision)
    if isinstance(scheme, Custom) and scheme.learns:
        return CustomCombiner(name=scheme.name, template=scheme.code, decision=decision)
    if isinstance(scheme, str) and scheme in LEARNED:
        if scheme not in (kinds := FOR_NUMBERS if loss.is_for_numbers else LEARNED):
            raise InputError(f"The scheme {quoted(scheme)} needs classes, not a numeric target.")
        return kinds[scheme](name=scheme, decision=decision)
    formula = scheme if isinstance(scheme, Custom) else SCHEMES[scheme]
    return Voter(name=str(scheme), scheme=formula, weighting=weighting, decision=decision)
