"""The jobs for what a plan asks and its records lack."""

from functools import cache, partial
from typing import TYPE_CHECKING

from weka_gudel.benchmark.jobs import Job
from weka_gudel.benchmark.origins import fit_origin, recipe_of
from weka_gudel.benchmark.plan import Plan
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.custom import Custom
from weka_gudel.core.metrics import METRICS, RESOURCES, TANDEM_BOUND
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request
from weka_gudel.store.fits import hash_of
from weka_gudel.store.members import stored_weightings
from weka_gudel.store.records import Extras, FoldRecord, Records

if TYPE_CHECKING:
    from weka_gudel.store.folder import Folder


def missing_jobs(plan: Plan, records: Records, folder: "Folder | None") -> list[Job]:
    manifest, jobs, known = plan.manifest, dict[object, Job](), dict[str, FoldId]()
    # New folds get the folder's metrics too, or its results would lose them.
    beside = Extras(tallies=folder.manifest.span.tallied & METRICS.keys()) if folder else Extras()
    requirements = cache(partial(_requirements, manifest))
    for fold, requests in manifest.asked_for().items():
        results = _unscored(records.get(fold), fold.model, requests, beside)
        keys, exports = list(results), dict[FoldId, int | None]()
        for request in requests:
            if folder and request.options.keep_members and fold.model.has_own_members:
                exports |= _export(fold, request.options, records, folder)
            if exports or _lacks_totals(fold, request, records):
                keys += request.results[fold.model]
        if not keys:
            continue
        parts, needs = dict[ModelKey, FoldId](), dict[FoldId, Contents]()
        for key in keys:
            for model, needed in requirements(key, results.get(key, Extras()).tallies):
                if model not in parts:  # Two spellings of a learner have one fit.
                    origin = hash_of(fit_origin(manifest, own := fold._replace(model=model)))
                    parts[model] = known.setdefault(origin, own)
                # An earlier file in members/ may have had more members than any result.
                least = needs.get(parts[model], Contents(exports.get(fold) or 0))
                needs[parts[model]] = least | needed
        shared = (fold.dataset, *fold[2:]) if _is_joint(plan, fold) else next(iter(needs))
        job = jobs.setdefault(shared, Job(manifest, plan.options.stock, plan.needs_measures))
        job.results[fold], job.parts[fold], job.needs[fold] = results, parts, needs
        job.exports |= exports
    return list(jobs.values())


def _requirements(
    manifest: Manifest, key: ResultKey, tallies: frozenset[str]
) -> list[tuple[ModelKey, Contents]]:
    """What a result needs of each of its bags' fits."""
    spec, is_timed = manifest.spec_of(key), not tallies.isdisjoint(RESOURCES)
    is_measured = TANDEM_BOUND in tallies and key.is_majority and key.model.is_bag
    return [
        (
            model,
            spec.combiner().requires(size)
            | Contents(0, is_measured, timed=(size or 0,) * is_timed),
        )
        for model, (_, size) in zip(manifest.parts_of(key), spec.bags, strict=True)
    ]


def _is_joint(plan: Plan, fold: FoldId) -> bool:
    """Whether it shares a job with other models on its split: for their bags, or for a filter."""
    manifest, model = plan.manifest, fold.model
    if (model.is_bag or model.is_default_pool) and (manifest.span.joins or manifest.options.pool):
        return True
    return plan.can_train and manifest.learner(model.learner).shares_filter(
        recipe_of(manifest, fold, plan.options.stock)
    )


def _unscored(
    record: FoldRecord | None, model: ModelKey, requests: list[Request], beside: Extras
) -> dict[ResultKey, Extras]:
    """A user's own code is scored afresh whenever it is given, and never when it is not."""
    results: dict[ResultKey, Extras] = {}
    for request in requests:
        for key in request.results[model]:
            extras, customs = Extras.of(request, key), request.customs_in(key)
            is_due = customs or record is None or not record.holds(key, extras)
            if is_due and all(custom.is_at_hand for custom in customs):
                results[key] = extras | results.get(key, beside)
    return results


def _export(
    fold: FoldId, options: Options, records: Records, folder: "Folder"
) -> dict[FoldId, int | None]:
    """The fold, unless its file in members/ is sound and has all that is asked for."""
    size = max(options.members) if fold.model.is_bag else None
    arrays = folder.members(records[fold]) if fold in records else None
    if arrays is None:
        return {fold: size}
    is_current = all(
        not weighting.is_at_hand
        if isinstance(weighting, Custom)
        else weighting in stored_weightings(arrays)
        for weighting in options.weightings
    )
    held = len(arrays["proba"])
    return {} if is_current and size in (None, held) else {fold: size and max(size, held)}


def _lacks_totals(fold: FoldId, request: Request, records: Records) -> bool:
    """The totals of bvd are kept with its last trial, and need the fits of all."""
    last = records.get(fold._replace(run=request.runs))
    if not request.is_bvd or last is None or last.totals is None:
        return request.is_bvd
    is_smaller = request.options.members != (request.options.bvd_members,)
    return is_smaller and not isinstance(last.totals.bias, list)
