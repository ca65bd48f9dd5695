"""The plan of `bvd`: a study whose runs are trials on subsamples."""

from collections.abc import Mapping

from weka_gudel.benchmark.plan import Plan, make_plan
from weka_gudel.core.losses import COST, LOSSES, ZERO_ONE
from weka_gudel.errors import InputError, one_of
from weka_gudel.spec import parsers
from weka_gudel.spec.options import TRIAL_OPTIONS, Options

DEFAULT_TRIALS = 100


def plan_trials(data: object, trials: object, given: Mapping[str, object]) -> Plan:
    for name in given:
        one_of("option", name, TRIAL_OPTIONS)
    losses = [name for name, loss in LOSSES.items() if loss is not COST]
    one_of("loss function", given.get("loss_function") or ZERO_ONE.name, losses)
    runs = parsers.whole(2, 10_000)("--trials", trials)
    # The held-out third is a fold of three, so the notices about folds apply.
    options = Options.parse({**given, "runs": runs, "folds": 3, "weightings": "uniform"})
    if len(options.members) > 1 or len(options.ties) > 1:
        raise InputError("bvd takes one bag size and one tie rule.")
    return make_plan(data, options, folds=None, bvd_members=options.members[0])
