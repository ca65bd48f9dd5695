"""Whether what is asked suits the models and the data. All of it is known before training."""

import math
from collections.abc import Iterable

from weka_gudel.callers import Option, overrides
from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.custom import CustomCombiner
from weka_gudel.core.arrays import is_labelled
from weka_gudel.core.costs import EXPONENTIAL_IS_STUCK, checked_costs, leaves_exponential_stuck
from weka_gudel.core.metrics import METRICS, RESOURCES, Metric
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import reads_text
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.learners.validation import check_data
from weka_gudel.learners.weka.capabilities import idle_filters
from weka_gudel.learners.weka.specs import FILTER, resolve
from weka_gudel.spec.custom import check_method
from weka_gudel.spec.keys import MEANS, ModelKey, Use
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request

_J48 = "weka.classifiers.trees.J48"


def check_combiners(manifest: Manifest) -> None:
    """Refuse one that needs what the loss or a model cannot give."""
    for request in manifest.requests:
        for model, voting in request.voted:
            _check_loss(combiner := request.combiner(voting), request)
            if not model.is_default_pool:
                _check_model(combiner, model, request.options, manifest)


def _check_loss(combiner: Combiner, request: Request) -> None:
    if combiner.pools and request.is_bvd:
        raise InputError(f"bvd does not take {combiner}. gudel run does.")
    if combiner.learns and not (request.loss.has_schemes or request.loss.is_for_numbers):
        raise InputError(
            f"The loss function {request.loss.name!r} combines the members itself, so it cannot "
            f"go with {combiner}. Use {Option('metrics', 'log_loss,brier')}."
        )
    if isinstance(combiner, CustomCombiner) and combiner.template is not None:
        method = "predict" if request.loss.is_for_numbers else "predict_proba"
        if request.loss.is_for_numbers and combiner.name in MEANS:
            raise InputError(f"The name {quoted(combiner.name)} is taken. Rename your combiner.")
        check_method(combiner.template, combiner.name, method, "proba", "X")


def _check_model(combiner: Combiner, model: ModelKey, options: Options, manifest: Manifest) -> None:
    required, name = combiner.requires(None), quoted(model.learner)
    who = f"{combiner}" if combiner.learns else f"the weighting {quoted(combiner.weighting.name)}"
    who, is_opened = who[0].upper() + who[1:], model.use is Use.OPENED
    if combiner.weighting.needs_accuracy and options.loss.is_for_numbers:
        raise InputError(f"{who} needs classes, so it does not go with a numeric target.")
    if (required.accuracy or required.out_of_bag) and is_opened and options.is_filtered:
        raise InputError(
            f"{who} does not go with a filtered {Option('ensembles')}. Give {Option('learners')}."
        )
    # A folder of format 1 does not say what its learners are.
    commands = filter(None, map(manifest.commands.get, model.learners))
    if required.leaf_counts and any(command.class_name != _J48 for command in commands):
        raise InputError(
            f"The scheme {combiner.name!r} needs bagged J48's leaf counts, which {name} lacks. "
            f"Give one with {Option('learners')}."
        )
    ensemble = manifest.ensembles.get(model.learner) if is_opened else None
    needs_bootstraps = required.out_of_bag or combiner.weighting.needs_bootstraps
    if needs_bootstraps and ensemble and not ensemble.draws_bootstraps:
        raise InputError(
            f"{who} needs bootstraps, to learn from the rows that they leave out, and {name} has "
            f"no bootstraps. Give it as {Option('baselines')}, or bag it with {Option('learners')}."
        )


def check_metrics(metrics: Iterable[str], entries: Iterable[DatasetEntry]) -> None:
    metrics = list(metrics)
    for entry in entries:
        for name in metrics:
            check_metric(METRICS[name], entry)
        is_open = entry.positive is None and len(entry.classes) == 2 and entry.counts
        if is_open and any(METRICS[name].has_positive for name in metrics):
            log.warning(
                "%s: the positive class is the rarer one, %s%s.",
                *(entry.name, quoted(entry.classes[entry.rarest]), overrides("positive")),
            )


def check_metric(metric: Metric, entry: DatasetEntry) -> None:
    if metric.is_for_numbers == bool(entry.classes):
        needs, has = (
            ("a numeric target", "has classes") if entry.classes else ("classes", "is numeric")
        )
        raise InputError(
            f"The metric {quoted(metric.name)} needs {needs}, but the target of {entry.name} {has}."
        )


def check_dataset(
    dataset: Dataset, manifest: Manifest, options: Options, training_rows: int
) -> None:
    """`training_rows` is the fewest that a model gets."""
    source, percent = dataset.table.source, options.bag_percent
    if training_rows * percent < 100:
        raise InputError(
            f"{source}: {Option('bag_percent', percent)} of {training_rows} training rows leaves "
            "a member no rows."
        )
    # As many as the smallest bag can be expected to leave out.
    labelled = training_rows * is_labelled(dataset.labels(dataset.table)).mean()
    for model, voting in manifest.span.voted:
        size = min(options.members) if model.is_bag else math.inf
        left_out = round(labelled * (1 - (1 - math.exp(-percent / 100)) ** size))
        manifest.span.combiner(voting).check(source, len(dataset.classes), left_out)
    commands = {learner: manifest.commands[learner.spec] for learner in options.all_learners}
    needs_shares = bool(dataset.classes and manifest.span.tallied - RESOURCES.keys())
    for data_filter in manifest.filters_on(dataset.name):
        check_data(commands, data_filter, dataset, needs_shares)
    _warn_of_idle_filters(dataset, options)


def _warn_of_idle_filters(dataset: Dataset, options: Options) -> None:
    filters = {
        spec: resolve(spec, FILTER) for spec in options.filters_at(options.filter_settings[0])
    }
    for spec in idle_filters(filters, dataset):
        if filters[spec].class_name != "weka.filters.AllFilter":
            remedy = (
                f" Name the columns of text with {Option('text')}." if reads_text([spec]) else ""
            )
            where = dataset.table.source
            log.warning("%s: the filter %s changes nothing here.%s", where, quoted(spec), remedy)


def check_costs(dataset: Dataset, options: Options) -> None:
    try:
        costs = checked_costs(options.cost_matrix, dataset.classes)
    except InputError as error:
        raise InputError(f"{dataset.table.source}: {error}") from None
    is_declared = dataset.table.names[dataset.class_index] not in dataset.table.undeclared
    if isinstance(options.cost_matrix, tuple) and not is_declared:
        log.warning(
            "%s: %s, in which order the labels first appear. Costs can also go by label.",
            *(dataset.table.source, order_of(dataset.classes)),
        )
    if costs is not None and "exponential" in options.schemes and leaves_exponential_stuck(costs):
        log.warning("%s: %s", dataset.table.source, EXPONENTIAL_IS_STUCK)


def check_labelled(dataset: Dataset) -> None:
    for table in (dataset.table, dataset.test_table):
        if not table.weights[is_labelled(dataset.labels(table))].any():
            raise InputError(f"{table.source} has no labelled rows with a weight above 0.")


def note_copies(entries: Iterable[DatasetEntry]) -> None:
    firsts: dict[object, str] = {}
    for entry in entries:
        if (first := firsts.setdefault(entry.digest, entry.name)) != entry.name:
            log.warning("%s has the same data as %s, so tests count only one.", entry.name, first)
