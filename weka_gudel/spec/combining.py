"""From the names in a result's key to its combiner, and to what that needs of a fit."""

from collections.abc import Mapping

from weka_gudel.combiners.base import Combiner, OwnAnswer, Voter
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.custom import OwnFunction
from weka_gudel.core.out_of_bag import ALL_MEMBERS
from weka_gudel.core.schemes import ON_LEAF_COUNTS, SCHEMES
from weka_gudel.core.stack import STACKED
from weka_gudel.core.weights import WEIGHTINGS, Weighting
from weka_gudel.errors import InputError, quoted
from weka_gudel.spec.keys import ModelKey, Use, Voting, function_key
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.request import Request
from weka_gudel.spec.stacking import check_stackable

# The user's own functions that are at hand, by `function_key`.
Own = Mapping[str, OwnFunction]
_J48 = "weka.classifiers.trees.J48"


def combiner_of(voting: Voting | None, own: Own) -> Combiner:
    if voting is None:
        return OwnAnswer()
    return Voter(scheme_of(voting.scheme, own), weighting_of(voting.weighting, own), voting.ties)


def scheme_of(name: str | None, own: Own) -> str | OwnFunction | None:
    return own.get(function_key("scheme", name), name)


def weighting_of(name: str, own: Own) -> Weighting:
    return WEIGHTINGS.get(name) or Weighting(name, own[function_key("weighting", name)])


def weightings_at_hand(manifest: Manifest, own: Own) -> list[Weighting]:
    """Those that the study asks for, less the functions that it knows by name only."""
    names = manifest.settings["weightings"]
    known = (n for n in names if n in WEIGHTINGS or function_key("weighting", n) in own)
    return [weighting_of(name, own) for name in known]


def needs_of(voting: Voting | None, members: int | None = None) -> Contents:
    if voting is None:
        return Contents(members or 0)
    built_in = WEIGHTINGS.get(voting.weighting)
    return Contents(
        members=members or 1,
        accuracy=built_in is None or built_in.needs_accuracy,
        leaf_counts=SCHEMES.get(str(voting.scheme)) in ON_LEAF_COUNTS,
        out_of_bag=(members or ALL_MEMBERS,) if voting.scheme == STACKED else (),
    )


def check_askable(request: Request, manifest: Manifest) -> None:
    """Refuse a scheme or a weighting that needs what a model cannot give."""
    check_stackable(request, manifest)
    is_filtered = request.settings["filters"] or request.settings["label_noise"]
    for model, keys in request.results.items():
        for key in keys:
            if key.voting is None:
                continue
            needs, (scheme, weighting, _) = needs_of(key.voting), key.voting
            is_opened = model.use is Use.OPENED
            if needs.accuracy and (request.loss.is_for_numbers or (is_opened and is_filtered)):
                raise InputError(
                    f"The weighting {quoted(weighting)} goes neither with a numeric target nor "
                    "with a filtered --ensemble."
                )
            if needs.leaf_counts and not _may_have_leaves(model, manifest):
                raise InputError(
                    f"The scheme {scheme!r} needs bagged J48's leaf counts, which "
                    f"{quoted(model.learner)} lacks. Give -W J48."
                )
            ensemble = manifest.ensembles.get(model.learner) if is_opened else None
            needs_bootstraps = weighting in WEIGHTINGS and WEIGHTINGS[weighting].needs_bootstraps
            if needs_bootstraps and ensemble and not ensemble.draws_bootstraps:
                raise InputError(
                    f"The weighting {weighting!r} needs bootstraps, which "
                    f"{quoted(model.learner)} does not draw."
                )


def _may_have_leaves(model: ModelKey, manifest: Manifest) -> bool:
    """A folder of format 1 does not say what its learners are."""
    commands = (manifest.learners.get(part.learner) for part in manifest.parts_of(model))
    return all(command is None or command.class_name == _J48 for command in commands)
