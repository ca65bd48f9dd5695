"""The jobs for what a plan asks and its records lack."""

from functools import reduce
from typing import TYPE_CHECKING

from weka_gudel.benchmark.jobs import Job
from weka_gudel.benchmark.origins import fit_origin, recipe_of
from weka_gudel.benchmark.plan import Plan
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.custom import Custom
from weka_gudel.core.metrics import RESOURCES
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey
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
    beside = Extras(tallies=folder.manifest.span.tallied) if folder else Extras()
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
        # Two spellings of a learner have one fit.
        parts = [known.setdefault(hash_of(fit_origin(manifest, part)), part) for part in fold.parts]
        shared = (fold.dataset, fold.run, fold.fold) if _is_joint(plan, fold) else parts[0]
        job = jobs.setdefault(shared, Job(manifest, plan.options.stock, plan.needs_measures))
        job.results[fold], job.parts[fold] = results, parts
        job.exports |= exports
        each = (manifest.span.combiner(key.voting).requires(key.members) for key in keys)
        whole = reduce(Contents.__or__, set(each), Contents(exports.get(fold) or 0))
        timed = {key.members or 0 for key in results if results[key].tallies & RESOURCES.keys()}
        whole |= Contents(timed=tuple(timed))
        for part in parts:
            job.requires[part] = whole.of_each(len(parts)) | job.requires.get(part, Contents())
    return list(jobs.values())


def _is_joint(plan: Plan, fold: FoldId) -> bool:
    """Whether it shares a job with other models on its split: for a pool, or for a filter."""
    manifest = plan.manifest
    if any(fold.model in (pool, *pool.parts) for pool in manifest.span.pools):
        return True
    return plan.can_train and manifest.learner(fold.model).shares_filter(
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
