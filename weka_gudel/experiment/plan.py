"""Everything that can be known and checked before the first model trains."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from weka_gudel._version import __version__
from weka_gudel.bridge import jvm
from weka_gudel.bridge.capabilities import check_capable
from weka_gudel.bridge.folds import training_size
from weka_gudel.bridge.training import Protocol
from weka_gudel.core.costs import EXPONENTIAL_IS_STUCK, checked_costs, leaves_exponential_stuck
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.sources import find_sources
from weka_gudel.errors import InputError, listed, quoted
from weka_gudel.experiment.loading import advise, load
from weka_gudel.experiment.models import Model, filter_for, models_of
from weka_gudel.experiment.options import Options
from weka_gudel.experiment.scoring import FoldTask
from weka_gudel.store.manifest import DatasetEntry, FoldId, Manifest

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    options: Options
    datasets: list[Dataset]
    # For each data set, since a filter may name its class column.
    models: list[list[Model]]
    manifest: Manifest

    def task(self, fold: FoldId) -> FoldTask:
        options = self.options
        return FoldTask(
            id=fold,
            model=self.models[fold.dataset][fold.model],
            protocol=Protocol(options.folds, options.split_percentage),
            seed=options.seed + fold.run - 1,
            instance_basis=options.basis if options.instances else None,
            keep_members=options.keep_members,
            curves=options.curves,
            loss=options.loss(),
        )

    def check_resumable(self, stored: Manifest) -> None:
        """Refuse to add to results that other settings, other data or another Weka made."""
        if differences := list(_differences(stored, self.manifest)):
            raise InputError(
                f"{self.options.out} holds other results, and stays as it is: "
                f"{'; '.join(differences)}. Choose another folder for -o."
            )


def make_plan(data: object, options: Options) -> Plan:
    sources = find_sources(data)
    if options.test is not None and len(sources) > 1:
        raise InputError(f"--test goes with one training set, but {len(sources)} were named.")
    if options.bag_seed != Options.bag_seed and (options.filters or options.label_noise):
        _log.warning("--bag-seed has no effect: with a filter or noise, Weka seeds the bag itself.")
    jvm.start(options.heap)
    unfiltered = models_of(options, None)
    learners = {model.entry.learner: model.recipe.learner for model in unfiltered}
    datasets, models = [], []
    for source in sources:
        datasets.append(dataset := load(source, options))
        _check_size(dataset, options)
        _check_costs(dataset, options)
        data_filter = filter_for(options, dataset)
        check_capable(learners, data_filter, dataset)
        advise(dataset, options)
        models.append(unfiltered if data_filter is None else models_of(options, data_filter))
    return Plan(options, datasets, models, _manifest(options, datasets, unfiltered))


def _check_costs(dataset: Dataset, options: Options) -> None:
    try:
        costs = checked_costs(options.cost_matrix, len(dataset.classes))
    except InputError as error:
        raise InputError(f"{dataset.table.source}: {error}") from None
    if costs is not None and "exponential" in options.schemes and leaves_exponential_stuck(costs):
        _log.warning("%s: %s", dataset.table.source, EXPONENTIAL_IS_STUCK)


def _check_size(dataset: Dataset, options: Options) -> None:
    source, rows = dataset.table.source, len(dataset.table)
    for table in (dataset.table, dataset.test_table):
        if not table.weights[is_labelled(dataset.labels(table))].any():
            raise InputError(f"{table.source} has no labelled rows with a weight above 0.")
    training_rows = rows
    if options.folds is not None:
        if rows < options.folds:
            raise InputError(
                f"{source} has {rows} rows, too few for {options.folds} folds. "
                f"Give --folds {rows} or fewer."
            )
        training_rows = rows * (options.folds - 1) // options.folds
    elif options.split_percentage is not None:
        training_rows = training_size(rows, options.split_percentage)
        if training_rows in (0, rows):
            raise InputError(
                f"{source}: a split at {options.split_percentage:g}% of {rows} rows leaves one "
                "side empty."
            )
    if training_rows * options.bag_percent < 100:
        raise InputError(
            f"{source}: --bag-percent {options.bag_percent} of {training_rows} training rows "
            "leaves a member no rows."
        )


def _manifest(options: Options, datasets: list[Dataset], models: list[Model]) -> Manifest:
    found = jvm.versions()
    return Manifest(
        settings=options.settings(),
        datasets=[
            DatasetEntry(
                name=dataset.name,
                source=dataset.table.source,
                test_source=None if dataset.test is None else dataset.test.source,
                sha256=dataset.digest,
                rows=len(dataset.table),
                classes=list(dataset.classes),
            )
            for dataset in datasets
        ],
        models=[model.entry for model in models],
        runs=options.runs,
        folds=options.folds or 1,
        versions={"weka_gudel": __version__, "weka": found["weka"], "java": found["java"]},
    )


def _differences(stored: Manifest, wanted: Manifest) -> Iterator[str]:
    # A setting that is newer than the folder had its default then.
    settings = Options().settings() | stored.settings
    for key, value in settings.items():
        if value != wanted.settings.get(key):
            yield f"{key} was {_shown(value)} and is now {_shown(wanted.settings.get(key))}"
    before = {dataset.name: dataset.sha256 for dataset in stored.datasets}
    now = {dataset.name: dataset.sha256 for dataset in wanted.datasets}
    if gone := [name for name in before if name not in now]:
        yield f"its data included {listed(gone)}"
    if new := [name for name in now if name not in before]:
        yield f"its data did not include {listed(new)}"
    if not gone and not new and list(before) != list(now):
        yield f"its data came in the order {listed(before)}"
    if changed := [name for name in now if before.get(name, now[name]) != now[name]]:
        yield f"the data of {listed(changed)} has changed"
    if stored.versions["weka"] != wanted.versions["weka"]:
        yield f"Weka was {stored.versions['weka']} and is now {wanted.versions['weka']}"


def _shown(value: object) -> str:
    if value is None or value == []:
        return "not set"
    return quoted(",".join(map(str, value)) if isinstance(value, list) else value)
