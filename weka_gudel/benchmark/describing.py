"""From a request and its data to their manifest."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from weka_gudel._version import __version__
from weka_gudel.benchmark.checks import check_combiners
from weka_gudel.callers import Option
from weka_gudel.combiners.dry_run import fingerprints
from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind, marked
from weka_gudel.data.thinning import can_be_thinned
from weka_gudel.errors import InputError, listed, one_of
from weka_gudel.learners.leafwise.learner import LEAFWISE
from weka_gudel.learners.recipe import Command, EnsembleEntry, join_options
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.revisions import revision_of
from weka_gudel.learners.weka.specs import FILTER, resolve, version_id
from weka_gudel.spec.declarations import Scope
from weka_gudel.spec.keys import POOL
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.options import ENSEMBLE_WEIGHTINGS, Options
from weka_gudel.spec.request import Request, spanning
from weka_gudel.spec.revisions import OF_FILTERS, OF_FORMULAS, of_learner
from weka_gudel.spec.targets import target_of
from weka_gudel.spec.weka_keys import command_of, wrapping_classes

# A file with more gaps between its rows than this would swell the manifest.
_MOST_JUMPS = 1000


def manifest_for(request: Request, options: Options) -> Manifest:
    """Check the learners in Weka, and make a manifest that has no data yet."""
    jvm.start(options.heap)
    found, requests = jvm.versions(), [request]
    commands = {learner.spec: learner.command() for learner in options.all_learners}
    if options.has_default_weightings:
        bags = request.changed(ensembles=(), baselines=())
        requests = [
            bags,
            request.changed(learners=(), pool=False, weightings=ENSEMBLE_WEIGHTINGS, curves=False),
        ]
    ensembles = options.expanded(options.ensembles)
    described = {one.spec: one.describe_ensemble(commands[one.spec]) for one in ensembles}
    if options.pool:
        pool = ModelSpec.parse(
            {"loss_function": target_of(options.loss).loss.name}
            | options.at(options.first_setting).within(Scope.BAGS)
        )
        commands[POOL] = command_of(pool, commands)
        described[POOL] = EnsembleEntry(sum(pool.sizes), True, None, [*map(str, pool.learners)])
    manifest = Manifest(
        requests=tuple(requests),
        datasets={},
        models=tuple(spanning(requests).results),
        folds=request.options.folds or 1,
        versions={
            "weka_gudel": __version__,
            "weka": found["weka"],
            "java": found["java"],
            "scikit-learn": version("scikit-learn"),
        },
        commands=commands,
        ensembles=described,
        filters={},
        version_ids={name: version_id(name) for name in wrapping_classes(options)},
        revisions=OF_FORMULAS | fingerprints(options.customs) | revisions_here(options, commands),
    )
    check_combiners(manifest)
    return manifest


def revisions_here(options: Options, commands: dict[str, Command]) -> dict[str, str]:
    """The versions of the learners and filters that this process would run."""
    wekas = (learner.spec for learner in options.all_learners if learner.runs_in_weka)
    found = {of_learner(spec): revision_of([commands[spec]]) for spec in wekas}
    if options.pool:
        found[of_learner(POOL)] = revision_of(
            commands[spec] for spec in target_of(options.loss).pool
        )
    for name in (name for name in found if name == of_learner(POOL) or LEAFWISE in name):
        found[name] += f" LightGBM {version('lightgbm').rpartition('.')[0]}"
    specs = (spec for setting in options.filter_settings for spec in options.at(setting).filters)
    found[OF_FILTERS] = revision_of((resolve(spec, FILTER) for spec in specs), are_filters=True)
    return {name: revision for name, revision in found.items() if revision}


def filter_for(options: Options, dataset: Dataset) -> Command | None:
    """Label noise and the user's filters as one, so that a row's command line holds them all."""
    specs = list(options.filters)
    if options.label_noise:
        is_last = dataset.class_index == len(dataset.table.columns) - 1
        column = "last" if is_last else dataset.class_index + 1
        specs.insert(0, f"unsupervised.attribute.AddNoise -C {column} -P {options.label_noise}")
    filters = [resolve(spec, FILTER) for spec in specs]
    if len(filters) < 2:
        return next(iter(filters), None)
    words = (word for command in filters for word in ("-F", str(command)))
    return resolve(join_options(("weka.filters.MultiFilter", *words)), FILTER)


def entry_of(dataset: Dataset, options: Options, own: Iterable[str]) -> DatasetEntry:
    """`own` names the options that the data set has for itself."""
    table = dataset.table
    kinds = [
        column.kind for index, column in enumerate(table.columns) if index != dataset.class_index
    ]
    gaps = int((marked(table.values, np.isnan)[1] != dataset.class_index).sum())
    return DatasetEntry(
        name=dataset.name,
        source=dataset.table.source,
        test_source=None if dataset.test is None else dataset.test.source,
        sha256=dataset.digest,
        rows=len(dataset.table),
        classes=list(dataset.classes),
        counts=dataset.class_sizes,
        group=dataset.groups and dataset.groups.column,
        bag_groups=dataset.groups and options.bag_groups is not False,
        subjects=next((one.column for one in dataset.subjects), None),
        identifiers=list(dataset.identifiers),
        time=dataset.times and dataset.times.column,
        fold_column=dataset.folds and dataset.folds.column,
        folds=dataset.folds and dataset.folds.size,
        options={name: getattr(options, name) for name in own},
        lines=_jumps(dataset.test_table.lines),
        numeric_columns=kinds.count(Kind.NUMERIC),
        other_columns=len(kinds) - kinds.count(Kind.NUMERIC),
        missing_share=gaps / max(1, len(table) * len(kinds)),
        can_be_thinned=can_be_thinned(dataset),
        has_wekas_class=dataset.class_index == len(kinds)
        and table.names[-1] not in table.undeclared,
    )


def with_positive(
    entries: dict[str, DatasetEntry], positive: str | None
) -> dict[str, DatasetEntry]:
    """`positive` holds for each data set of two classes that does not name its own."""
    labels = {name: entry.options.get("positive", positive) for name, entry in entries.items()}
    has_use = any(len(entry.classes) == 2 for entry in entries.values())
    for name, entry in entries.items():
        if labels[name] is None:
            continue
        if len(entry.classes) == 2:
            one_of(f"positive label for {name}:", labels[name], entry.classes)
        elif "positive" in entry.options or not has_use:
            has = f"the classes {listed(entry.classes)}" if entry.classes else "a numeric target"
            raise InputError(
                f"{Option('positive')} needs two classes, but {name} has {has}. With more, a "
                "metric is a mean over the classes, and gudel inspect shows each."
            )
    return {
        name: replace(entry, positive=labels[name] if len(entry.classes) == 2 else None)
        for name, entry in entries.items()
    }


def _jumps(lines: Ints | None) -> list[list[int]]:
    if lines is None:
        return []
    rows = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
    return np.column_stack([rows, lines[rows]]).tolist() if len(rows) <= _MOST_JUMPS else []
