"""Whether a data set suits what is asked of it."""

import logging

from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.core.costs import EXPONENTIAL_IS_STUCK, checked_costs, leaves_exponential_stuck
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.texts import reads_text
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.learners.weka.capabilities import check_capable, idle_filters
from weka_gudel.learners.weka.specs import FILTER, resolve
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.stacking import check_rows_to_stack, check_stackable

_log = logging.getLogger(__name__)


def check_dataset(dataset: Dataset, manifest: Manifest, options: Options) -> None:
    check_labelled(dataset)
    rows = resampling_of(manifest, dataset.name).least_training_rows(dataset)
    check_training_rows(dataset, manifest, rows)
    check_costs(dataset, options)
    wekas = {spec: own for spec, own in manifest.learners.items() if not is_sklearn(spec)}
    check_capable(wekas, manifest.filters[dataset.name], dataset)
    _warn_of_idle_filters(dataset, options)
    for spec in filter(is_sklearn, dict.fromkeys(options.specs)):
        from weka_gudel.learners.sklearn.specs import shortcomings

        has_weights = bool((dataset.table.weights != 1).any())
        for lack in shortcomings(spec, has_weights, bool(manifest.span.tallied)):
            _log.warning("%s: %s %s.", dataset.name, quoted(spec), lack)


def _warn_of_idle_filters(dataset: Dataset, options: Options) -> None:
    filters = {spec: resolve(spec, FILTER) for spec in options.filters}
    for spec in idle_filters(filters, dataset):
        if filters[spec].class_name != "weka.filters.AllFilter":
            remedy = " Name the columns of text with --text." if reads_text([spec]) else ""
            where = dataset.table.source
            _log.warning("%s: the filter %s changes nothing here.%s", where, quoted(spec), remedy)


def check_costs(dataset: Dataset, options: Options) -> None:
    try:
        costs = checked_costs(options.cost_matrix, dataset.classes)
    except InputError as error:
        raise InputError(f"{dataset.table.source}: {error}") from None
    is_declared = dataset.table.names[dataset.class_index] not in dataset.table.undeclared
    if isinstance(options.cost_matrix, tuple) and not is_declared:
        _log.warning(
            "%s: %s, in which order the labels first appear. Costs can also go by label.",
            *(dataset.table.source, order_of(dataset.classes)),
        )
    if costs is not None and "exponential" in options.schemes and leaves_exponential_stuck(costs):
        _log.warning("%s: %s", dataset.table.source, EXPONENTIAL_IS_STUCK)


def check_labelled(dataset: Dataset) -> None:
    for table in (dataset.table, dataset.test_table):
        if not table.weights[is_labelled(dataset.labels(table))].any():
            raise InputError(f"{table.source} has no labelled rows with a weight above 0.")


def check_training_rows(dataset: Dataset, manifest: Manifest, rows: int) -> None:
    """Whether the bags, and any stack, can be learned from so many of the data's rows."""
    source, percent = dataset.table.source, manifest.settings["bag_percent"]
    if rows * percent < 100:
        raise InputError(
            f"{source}: --bag-percent {percent} of {rows} training rows leaves a member no rows."
        )
    labelled = is_labelled(dataset.labels(dataset.table)).mean()
    check_rows_to_stack(manifest.span, source, rows * labelled)
    check_stackable(manifest.span, manifest)
