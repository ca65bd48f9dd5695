"""Everything that can be known and checked before the first model trains."""

import logging
from dataclasses import dataclass

from weka_gudel._version import __version__
from weka_gudel.bridge import jvm
from weka_gudel.bridge.capabilities import check_capable, idle_filters
from weka_gudel.bridge.learners import FILTER, resolve, version_id
from weka_gudel.bridge.saved import describe_ensemble
from weka_gudel.core.costs import EXPONENTIAL_IS_STUCK, checked_costs, leaves_exponential_stuck
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.sources import find_sources
from weka_gudel.data.texts import reads_text
from weka_gudel.errors import InputError, quoted
from weka_gudel.experiment.combining import Own, check_askable
from weka_gudel.experiment.learners import filter_for
from weka_gudel.experiment.loading import advise, load
from weka_gudel.experiment.options import Options
from weka_gudel.experiment.rehearsal import fingerprints, rehearse
from weka_gudel.experiment.resampling import resampling_of
from weka_gudel.experiment.trying import try_learners
from weka_gudel.experiment.weka_keys import wrapping_classes
from weka_gudel.store.manifest import DatasetEntry, Manifest
from weka_gudel.store.request import Request

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """The manifest says what is asked, and `options` where and with what means it is done.

    Without `datasets`, only stored fits serve.
    """

    manifest: Manifest
    options: Options
    own: Own
    datasets: dict[str, Dataset]

    @property
    def can_train(self) -> bool:
        return bool(self.datasets)


def make_plan(data: object, options: Options, **settings: object) -> Plan:
    """`settings` go beyond those of the options."""
    sources = find_sources(data)
    if options.test is not None and len(sources) > 1:
        raise InputError(f"--test goes with one training set, but {len(sources)} were named.")
    if options.bag_seed != Options.bag_seed and (options.filters or options.label_noise):
        _log.warning("--bag-seed has no effect: with a filter or noise, Weka seeds the bag itself.")
    request = Request(tuple(source.name for source in sources), options.settings() | settings)
    manifest, datasets = manifest_for(request, options), {}
    for source in sources:
        datasets[source.name] = dataset = load(source, options)
        _check_size(dataset, request)
        _check_costs(dataset, options)
        manifest.filters[dataset.name] = data_filter = filter_for(options, dataset)
        check_capable(manifest.learners, data_filter, dataset)
        advise(dataset, options)
        _warn_of_idle_filters(dataset, options)
        manifest.datasets[dataset.name] = entry_of(dataset)
    rehearse(manifest, options.own_functions())
    try_learners(manifest, list(datasets.values()))
    return Plan(manifest, options, options.own_functions(), datasets)


def manifest_for(request: Request, options: Options) -> Manifest:
    """With the learners checked by Weka, and as yet no data."""
    jvm.start(options.heap)
    found = jvm.versions()
    learners = {spec: resolve(spec) for spec in request.specs}
    manifest = Manifest(
        requests=(request,),
        datasets={},
        models=tuple(request.results),
        folds=resampling_of(request.settings).folds,
        versions={"weka_gudel": __version__, "weka": found["weka"], "java": found["java"]},
        learners=learners,
        ensembles={spec: describe_ensemble(spec, learners[spec]) for spec in options.ensembles},
        filters={},
        version_ids={name: version_id(name) for name in wrapping_classes(request)},
        functions=fingerprints(options.own_functions()),
    )
    check_askable(request, manifest)
    return manifest


def _warn_of_idle_filters(dataset: Dataset, options: Options) -> None:
    filters = {spec: resolve(spec, FILTER) for spec in options.filters}
    for spec in idle_filters(filters, dataset):
        if filters[spec].class_name != "weka.filters.AllFilter":
            remedy = " Name the columns of text with --text." if reads_text([spec]) else ""
            where = dataset.table.source
            _log.warning("%s: the filter %s changes nothing here.%s", where, quoted(spec), remedy)


def _check_costs(dataset: Dataset, options: Options) -> None:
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


def _check_size(dataset: Dataset, request: Request) -> None:
    for table in (dataset.table, dataset.test_table):
        if not table.weights[is_labelled(dataset.labels(table))].any():
            raise InputError(f"{table.source} has no labelled rows with a weight above 0.")
    source, percent = dataset.table.source, request.settings["bag_percent"]
    rows = resampling_of(request.settings).least_training_rows(len(dataset.table), source)
    if rows * percent < 100:
        raise InputError(
            f"{source}: --bag-percent {percent} of {rows} training rows leaves a member no rows."
        )


def entry_of(dataset: Dataset) -> DatasetEntry:
    return DatasetEntry(
        name=dataset.name,
        source=dataset.table.source,
        test_source=None if dataset.test is None else dataset.test.source,
        sha256=dataset.digest,
        rows=len(dataset.table),
        classes=list(dataset.classes),
    )
