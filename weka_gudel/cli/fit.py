"""gudel fit"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel.benchmark.commands import command_to_validate
from weka_gudel.callers import Option
from weka_gudel.cli.console import OVERWRITE, flag, show, tell
from weka_gudel.cli.flags import checked_target, given, one_source, with_options
from weka_gudel.combiners.registry import STACKED, learns
from weka_gudel.core.losses import COST, ZERO_ONE
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.ties import SAVED_TIES
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.groups import with_only_date
from weka_gudel.data.reading import NONE
from weka_gudel.data.table import Kind
from weka_gudel.data.thinning import with_texts
from weka_gudel.errors import InputError, one_of
from weka_gudel.files import is_stream
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import is_model
from weka_gudel.loading import Given, advise, for_its_target, load
from weka_gudel.model.checks import check_costs
from weka_gudel.model.estimating import calibrated
from weka_gudel.model.files import check_savable, save_model
from weka_gudel.model.training import train
from weka_gudel.report.fitted import Account
from weka_gudel.report.progress import progress_bar
from weka_gudel.report.text import joined
from weka_gudel.spec.declarations import refuse_clashes
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.options import FITTING_OPTIONS, Options
from weka_gudel.spec.targets import CLASSES, NUMBERS, POOL_MEMBERS

_OF_BAGS = ("learners", "members", "schemes", "weightings", "ties", "recall", "precision", "time")
_CLASHES = {
    "baselines": ("trains one model and no bag", (*_OF_BAGS, "group", "bag_percent", "bag_seed")),
    "pool": ("is a stack of its own learners", ("learners", "baselines", "schemes", "weightings")),
}
_HELP = {
    "loss_function": "squared predicts numbers. That is the default for a target with many.",
    "group": "Rows with one value here, such as a patient's, are drawn together. It is no feature. "
    "By default many copies of rows become groups, and with none they do not.",
    "time": "Also measure on the latest rows by this column. Only the default model learns from "
    "it, if it holds dates. By default the only column of dates serves, and stays a feature; with "
    "none it does not serve.",
    "positive": "The class of --recall or --precision; by default the rarer.",
    "stock": "Save Weka's own classes, not their compact equivalents. It changes no prediction.",
}


@with_options(*FITTING_OPTIONS, helps=_HELP, loss_function=ZERO_ONE.name)
def fit(
    data: str = flag("DATA", "An ARFF, CSV, Excel or Parquet file, sample:NAME or openml:ID.", ...),
    out: Path = flag("-o --out FILE.model", "The model file.", ...),
    learners: list[str] | None = flag(
        "-W --learner SPEC",
        f"A Weka learner to bag. Repeatable. Default: {joined(CLASSES.pool)}; for numbers, "
        f"{joined(NUMBERS.pool)}.",
    ),
    members: str | None = flag(
        "-I --members N",
        f"The size of each learner's bag, or a list with one for each. Default: {POOL_MEMBERS}. "
        "The default's bags of LeafwiseTrees have 6, unless they are in such a list.",
    ),
    pool: bool = flag("--pool", "Train the default model, which has those learners.", False),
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
    precision: str | None = flag(
        "--precision P", "Or be right in this share of the rows that it flags as that class."
    ),
    overwrite: bool = OVERWRITE,
    output_format: str = flag("--format FORMAT", "table, or json for the estimates.", "table"),
    **flags: Any,
) -> None:
    """Train on all of the data, and save a model for gudel predict, Python and Weka.

    Loading a model runs its code, so open only those that you trust.
    """
    if flags["loss_function"] is not None:
        one_of("loss function", flags["loss_function"], (ZERO_ONE.name, COST.name, "squared"))
    one_of("format", output_format, ("table", "json"))
    recipe: dict[str, Any] = {"learners": learners or None, "members": members, "ties": ties}
    recipe |= {"baselines": baseline, "schemes": scheme, "weightings": weighting}
    recipe |= {"recall": recall, "precision": precision}
    source = one_source(data)
    inputs = source.origin, flags["cost_matrix"]

    def loaded(asked: Given) -> tuple[Options, ModelSpec, Path, Dataset]:
        options = Options.parse({name: asked[name] for name in asked if name not in recipe})
        spec = _spec_of(dict(asked), pool)
        target = checked_target(out, inputs, is_model, overwrite, "a model")
        jvm.start(options.heap)
        return options, spec, target, load(source, options, spec.learners)

    options, spec, target, dataset = for_its_target(loaded, recipe | given(flags))
    has_text = any(column.kind is Kind.TEXT for column in dataset.table.columns)
    if spec.is_default:  # So that no text is taken for an identifier.
        dataset = with_texts(dataset, np.arange(len(dataset.table)))
    dataset = dataset if options.time or baseline else with_only_date(dataset)
    advise(dataset, replace(options, folds=None))
    check_costs(dataset, spec.cost_matrix, scheme == "exponential")
    dataset = replace(dataset, table=replace(dataset.table, missing=options.missing))
    # A baseline is Weka's own class, which is a model by itself, as a compact member is not.
    jobs, stock = options.jobs or jvm.processors(), options.stock or baseline is not None
    with progress_bar(options.progress, "members") as on_progress:
        trained = train(spec, dataset, jobs, on_progress, stock)
        model, left_out = (
            calibrated(trained, jobs, on_progress) if spec.rules else (trained.model, None)
        )
        save_model(model, target)
    account = Account(model, trained.dataset, left_out)
    if output_format == "json":
        text = json.dumps(account.figures, indent=2) + "\n"
    else:
        text = account.text(
            target, ["gudel", *sys.argv[1:]], command_to_validate(data, spec, options, has_text)
        )
    if is_stream(target):  # It may be standard output.
        tell(text, keep_lines=True)
    else:
        show(text, for_people=output_format == "table")


def _spec_of(asked: dict[str, Any], is_pool: bool) -> ModelSpec:
    """Refuse flags that do not go together, or that ask for what no model file can hold."""
    typed = [name for name in asked if asked[name] not in (None, NONE)]
    refuse_clashes(typed + ["pool"] * is_pool, _CLASHES)
    spec = ModelSpec.parse(asked)
    if spec.rules and spec.is_default and not learns(spec.rules.scheme):
        name = "schemes" if "schemes" in typed else "weightings"
        raise InputError(
            f"{Option(name, asked[name])} is for one learner, and the default is a stack of "
            "several. Add -W."
        )
    if spec.rules and learns(spec.rules.scheme) and spec.rules.ties in SAVED_TIES[1:]:
        raise InputError("A saved stack gives a tie to the first class. Leave --ties out.")
    check_savable(spec)
    return spec
