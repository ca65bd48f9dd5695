"""What a plan asks for and its records lack, fit by fit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import TYPE_CHECKING, NamedTuple

from weka_gudel.benchmark.jobs import Order, Task
from weka_gudel.benchmark.learners import fit_origin, learner_of
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.benchmark.scoring import Question
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.weights import UNIFORM, WEIGHTINGS
from weka_gudel.learners.weka.training import Recipe
from weka_gudel.spec.combining import combiner_of, needs_of
from weka_gudel.spec.keys import WITH_OWN_MEMBERS, FoldId, ModelKey, ResultKey, Use, role_in
from weka_gudel.spec.manifest import Manifest, Origin
from weka_gudel.spec.request import Request
from weka_gudel.spec.weka_keys import weka_keys
from weka_gudel.store.fits import Fits, name_of
from weka_gudel.store.records import Records, Want, lacking_in, wants_of

if TYPE_CHECKING:
    from weka_gudel.store.folder import Folder


class Need(NamedTuple):
    """What is needed of one fit. `fold` is one of those whose fit it is."""

    fold: FoldId
    origin: Origin | None
    contents: Contents


@dataclass
class Work:
    """What is missing of the folds that share one fit or one filtered split, or of a pool.

    `needs` are by the fits' names, which `parts` gives for each fold. `exports` are the folds whose
    file in members/ is to be written, with its number of members.
    """

    wants: dict[FoldId, dict[ResultKey, Want]] = field(default_factory=dict)
    exports: dict[FoldId, int | None] = field(default_factory=dict)
    parts: dict[FoldId, list[str]] = field(default_factory=dict)
    needs: dict[str, Need] = field(default_factory=dict)

    def need(self, fold: FoldId, parts: list[tuple[str, Need]], contents: Contents) -> None:
        self.parts[fold] = [name for name, _ in parts]
        for name, part in parts:
            known = self.needs.get(name, part)
            self.needs[name] = known._replace(contents=known.contents | contents)

    def only(self, folds: Iterable[FoldId]) -> "Work":
        parts = {fold: self.parts[fold] for fold in folds}
        return Work(
            {fold: self.wants[fold] for fold in parts},
            {fold: size for fold, size in self.exports.items() if fold in parts},
            parts,
            {name: self.needs[name] for names in parts.values() for name in names},
        )


def missing_work(plan: Plan, records: Records, folder: "Folder | None") -> list[Work]:
    manifest = plan.manifest
    works: dict[object, Work] = {}
    pooled = {model for pool in manifest.span.pools for model in (pool, *manifest.parts_of(pool))}
    # New folds get the folder's metrics too, or its results would lose them.
    beside = Want(False, None, folder.manifest.span.tallied if folder else frozenset())
    for fold, requests in manifest.asked_for().items():
        wants = _wants(plan, fold, requests, records)
        wants = {key: want | beside for key, want in wants.items()}
        exports: dict[FoldId, int | None] = {}
        keys = list(wants)
        for request in requests:
            if folder and request.settings["keep_members"] and fold.model.use in WITH_OWN_MEMBERS:
                exports |= _export(plan, fold, request, records, folder)
            if exports or _lacks_totals(fold, request, records):
                keys += request.results[fold.model]
        if keys:
            parts = _parts_of(manifest, fold)
            split = fold.dataset, fold.run, fold.fold
            is_joint = fold.model in pooled or _shares_filter(plan, fold)
            work = works.setdefault(split if is_joint else parts[0][0], Work())
            work.wants[fold] = wants
            work.exports |= exports
            needs = {needs_of(key.voting, key.members) for key in keys}
            whole = reduce(Contents.__or__, needs, Contents(exports.get(fold) or 0))
            work.need(fold, parts, whole.of_each(len(parts)))
    return list(works.values())


def tasks_of(plan: Plan, works: list[Work], fits: Fits) -> Iterator[Task]:
    """Lazily, so that only the stored fits of the next few tasks are in memory."""
    manifest = plan.manifest
    loss_on = cache(manifest.loss_on)

    @cache
    def question(dataset: str, model: ModelKey, key: ResultKey, want: Want) -> Question:
        combiner = combiner_of(key.voting, plan.own)
        return Question(key, want, combiner, weka_keys(manifest, dataset, model, key))

    def order(need: Need, is_exported: bool) -> Order:
        assert need.origin is not None
        ensemble = manifest.ensembles.get(need.fold.model.learner)
        found = Order(
            learner=learner_of(manifest, need.fold, plan.options.specs, plan.options.stock),
            needs=need.contents,
            stored=fits.find(need.origin),
            returns_fit=is_exported or manifest.span.is_bvd,
            own_scheme=ensemble.scheme if ensemble else None,
        )
        return replace(found, returns_fit=True) if found.must_train and fits.has_room else found

    for work in works:
        first = next(iter(work.wants))
        yield Task(
            questions={
                fold: [question(fold.dataset, fold.model, *wanted) for wanted in wants.items()]
                for fold, wants in work.wants.items()
            },
            parts=work.parts,
            orders={name: order(need, bool(work.exports)) for name, need in work.needs.items()},
            seed=manifest.seed_of(first.run),
            loss=loss_on(first.dataset),
            resampling=resampling_of(manifest, first.dataset),
        )


def _shares_filter(plan: Plan, fold: FoldId) -> bool:
    """The faster learners do. Weka's own each run the filter inside their FilteredClassifier."""
    if not plan.can_train or plan.manifest.filters.get(fold.dataset) is None:
        return False
    learner = learner_of(plan.manifest, fold, plan.options.specs, plan.options.stock)
    return isinstance(learner, Recipe) and learner.obstacle is None


