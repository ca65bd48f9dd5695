"""A model in a file that Weka opens too."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from weka_gudel.combiners.base import Combiner, FittedCombiner
from weka_gudel.combiners.registry import LEARNED
from weka_gudel.combiners.voting import Baseline
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.weights import UNIFORM
from weka_gudel.errors import InputError, listed, log
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import Stored, read_model, write_model
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.model.model import Model
from weka_gudel.spec.describing import manifest_for
from weka_gudel.spec.keys import ModelKey, ResultKey
from weka_gudel.spec.options import Options, implied_by
from weka_gudel.spec.request import Request
from weka_gudel.spec.weka_keys import command_of_bag


def combiner_in(options: Options, classes: tuple[str, ...]) -> Combiner:
    """Of a model, whose options hold one scheme, weighting and tie rule."""
    request = Request((), options)
    return request.combiner(
        request.voting, checked_costs(options.cost_matrix, classes, options.schemes[0])
    )


def check_savable(options: Options) -> None:
    request = Request((), options)
    combiner = request.combiner(request.voting)
    if part := combiner.beyond_weka:
        raise InputError(
            f"A model file opens in Weka with no Python, so it cannot hold {part}. A "
            "GudelClassifier that has it can be pickled."
        )
    if len(options.learners) > 1 and not combiner.pools:
        raise InputError(
            f"A model file of several learners is a stack. For {combiner.name} voting, name "
            "just one learner (-W)."
        )


def save_model(model: Model, options: Options, path: Path, notes: Mapping[str, Any]) -> None:
    """`options` are those that it was trained with."""
    assert isinstance(model.members, SavedMembers)
    assert model.header is not None
    (combiner, weights, learned), command = model.combiner, None
    if not options.baselines:
        check_savable(options)
        manifest = manifest_for(Request((), options.stored()), options)
        bag = ModelKey.bag_of(*map(str, options.learners))
        key = ResultKey(bag, len(bag.learners) * options.members[0], manifest.span.voting)
        command = command_of_bag(manifest, key)
    stored = Stored(model.header, model.members, weights, learned, notes=notes)
    write_model(path, command, stored, combiner.decision.costs)
    if keeping := model.members.keeping_rows:
        log.warning(
            "%s holds training rows, which %s keeps in order to predict. Share it only with those "
            "who may see the data.",
            *(path, " and ".join(keeping)),
        )
    if dates := [name for name, form in model.header.dates if form and name in model.header.names]:
        log.warning(
            "The dates of %s were read in UTC. For Weka to give the same answers, start it "
            "with -Duser.timezone=UTC.",
            listed(dates),
        )


def load_model(
    path: Path, trust: bool, heap: str | None = None, *flags: str
) -> tuple[Model, Options | None, Mapping[str, Any]]:
    """The model, the options that train it, and the notes that were saved with it.

    Any other of Weka's classifiers has no options, and answers for itself.
    """
    jvm.start(heap, *flags)
    header, members, weights, learned, weka_class, given, notes = read_model(path, trust)
    if weka_class is None:
        return Model(members, FittedCombiner(Baseline(), weights), header), None, notes
    schemes = tuple(name for name, kind in LEARNED.items() if kind.weka_class == weka_class)
    usual: dict[str, Any] = {"schemes": schemes, "weightings": (UNIFORM.name,), "ties": ("first",)}
    given = {**given, **({} if header.classes else {"loss_function": "squared"})}
    options = Options(**implied_by(given) | usual | given)
    fitted = FittedCombiner(combiner_in(options, header.classes), weights, learned)
    return Model(members, fitted, header), options, notes
