"""Everything that can be known and checked before the first model trains."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any

from weka_gudel.benchmark.checks import (
    check_dataset,
    check_metrics,
    dry_run,
    note_copies,
)
from weka_gudel.benchmark.describing import entry_of, filter_for, manifest_for, with_positive
from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.callers import Option
from weka_gudel.core.losses import COST, LOSSES, ZERO_ONE
from weka_gudel.core.metrics import RESOURCES
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.groups import about_dates
from weka_gudel.data.sources import Source, find_sources
from weka_gudel.errors import InputError, NumericTargetError, deferring, log, one_of
from weka_gudel.files import MANIFEST
from weka_gudel.learners.validation import try_learner
from weka_gudel.learners.weka.capabilities import row_changes
from weka_gudel.loading import Given, advise, for_its_target, load
from weka_gudel.model.checks import check_costs, check_labelled
from weka_gudel.spec import parsers
from weka_gudel.spec.config import Invocation
from weka_gudel.spec.manifest import LEAKS, DatasetEntry, Manifest
from weka_gudel.spec.options import BVD_OPTIONS, Options
from weka_gudel.spec.request import Request
from weka_gudel.spec.revisions import of_judging, of_ordering, of_stacking
from weka_gudel.store.manifest_file import read_manifest
from weka_gudel.store.upgrading import as_read_before, as_spelled_in, as_stored, without_class_code

DEFAULT_TRIALS = 100
_MOST_NOTICES = 20


@dataclass(frozen=True)
class Plan:
    """The manifest says what is asked, and `options` where and with what means it is done.

    Without `datasets`, only stored fits serve. `needs_measures` says whether anything can read the
    Experimenter's columns, which take a third of a small fold's time. If it `may_lack_fits`,
    the folds without one stay as they are.
    """

    manifest: Manifest
    options: Options
    datasets: dict[str, Dataset]
    needs_measures: bool = True
    may_lack_fits: bool = False

    @property
    def can_train(self) -> bool:
        return bool(self.datasets)


def plan_run(invocation: Invocation) -> Plan:
    """The plan of `run`, for classes or for numbers."""

    def planned(given: Given) -> Plan:
        options = invocation.options if given is invocation.given else Options.parse(given)
        return make_plan(invocation.data, options)

    return for_its_target(planned, invocation.given)


def make_plan(data: object, options: Options, **changes: Any) -> Plan:
    """The request has these `changes` to the options."""
    sources = find_sources(data)
    if options.test is not None and len(sources) > 1:
        raise InputError(
            f"{Option('test')} goes with one training set, but {len(sources)} were named."
        )
    if options.bag_seed != Options.bag_seed and options.is_filtered:
        log.warning(
            f"{Option('bag_seed')} has no effect: with a filter or noise, Weka seeds the bag "
            "itself."
        )
    stored = None
    if options.out and (options.out / MANIFEST).is_file():
        options = as_spelled_in(stored := read_manifest(options.out / MANIFEST), options)
    request = Request(tuple(source.name for source in sources), options.stored()).changed(**changes)
    manifest, datasets = manifest_for(request, options), {}
    manifest.commands.update(without_class_code(manifest, stored) if stored else ())
    for source, own in [(source, _options_of(source, options)) for source in sources]:
        try:
            with deferring() as notices:
                datasets[source.name] = _added(source, own, manifest, stored)
        except NumericTargetError as error:  # The first data set decides for all.
            raise InputError(error.cause, *error.remedies) if datasets else error from None
        manifest.datasets[source.name] = _with_notices(manifest.datasets[source.name], notices)
    if options.bag_groups and not any(entry.group for entry in manifest.datasets.values()):
        raise InputError(
            f"{Option('bag_groups', True)} needs the column of the groups. Name it with "
            f"{Option('group')}."
        )
    manifest.datasets.update(with_positive(manifest.datasets, options.positive))
    check_metrics(manifest.span.metrics.values(), manifest.datasets.values())
    note_copies(manifest.datasets.values())
    dry_run(manifest)
    for learner, setting in product(options.all_learners, options.filter_settings):
        filters = {name: manifest.filters[manifest.filter_key(name, setting)] for name in datasets}
        try_learner(learner, manifest.commands[learner.spec], filters, [*datasets.values()])
    if not RESOURCES.keys().isdisjoint(
        (*options.metrics, *(stored.options.metrics if stored else ()))
    ):
        options = replace(options, jobs=1)  # Nothing else may run while a model is timed.
    return Plan(manifest, options, datasets)


def _added(source: Source, given: Options, manifest: Manifest, stored: Manifest | None) -> Dataset:
    """Read and check a data set, and describe it in the manifest. `stored` is the folder's."""
    options = as_read_before(source, given, stored)
    dataset, name = load(source, options), source.name
    own = [*source.options, *("use", "group") * (options is not given)]
    entry = manifest.datasets[name] = as_stored(
        entry_of(dataset, options, own), dataset, options, stored
    )
    filters = {
        manifest.filter_key(name, setting): filter_for(options.at(setting), dataset)
        for setting in options.filter_settings
    }
    manifest.filters.update(filters)
    check_labelled(dataset)
    resampling = resampling_of(manifest, name)
    rows = resampling.least_training_rows(dataset)
    check_costs(dataset, options.cost_matrix, "exponential" in options.schemes)
    check_dataset(dataset, manifest, options, rows)
    changes = {key: row_changes(data_filter, dataset) for key, data_filter in filters.items()}
    for revision, causes in ((of_judging(name), LEAKS), (of_stacking(name), {"weighs"})):
        if causes.intersection(chain(*changes.values())):
            manifest.revisions[revision] = "2"
    manifest.revisions.update({of_ordering(name): "2"} if dataset.times else {})
    folds = entry.folds if resampling.folds == manifest.folds else resampling.folds
    manifest.datasets[name] = replace(
        entry, folds=folds, was_searched=options is given, row_changes=changes
    )
    advise(dataset, options)
    if resampling.is_shuffled and (notice := about_dates(dataset)):
        log.warning("%s", notice)
    return dataset


def plan_bvd(data: object, trials: object, given: Mapping[str, object]) -> Plan:
    """The plan of `bvd`: a study whose runs are trials on subsamples."""
    for name in given:
        one_of("option", name, BVD_OPTIONS)
    losses = [name for name, loss in LOSSES.items() if loss is not COST]
    one_of("loss function", given.get("loss_function") or ZERO_ONE.name, losses)
    runs = parsers.whole(2, 10_000)(Option("trials"), trials)
    # The held-out third is a fold of three, so the notices about folds apply.
    options = Options.parse({**given, "runs": runs, "folds": 3, "weightings": "uniform"})
    if len(options.ties) > 1:
        raise InputError("bvd takes one tie rule.")
    return make_plan(data, options, folds=None, bvd_members=max(options.members))


def _options_of(source: Source, options: Options) -> Options:
    try:
        return options.for_dataset(source.options)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None


def _with_notices(entry: DatasetEntry, given: list[logging.LogRecord]) -> DatasetEntry:
    """They name the data set and not its files, whose paths a published folder may not show."""
    notices = [notice.getMessage() for notice in given if notice.levelno >= logging.WARNING]
    for path, name in ((entry.test_source, f"{entry.name}'s test set"), (entry.source, entry.name)):
        notices = [notice.replace(path, name) for notice in notices] if path else notices
    return replace(entry, notices=notices[:_MOST_NOTICES])