def _parts_of(manifest: Manifest, fold: FoldId) -> list[tuple[str, Need]]:
    """With their names. Two spellings of a learner have one."""
    parts = [fold._replace(model=model) for model in manifest.parts_of(fold.model)]
    needs = (Need(part, fit_origin(manifest, part), Contents()) for part in parts)
    return [(name_of(need.origin) if need.origin else str(need.fold), need) for need in needs]


def _wants(
    plan: Plan, fold: FoldId, requests: list[Request], records: Records
) -> dict[ResultKey, Want]:
    """A user's function is scored afresh whenever it is given, and never when it is not."""
    wants: dict[ResultKey, Want] = {}
    for request in requests:
        lacking = lacking_in(records.get(fold), request, fold.model)
        for key, want in wants_of(request, fold.model).items():
            own = plan.manifest.functions.keys() & (key.voting.functions if key.voting else ())
            if own <= plan.own.keys() and (own or key in lacking):
                wants[key] = want | wants.get(key, want)
    return wants


def _export(
    plan: Plan, fold: FoldId, request: Request, records: Records, folder: "Folder"
) -> dict[FoldId, int | None]:
    """The fold, unless its file in members/ is sound and has all that the request asks for."""
    size = max(request.settings["members"]) if fold.model.use is Use.BAGGED else None
    arrays = folder.members(records[fold]) if fold in records else None
    if arrays is None:
        return {fold: size}
    given = {function.name for key, function in plan.own.items() if role_in(key) == "weighting"}
    asked = set(request.settings["weightings"])
    built_in = asked & WEIGHTINGS.keys() - {UNIFORM.name}
    is_current = not asked & given and all(f"weights_{name}" in arrays for name in built_in)
    held = len(arrays["proba"])
    return {} if is_current and size in (None, held) else {fold: size and max(size, held)}


def _lacks_totals(fold: FoldId, request: Request, records: Records) -> bool:
    """The totals of bvd are kept with its last trial, and need the fits of all."""
    last = records.get(fold._replace(run=request.runs))
    return request.is_bvd and (last is None or last.totals is None)
