"""From the names of a scheme and a weighting to their combiner."""

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.custom import CustomCombiner
from weka_gudel.combiners.stack import MeanStacker, Stacker
from weka_gudel.combiners.voting import Voter
from weka_gudel.core.custom import Custom
from weka_gudel.core.divergences import Divergence
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.voting import Decision
from weka_gudel.core.weights import WEIGHTINGS, Weighting
from weka_gudel.errors import InputError, quoted

STACKED = "stacked"
# The schemes that learn. The others are formulas, in `core.schemes.SCHEMES`.
LEARNED: dict[str, type[Combiner]] = {STACKED: Stacker}
# Those among them that have a form for a numeric target.
FOR_NUMBERS: dict[str, type[Combiner]] = {STACKED: MeanStacker}


def learns(scheme: str | Custom | None) -> bool:
    return scheme.learns if isinstance(scheme, Custom) else scheme in LEARNED


def weighting_of(weighting: str | Custom) -> Weighting:
    return (
        Weighting(weighting.name, weighting)
        if isinstance(weighting, Custom)
        else WEIGHTINGS[weighting]
    )


def combiner_of(
    scheme: str | Custom | Divergence, weighting: Weighting, decision: Decision, for_numbers: bool
) -> Combiner:
    if isinstance(scheme, Divergence):
        return Voter(name=scheme.combiner, scheme=scheme, weighting=weighting, decision=decision)
    if isinstance(scheme, Custom) and scheme.learns:
        return CustomCombiner(name=scheme.name, template=scheme.code, decision=decision)
    if isinstance(scheme, str) and scheme in LEARNED:
        if for_numbers and scheme not in FOR_NUMBERS:
            raise InputError(f"The scheme {quoted(scheme)} needs classes, not a numeric target.")
        return (FOR_NUMBERS if for_numbers else LEARNED)[scheme](name=scheme, decision=decision)
    formula = scheme if isinstance(scheme, Custom) else SCHEMES[scheme]
    return Voter(name=str(scheme), scheme=formula, weighting=weighting, decision=decision)
