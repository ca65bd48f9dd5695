"""gudel fit"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_gudel.cli.console import flag, show
from weka_gudel.cli.flags import checked_target, given, one_source, with_options
from weka_gudel.combiners.registry import STACKED
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.weights import UNIFORM, WEIGHTINGS
from weka_gudel.errors import InputError
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.pool import DEFAULT_MEMBERS, DEFAULT_POOL
from weka_gudel.loading import advise, load
from weka_gudel.model.decisions import calibrated, recall_of
from weka_gudel.model.files import check_savable, save_model
from weka_gudel.model.training import train
from weka_gudel.report.fitted import account_of
from weka_gudel.report.progress import progress_bar
from weka_gudel.report.text import joined
from weka_gudel.spec.checks import check_costs
from weka_gudel.spec.command import command_to_validate
from weka_gudel.spec.options import FITTING_OPTIONS, Options

_HELP = {
    "group": "Rows with one value here, such as a patient's, are drawn together. It is no feature.",
    "positive": "The class that --recall is to find; by default the rarer.",
    "stock": "Save Weka's own classes, not their compact equivalents. It changes no prediction.",
}


@with_options(*FITTING_OPTIONS, helps=_HELP)
def fit(
    data: str = flag("DATA", "An ARFF, CSV, Excel or Parquet file, sample:NAME or openml:ID.", ...),
    out: Path = flag("-o --out FILE.model", "The model file.", ...),
    learners: list[str] | None = flag(
        "-W --learner SPEC",
        f"A Weka learner to bag. Repeatable. Default: {joined(DEFAULT_POOL)}.",
    ),
    members: str = flag("-I --members N", "The size of each learner's bag.", str(DEFAULT_MEMBERS)),
    scheme: str | None = flag(
        "--scheme NAME", f"{STACKED} (the default), or for one learner: {', '.join(SCHEMES)}."
    ),
    weighting: str = flag(
        "--weighting NAME",
        f"For one learner, and by default for probabilistic voting: "
        f"{', '.join(name for name in WEIGHTINGS if name != 'ensemble')}.",
        UNIFORM.name,
    ),
    recall: str | None = flag(
        "--recall R", "Of two classes, find this share of the positive one, such as 0.8."
    ),
    **flags: Any,
) -> None:
    """Train on all of the data, and save a model for gudel predict, Python and Weka.

    Loading a model runs its code, so open only those that you trust.
    """
    recipe = {
        "learners": learners or DEFAULT_POOL,
        "members": members,
        "schemes": scheme or (STACKED if weighting == UNIFORM.name else "probabilistic"),
        "weightings": weighting,
    }
    options = replace(Options.parse(given(flags) | recipe | {"ties": "first"}), folds=None)
    if not learners and not options.learned:
        flag = f"--scheme {scheme}" if scheme else f"--weighting {weighting}"
        raise InputError(
            f"{flag} is for one learner, and the default is a stack of several. Add -W."
        )
    if max(map(len, (options.members, options.schemes, options.weightings))) > 1:
        raise InputError("A model has one size, one scheme and one weighting.")
    check_savable(options)
    source = one_source(data)
    target = checked_target(out, [source.origin, flags["cost_matrix"]])
    jvm.start(options.heap)
    dataset = load(source, options)
    advise(dataset, options)
    check_costs(dataset, options)
    wanted, jobs = recall_of(dataset, options, recall), options.jobs or jvm.processors()
    with progress_bar(options.progress, "steps") as on_progress:
        trained = train(dataset, options, jobs, on_progress)
        final = calibrated(trained, wanted, jobs)
        save_model(final.model, options, target, final.notes)
    show(account_of(trained, final, target, command_to_validate(data, trained.options)))
