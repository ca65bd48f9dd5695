"""Whether a study's questions suit its models and its data. All of it is known before training."""

from collections.abc import Collection, Iterable
from typing import TypeGuard

from weka_gudel.callers import Option, overrides
from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.dry_run import try_out
from weka_gudel.core.custom import Custom
from weka_gudel.core.metrics import RESOURCES, Metric
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import reads_text
from weka_gudel.data.thinning import for_learner, without_identifiers
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.learners.validation import check_data
from weka_gudel.learners.weka.capabilities import idle_filters
from weka_gudel.learners.weka.specs import FILTER, resolve
from weka_gudel.model.checks import check_combiner, check_rows
from weka_gudel.spec.keys import Use
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.options import Options


def check_combiners(manifest: Manifest) -> None:
    """Refuse a combiner that needs what the loss or a model cannot give."""
    for request in manifest.requests:
        for key in request.voted:
            combiner = (spec := manifest.spec_of(key)).combiner()
            if combiner.joins_bags and request.is_bvd:
                raise InputError(f"bvd does not take {combiner}. gudel run does.")
            check_combiner(spec, manifest.commands)
            if key.model.use is Use.OPENED and not spec.is_default:
                _check_ensemble(combiner, key.model.learner, manifest)


def _check_ensemble(combiner: Combiner, learner: str, manifest: Manifest) -> None:
    who = f"{combiner}" if combiner.learns else f"the weighting {quoted(combiner.weighting.name)}"
    who, required = who[0].upper() + who[1:], combiner.requires(None)
    if (required.accuracy or required.out_of_bag) and manifest.options.is_filtered:
        raise InputError(
            f"{who} does not go with a filtered {Option('ensembles')}. Give {Option('learners')}."
        )
    needs_bootstraps = required.out_of_bag or combiner.weighting.needs_bootstraps
    if needs_bootstraps and not manifest.ensembles[learner].draws_bootstraps:
        raise InputError(
            f"{who} needs bootstraps, to learn from the rows that they leave out, and "
            f"{quoted(learner)} has no bootstraps. Give it as {Option('baselines')}, or bag it "
            f"with {Option('learners')}."
        )


def dry_run(manifest: Manifest) -> None:
    """Try the user's functions on made-up members of each shape that they will meet."""
    try_out(
        (function, size, len(manifest.datasets[dataset].classes))
        for request in manifest.requests
        if request.options.customs
        for dataset, model in request.pairs()
        for key in request.results[model]
        for function in (*request.customs_in(key), *filter(_is_own, request.options.metrics))
        if key.voting and (size := key.members or manifest.ensembles[model.learner].members)
    )


def _is_own(metric: object) -> TypeGuard[Custom]:
    return isinstance(metric, Custom)


def check_metrics(metrics: Collection[Metric], entries: Iterable[DatasetEntry]) -> None:
    for entry in entries:
        for metric in metrics:
            check_metric(metric, entry)
        is_open = entry.positive is None and len(entry.classes) == 2 and entry.counts
        if is_open and any(metric.has_positive for metric in metrics):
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
    for key in manifest.span.voted:
        check_rows(manifest.spec_of(key), dataset, training_rows)
    commands = {learner: manifest.commands[learner.spec] for learner in options.all_learners}
    needs_shares = bool(dataset.classes and manifest.span.tallied - RESOURCES.keys())
    named = {learner: commands[learner] for learner in options.expanded(options.templates)}
    for data_filter in manifest.filters_on(dataset.name):
        check_data(named, data_filter, dataset, needs_shares)
        if of_pool := {learner: commands[learner] for learner in commands.keys() - named.keys()}:
            shown = for_learner(without_identifiers(dataset), str(data_filter))
            check_data(of_pool, data_filter, shown, needs_shares)
    _warn_of_idle_filters(dataset, options)


def _warn_of_idle_filters(dataset: Dataset, options: Options) -> None:
    filters = {
        spec: resolve(spec, FILTER) for spec in options.at(options.filter_settings[0]).filters
    }
    for spec in idle_filters(filters, dataset):
        if filters[spec].class_name != "weka.filters.AllFilter":
            remedy = (
                f" Name the columns of text with {Option('text')}." if reads_text([spec]) else ""
            )
            where = dataset.table.source
            log.warning("%s: the filter %s changes nothing here.%s", where, quoted(spec), remedy)


def note_copies(entries: Iterable[DatasetEntry]) -> None:
    firsts: dict[object, str] = {}
    for entry in entries:
        if (first := firsts.setdefault(entry.digest, entry.name)) != entry.name:
            log.warning("%s has the same data as %s, so tests count only one.", entry.name, first)
