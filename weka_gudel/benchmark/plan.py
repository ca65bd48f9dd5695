"""Everything that can be known and checked before the first model trains."""

import logging
from dataclasses import dataclass

from weka_gudel._version import __version__
from weka_gudel.benchmark.learners import command_of, ensemble_of, filter_for
from weka_gudel.benchmark.notices import kept_notices
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.sources import Source, find_sources
from weka_gudel.errors import InputError
from weka_gudel.learners.validation import try_learners
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.specs import version_id
from weka_gudel.loading import advise, load
from weka_gudel.spec.checks import check_dataset
from weka_gudel.spec.combining import Own, check_askable
from weka_gudel.spec.dry_run import fingerprints, rehearse
from weka_gudel.spec.entries import as_stored, entry_of, with_notices
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.metrics import check_metrics, with_positive
from weka_gudel.spec.options import ENSEMBLE_WEIGHTINGS, Options, key_of
from weka_gudel.spec.request import Request, spanning
from weka_gudel.spec.weka_keys import wrapping_classes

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
    each = [_options_of(source, options) for source in sources]
    request = Request(tuple(source.name for source in sources), options.settings() | settings)
    manifest, datasets = manifest_for(request, options), {}
    for source, own in zip(sources, each, strict=True):
        with kept_notices() as notices:
            datasets[source.name] = dataset = load(source, own)
            given = {key_of(name): own.settings()[key_of(name)] for name in source.options}
            entry = as_stored(entry_of(dataset, given), dataset, options.out)
            manifest.datasets[dataset.name] = entry
            manifest.filters[dataset.name] = filter_for(own, dataset)
            check_dataset(dataset, manifest, own)
            advise(dataset, own)
        manifest.datasets[dataset.name] = with_notices(entry, notices)
    manifest.datasets.update(with_positive(manifest.datasets, options.positive))
    check_metrics(options.metrics, manifest.datasets.values())
    rehearse(manifest, options.own_functions())
    try_learners(manifest, options.specs, list(datasets.values()))
    return Plan(manifest, options, options.own_functions(), datasets)


def manifest_for(request: Request, options: Options) -> Manifest:
    """With the learners checked, and as yet no data."""
    jvm.start(options.heap)
    found = jvm.versions()
    learners = {str(spec): command_of(spec) for spec in options.specs}
    requests = [request]
    if options.has_default_weightings:
        others = {"weightings": list(ENSEMBLE_WEIGHTINGS), "curves": False}
        bags = request.changed(ensembles=[], baselines=[])
        requests = [bags, request.changed(learners=[], **others)]
    manifest = Manifest(
        requests=tuple(requests),
        datasets={},
        models=tuple(spanning(requests).results),
        folds=request.settings["folds"] or 1,
        versions={"weka_gudel": __version__, "weka": found["weka"], "java": found["java"]},
        learners=learners,
        ensembles={str(spec): ensemble_of(spec, learners[spec]) for spec in options.ensembles},
        filters={},
        version_ids={name: version_id(name) for name in wrapping_classes(request)},
        functions=fingerprints(options.own_functions()),
    )
    for own in requests:
        check_askable(own, manifest)
    return manifest


def _options_of(source: Source, options: Options) -> Options:
    try:
        return options.for_dataset(source.options)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None
