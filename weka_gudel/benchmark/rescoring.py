"""New questions for stored fits. This needs no Java and no data."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from weka_gudel.benchmark.missing import Need, Work
from weka_gudel.benchmark.plan import Plan
from weka_gudel.core.metrics import METRICS
from weka_gudel.errors import InputError, listed
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.spec.combining import Own, check_askable
from weka_gudel.spec.command import commands_of
from weka_gudel.spec.dry_run import fingerprints, rehearse
from weka_gudel.spec.keys import function_key
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.metrics import check_metrics, with_positive
from weka_gudel.spec.options import ROLES, Options, flag_of, parsed, warn_of_unused
from weka_gudel.spec.request import Request
from weka_gudel.store.fits import Fits
from weka_gudel.store.records import Records

_log = logging.getLogger(__name__)

# What these ask can be read off the stored scores, also those of a function that is not at hand.
_STORED = {"basis", "positive", "metrics"}
_NEEDING_A_BAG = ("members", "curves")


def plan_scoring(stored: Manifest, given: Mapping[str, object], at_hand: Own) -> Plan:
    """What the study asked before, with the `given` options in place of its own."""
    if stored.span.is_bvd:
        raise InputError("These are the trials of bvd. Run gudel bvd again, which reuses the fits.")
    values = parsed(given)
    warn_of_unused(values, stored.loss)
    options = Options(**values)
    changes = {name: value for name, value in options.settings().items() if name in values}
    if not stored.settings["learners"] and (
        useless := [n for n in _NEEDING_A_BAG if changes.get(n)]
    ):
        raise InputError(f"{flag_of(useless[0])} needs a bag, and here are only ensembles.")
    if changes.get("instances") and stored.loss.is_for_numbers:
        raise InputError("--instances needs classes, not a numeric target.")
    own = {**at_hand, **options.own_functions()}
    functions = stored.functions | fingerprints(options.own_functions())
    tallied = any(METRICS[name].tally for name in options.metrics)
    absent = set() if changes.keys() <= _STORED and not tallied else functions.keys() - own.keys()
    requests = list(_without(absent, [_changed(request, changes) for request in stored.requests]))
    if not requests:
        raise InputError("Nothing is left to score. Give --schemes or --weightings.")
    datasets = stored.datasets
    if options.positive is not None:
        anew = {
            name: replace(
                entry, options={k: v for k, v in entry.options.items() if k != "positive"}
            )
            for name, entry in datasets.items()
        }
        datasets = with_positive(anew, options.positive)
    manifest = replace(stored, requests=_distinct(requests), datasets=datasets, functions=functions)
    models = (model for request in manifest.requests for model in request.results)
    manifest = replace(manifest, models=tuple(dict.fromkeys([*stored.models, *models])))
    check_metrics(manifest.settings["metrics"], datasets.values())
    for request in manifest.requests:
        check_askable(request, manifest)
    rehearse(manifest, own)
    return Plan(manifest, options, own, {})


def within_stored_fits(works: list[Work], plan: Plan, fits: Fits, records: Records) -> list[Work]:
    """Folds that were never finished stay missing. Any other that lacks its fit is refused."""
    possible, impossible, is_behind = [], [], False
    for work in works:
        lacks = {name: lack for name, need in work.needs.items() if (lack := _lack(need, fits))}
        stuck = work.only(fold for fold, names in work.parts.items() if lacks.keys() & names)
        if rest := [fold for fold in work.wants if fold not in stuck.wants]:
            possible.append(work.only(rest))
        if _lacks_only_a_basis(stuck, records):
            is_behind = True
        elif any(fold in records for fold in [*stuck.wants, *(work.needs[n].fold for n in lacks)]):
            name, lack = next(iter(lacks.items()))
            impossible.append((work.needs[name].fold, lack))
    if impossible:
        (fold, lack), count = impossible[0], len(impossible)
        others = f" ({count} folds in the study lack something)" if count > 1 else ""
        raise InputError(
            f"{fold.dataset}, {fold.model}: {lack}{others}. {_remedy(plan, fits.home)}"
        )
    if is_behind:
        _log.warning("Where no fit was kept, instances.arff stays on its earlier basis.")
    return possible


def _lacks_only_a_basis(work: Work, records: Records) -> bool:
    return all(
        fold in records
        and want.instance_basis
        and key in records[fold].scores
        and want.tallies <= records[fold].scores[key].tallies.keys()
        and (not want.curve or records[fold].has_curve(key))
        and any(held == key for held, _ in records[fold].instance_terms)
        and not (key.voting and records[fold].functions.keys() & key.voting.functions)
        for fold, wants in work.wants.items()
        for key, want in wants.items()
    ) and any(work.wants.values())


def _lack(need: Need, fits: Fits) -> str | None:
    held, needs = fits.contents(need.origin) if need.origin else None, need.contents
    if held is None:
        return "no fit was kept, or it is lost"
    if held.covers(needs):
        return None
    if held.members < needs.members:
        return f"the fit has {held.members} members, not {needs.members}"
    if not set(needs.out_of_bag) <= set(held.out_of_bag):
        return "the fit lacks the out-of-bag answers that a stack of this size learns from"
    what = "the members' accuracy" if needs.accuracy > held.accuracy else "the leaf counts"
    return f"the fit lacks {what}"


def _remedy(plan: Plan, folder: Path | None) -> str:
    if folder is None:
        return "Give these options to run, with out= or keep_members=True to keep all fits."
    in_memory = any(entry.source == entry.name for entry in plan.manifest.datasets.values())
    in_memory |= any(is_sklearn(spec) and "(" in spec for spec in plan.manifest.learners)
    if in_memory or any(function.reference is None for function in plan.own.values()):
        return f"Give these options to run, with out={str(folder)!r}. It trains what is missing."
    commands = commands_of(plan.manifest, str(folder), plan.own)
    return f"This trains what is missing: {' && '.join(commands)}"


def _changed(request: Request, changes: dict[str, object]) -> Request:
    has_bags = bool(request.settings["learners"])
    return request.changed(
        **{n: v for n, v in changes.items() if has_bags or n not in _NEEDING_A_BAG}
    )


def _without(absent: set[str], requests: list[Request]) -> Iterator[Request]:
    """Opening a folder never runs code, so it knows a user's function by name only."""
    left_out: dict[str, None] = {}
    for request in requests:
        lists = {}
        for option, role in ROLES.items():
            names = request.settings[option]
            lists[option] = [name for name in names if function_key(role, name) not in absent]
            left_out |= dict.fromkeys(name for name in names if name not in lists[option])
        if all(lists.values()):
            yield request.changed(**lists)
    if left_out:
        hint = "On the command line, as FILE.py:FUNCTION."
        _log.warning(
            "Not scored, since a function must be given again: %s. %s", listed(left_out), hint
        )


def _distinct(requests: list[Request]) -> tuple[Request, ...]:
    return tuple({repr((own.datasets, own.settings)): own for own in requests}.values())
