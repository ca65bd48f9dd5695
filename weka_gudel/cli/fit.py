"""gudel fit"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_gudel.callers import Option
from weka_gudel.cli.console import OVERWRITE, flag, show, tell
from weka_gudel.cli.flags import checked_target, given, one_source, with_options
from weka_gudel.combiners.registry import STACKED
from weka_gudel.core.losses import COST, ZERO_ONE, loss_named
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.ties import SAVED_TIES
from weka_gudel.core.weights import UNIFORM, WEIGHTINGS
from weka_gudel.errors import InputError, one_of
from weka_gudel.files import is_stream
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import is_model
from weka_gudel.learners.weka.pool import (
    DEFAULT_MEMBERS,
    DEFAULT_POOL,
    POOL_FOR_NUMBERS,
    default_pool,
)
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
    "loss_function": "squared predicts numbers.",
    "group": "Rows with one value here, such as a patient's, are drawn together. It is no feature.",
    "positive": "The class that --recall is to find; by default the rarer.",
    "stock": "Save Weka's own classes, not their compact equivalents. It changes no prediction.",
}


@with_options(*FITTING_OPTIONS, helps=_HELP, loss_function=ZERO_ONE.name)
def fit(
    data: str = flag("DATA", "An ARFF, CSV, Excel or Parquet file, sample:NAME or openml:ID.", ...),
    out: Path = flag("-o --out FILE.model", "The model file.", ...),
    learners: list[str] | None = flag(
        "-W --learner SPEC",
        f"A Weka learner to bag. Repeatable. Default: {joined(DEFAULT_POOL)}; for numbers, "
        f"{joined(POOL_FOR_NUMBERS)}.",
    ),
    members: str | None = flag(
        "-I --members N", f"The size of each learner's bag. Default: {DEFAULT_MEMBERS}."
    ),
    scheme: str | None = flag(
        "--scheme NAME", f"{STACKED} (the default), or for one learner: {', '.join(SCHEMES)}."
    ),
    weighting: str | None = flag(
        "--weighting NAME",
        f"For one learner, and by default for probabilistic voting: "
        f"{', '.join(name for name in WEIGHTINGS if name != 'ensemble')}. Default: uniform.",
    ),
    ties: str | None = flag("--ties RULE", "first (the default), as in Weka, or probability."),
    baseline: str | None = flag("--baseline SPEC", "Train this one Weka model, and no bag."),
    recall: str | None = flag(
        "--recall R", "Of two classes, find this share of the positive one, such as 0.8."
    ),
    overwrite: bool = OVERWRITE,
    **flags: Any,
) -> None:
    """Train on all of the data, and save a model for gudel predict, Python and Weka.

    Loading a model runs its code, so open only those that you trust.
    """
    if flags["loss_function"] is not None:
        one_of("loss function", flags["loss_function"], (ZERO_ONE.name, COST.name, "squared"))
    recipe = {"learners": learners or None, "members": members, "schemes": scheme}
    recipe |= {"weightings": weighting, "ties": ties}
    if baseline is None:
        options = _of_bags(given(flags), recipe)
    else:
        options = _of_baseline(baseline, given(flags), recipe | {"recall": recall})
    source = one_source(data)
    target = checked_target(
        out, [source.origin, flags["cost_matrix"]], is_model, overwrite, "a model"
    )
    jvm.start(options.heap)
    dataset = load(source, options)
    advise(dataset, options)
    check_costs(dataset, options)
    wanted, jobs = recall_of(dataset, options, recall), options.jobs or jvm.processors()
    with progress_bar(options.progress, "steps") as on_progress:
        trained = train(dataset, options, jobs, on_progress, not (learners or baseline))
        final = calibrated(trained, wanted, jobs)
        save_model(final.model, trained.options, target, final.notes)
    account = account_of(trained, final, target, command_to_validate(data, trained.asked))
    if is_stream(target):  # It may be standard output.
        tell(account, keep_lines=True)
    else:
        show(account)


def _of_bags(flags: dict[str, object], recipe: dict[str, Any]) -> Options:
    loss = loss_named(flags.get("loss_function"), flags.get("cost_matrix"))  # type: ignore[arg-type]
    if loss.is_for_numbers and (
        recipe["schemes"] not in (None, STACKED) or recipe["weightings"] or recipe["ties"]
    ):
        raise InputError("--scheme, --weighting and --ties are for classes. Numbers are stacked.")
    is_weighted = recipe["weightings"] not in (None, UNIFORM.name)
    usual = {
        "learners": default_pool(loss.is_for_numbers),
        "members": DEFAULT_MEMBERS,
        "schemes": "probabilistic" if is_weighted else STACKED,
        "weightings": UNIFORM.name,
        "ties": None
        if loss.is_for_numbers
        else one_of("tie rule", recipe["ties"] or SAVED_TIES[0], SAVED_TIES),
    }
    typed = {name: value for name, value in recipe.items() if value is not None}
    options = replace(Options.parse(flags | usual | typed), folds=None)
    if "learners" not in typed and not options.learned:
        name, flag = (
            ("schemes", "--scheme") if "schemes" in typed else ("weightings", "--weighting")
        )
        raise InputError(
            f"{flag} {typed[name]} is for one learner, and the default is a stack of several. "
            "Add -W."
        )
    if max(map(len, (options.members, options.schemes, options.weightings))) > 1:
        raise InputError("A model has one size, one scheme and one weighting.")
    if options.learned and recipe["ties"] in SAVED_TIES[1:]:
        raise InputError("A saved stack gives a tie to the first class. Leave --ties out.")
    check_savable(options)
    return options


def _of_baseline(spec: str, flags: dict[str, object], recipe: dict[str, Any]) -> Options:
    of_bags = recipe | {name: flags.get(name) for name in ("bag_percent", "bag_seed", "group")}
    if unfit := next((name for name, value in of_bags.items() if value is not None), None):
        flag = {"schemes": "--scheme", "weightings": "--weighting", "recall": "--recall"}
        raise InputError(
            f"{flag.get(unfit) or Option(unfit)} is for a bag, and --baseline trains one model. "
            "Leave one of them out."
        )
    # Weka's own class is a model by itself, as a compact member is not.
    options = Options.parse(flags | {"baselines": [spec], "stock": True})
    return replace(options, learners=(), folds=None)
