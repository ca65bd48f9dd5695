"""New questions for stored fits. This needs no Java and no data."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

from weka_gudel.benchmark.checks import check_combiners, check_metrics, dry_run
from weka_gudel.benchmark.commands import commands_of
from weka_gudel.benchmark.describing import with_positive
from weka_gudel.benchmark.jobs import Job
from weka_gudel.benchmark.origins import fit_origin
from weka_gudel.benchmark.plan import Plan
from weka_gudel.callers import Option
from weka_gudel.combiners.dry_run import fingerprints
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.custom import Custom
from weka_gudel.core.losses import BASES
from weka_gudel.core.metrics import metric_of
from weka_gudel.errors import InputError, listed, log
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import ROLES, STORED, Options, parsed, warn_of_unused
from weka_gudel.spec.request import Request
from weka_gudel.spec.revisions import OF_FORMULAS
from weka_gudel.spec.sweeps import names_in_braces
from weka_gudel.store.fits import Fits
from weka_gudel.store.records import Records

# What these ask can be read off the stored scores, also those of a function that is not at hand.
_IN_THE_SCORES = {"basis", "positive", "metrics"}
_NEEDING_A_BAG = ("members", "curves")
_PARTS_OF_A_FIT = {
    "features": "the members' answers to the training rows, which your combiner learns from",
    "out_of_bag": "the out-of-bag answers that a stack of this size learns from",
    "accuracy": "the members' accuracy",
    "leaf_counts": "the leaf counts",
    "timed": "the times and the size at this bag size",
}


def plan_scoring(stored: Manifest, given: Mapping[str, object]) -> Plan:
    """What the study asked before, with the `given` options in place of its own."""
    if stored.span.is_bvd:
        raise InputError("These are the trials of bvd. Run gudel bvd again, which reuses the fits.")
    values = parsed(given)
    warn_of_unused(values, stored.loss)
    if (
        names := set(names_in_braces(" ".join(map(str, values.get("schemes", ())))))
        - dict(stored.options.sweep).keys()
    ):
        raise InputError(f"{{{min(names)}}} needs its values from {Option('sweep')} in a run.")
    options = Options(**values)
    changes = {name: value for name, value in options.within(*STORED).items() if name in values}
    if not stored.options.learners and (useless := [n for n in _NEEDING_A_BAG if changes.get(n)]):
        raise InputError(f"{Option(useless[0])} needs a bag, and here are only ensembles.")
    if options.instances and stored.loss.is_for_numbers:
        raise InputError(f"{Option('instances', True)} needs classes, not a numeric target.")
    requests = [_changed(request, changes) for request in stored.requests]
    if changes.keys() - _IN_THE_SCORES or any(metric_of(one).is_tallied for one in options.metrics):
        requests = list(_at_hand(requests))
    if not requests:
        raise InputError(
            f"Nothing is left to score. Give {Option('schemes')} or {Option('weightings')}."
        )
    datasets = stored.datasets
    if options.positive is not None:
        anew = {
            name: replace(
                entry, options={k: v for k, v in entry.options.items() if k != "positive"}
            )
            for name, entry in datasets.items()
        }
        datasets = with_positive(anew, options.positive)
    distinct = tuple({repr((r.datasets, r.options)): r for r in requests}.values())
    customs = (code for request in distinct for code in request.options.customs)
    revisions = stored.revisions | OF_FORMULAS | fingerprints(customs)
    models = tuple(dict.fromkeys(chain(stored.models, *(request.results for request in distinct))))
    manifest = replace(
        stored, requests=distinct, datasets=datasets, models=models, revisions=revisions
    )
    check_metrics(manifest.span.metrics.values(), datasets.values())
    check_combiners(manifest)
    dry_run(manifest)
    return Plan(manifest, options, {})


def plan_correcting(stored: Manifest, records: Records) -> Plan | None:
    """Score again all that an earlier version of our formulas has scored, if there is any."""
    current = replace(stored, revisions=stored.revisions | OF_FORMULAS)
    if not any(record.outdated(current) & OF_FORMULAS.keys() for record in records.values()):
        return None
    return Plan(current, Options(), {}, may_lack_fits=True)


def within_stored_fits(jobs: list[Job], plan: Plan, fits: Fits, records: Records) -> list[Job]:
    """Folds that were never finished stay missing. Any other that lacks its fit is refused."""
    possible, impossible, is_behind = [], [], False
    for job in jobs:
        held = {part: fits.contents(fit_origin(job.manifest, part)) for part in job.requires}
        lacks = [
            (fold, part, lack)
            for fold in job.parts
            for part, needed in job.needs[fold].items()
            if (lack := _lack(held[part], needed))
        ]
        stuck = job.only(fold for fold, _, _ in lacks)
        if rest := [fold for fold in job.results if fold not in stuck.results]:
            possible.append(job.only(rest))
        if _lacks_only_a_basis(stuck, records):
            is_behind = True
            continue
        # Bags may be joined for the first time here, so their own folds count too.
        impossible += [
            (part, lack)
            for fold, part, lack in lacks
            if fold in records
            or any(
                fold._replace(model=m) in records
                for m in fold.model.parts
                if m.learner == part.model.learner
            )
        ][:1]
    if impossible and not plan.may_lack_fits:
        (fold, lack), count = impossible[0], len(impossible)
        others = f" ({count} folds in the study lack something)" if count > 1 else ""
        raise InputError(
            f"{fold.dataset}, {fold.model}: {lack}{others}. {remedy_for(plan.manifest, fits.home)}"
        )
    if is_behind:
        log.warning("Where no fit was kept, instances.arff stays on its earlier basis.")
    return possible


def _lacks_only_a_basis(job: Job, records: Records) -> bool:
    return any(job.results.values()) and all(
        fold in records
        and extras.instance_basis
        and any(records[fold].holds(key, extras._replace(instance_basis=b)) for b in BASES)
        and not job.manifest.span.customs_in(key)
        for fold, results in job.results.items()
        for key, extras in results.items()
    )


def _lack(held: Contents | None, required: Contents) -> str | None:
    if held is None:
        return "no fit was kept, or it is lost"
    if held.members < required.members:
        return f"the fit has {held.members} members, not {required.members}"
    joined = held | required
    lacking = (
        what
        for name, what in _PARTS_OF_A_FIT.items()
        if getattr(joined, name) != getattr(held, name)
    )
    return next((f"the fit lacks {what}" for what in lacking), None)


def remedy_for(manifest: Manifest, folder: Path | None) -> str:
    if folder is None:
        return "Give these options to run, with out= or keep_members=True to keep all fits."
    options = manifest.options
    if (
        not all(entry.can_be_typed for entry in manifest.datasets.values())
        or not all(learner.can_be_typed for learner in options.all_learners)
        or any(custom.is_at_hand and not custom.reference for custom in options.customs)
    ):
        return (
            f"Repeat the run with these options and out={str(folder)!r}. It trains what is missing."
        )
    commands = commands_of(manifest, str(folder), with_paths=True)
    return f"This trains what is missing: {' && '.join(commands)}"


def _changed(request: Request, changes: dict[str, object]) -> Request:
    unused = () if request.options.learners else _NEEDING_A_BAG
    return request.changed(**{name: value for name, value in changes.items() if name not in unused})


def _at_hand(requests: list[Request]) -> Iterator[Request]:
    """Opening a folder never runs code, so it knows a user's own by name only."""
    voting = [name for name in ROLES if name != "metrics"]
    items = (item for r in requests for name in voting for item in getattr(r.options, name))
    absent = [item for item in items if isinstance(item, Custom) and not item.is_at_hand]
    for request in requests:
        lists = {
            name: tuple(i for i in getattr(request.options, name) if i not in absent)
            for name in voting
        }
        if all(lists.values()):
            yield request.changed(**lists)
    if absent:
        log.warning(
            "Not scored, since your code must be given again: %s. On the command line, as "
            "FILE.py:NAME.",
            listed(dict.fromkeys(absent)),
        )
