"""One job, wherever it runs: train what its fits lack, and then score its folds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from weka_gudel.benchmark.origins import recipe_of
from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.benchmark.scoring import Scorer
from weka_gudel.callers import Option, Remedy
from weka_gudel.combiners.audit import audit
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.measures import priors_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.thinning import thinned
from weka_gudel.errors import GudelError, advised
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.folds import LoadedData
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.records import Extras, FoldRecord


@dataclass
class Job:
    """What is missing of the folds that share a fit, a filtered split or their bags.

    A fit is known here by the first fold that needs it.

    Attributes
    ----------
    results : what to score on each fold
    parts : each fold's fits, by the models that `Manifest.parts_of` names
    needs : what each fold needs of each of those
    exports : the folds whose file in members/ is to be written, with its number of members
    stored : the fits that were kept earlier
    has_room : whether the fits that are trained will be kept
    """

    manifest: Manifest
    stock: bool
    needs_measures: bool
    results: dict[FoldId, dict[ResultKey, Extras]] = field(default_factory=dict)
    parts: dict[FoldId, dict[ModelKey, FoldId]] = field(default_factory=dict)
    needs: dict[FoldId, dict[FoldId, Contents]] = field(default_factory=dict)
    exports: dict[FoldId, int | None] = field(default_factory=dict)
    stored: dict[FoldId, Fit] = field(default_factory=dict)
    has_room: bool = False

    @property
    def fold(self) -> FoldId:
        """One of its folds, which all have the same split."""
        return next(iter(self.results))

    @cached_property
    def requires(self) -> dict[FoldId, Contents]:
        """What each fit must hold, for all the folds that use it."""
        found: dict[FoldId, Contents] = {}
        for fold in self.parts:
            for part, needed in self.needs[fold].items():
                found[part] = needed | found.get(part, Contents())
        return found

    def must_train(self, part: FoldId) -> bool:
        return part not in self.stored or not self.stored[part].contents.covers(self.requires[part])

    def only(self, folds: Iterable[FoldId]) -> "Job":
        parts = {fold: self.parts[fold] for fold in folds}
        return replace(
            self,
            results={fold: self.results[fold] for fold in parts},
            parts=parts,
            exports={fold: size for fold, size in self.exports.items() if fold in parts},
        )


class Failure(NamedTuple):
    """If it was a `combiner` that failed, only the `result` is lost, and not the fold."""

    fold: FoldId
    cause: str
    combiner: str | None = None
    result: ResultKey | None = None


@dataclass
class Outcome:
    """`remarks` are what the user must hear about each fit, by their kind."""

    records: list[FoldRecord] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    fits: dict[FoldId, Fit] = field(default_factory=dict)
    remarks: dict[FoldId, dict[str, str]] = field(default_factory=dict)
    for_want_of_memory: bool = False


# Yields each job with its outcome, as soon as it has one.
RunAll = Callable[[Iterator[Job]], Iterator[tuple[Job, Outcome]]]


def run_job(job: Job, dataset: Dataset | None, trainer: Trainer | None) -> Outcome:
    """A failure is returned, not raised, so that the other jobs go on."""
    try:
        return _scored(job, dataset, *_fits_for(job, dataset, trainer))
    except GudelError as error:
        return failed(job, str(error), isinstance(error, OutOfMemoryError))
    except MemoryError:
        remedies = Remedy("try fewer members"), Remedy("a smaller {}", Option("heap"))
        cause = f"The machine ran out of memory.{advised(*remedies)}"
        return failed(job, cause, for_want_of_memory=True)


def failed(job: Job, cause: str, for_want_of_memory: bool = False) -> Outcome:
    failures = [Failure(fold, cause) for fold in job.results]
    return Outcome(failures=failures, for_want_of_memory=for_want_of_memory)


def split_of(job: Job, data: LoadedData) -> Split:
    return resampling_of(job.manifest, job.fold.dataset).split(data, job.fold.run, job.fold.fold)


def _fits_for(
    job: Job, dataset: Dataset | None, trainer: Trainer | None
) -> tuple[dict[FoldId, Fit], dict[FoldId, str], bool]:
    """The fits, why any of them failed, and whether the heap was too small for one."""
    fits, causes, is_starved, split = dict(job.stored), {}, False, None
    for_pool = None
    for part in filter(job.must_train, job.requires):
        try:
            if dataset is None or trainer is None:
                raise GudelError("Its fit is lost. gudel run trains it again.")
            split = split or split_of(job, trainer.load(dataset))
            if job.manifest.recipe(part.dataset, part.model).is_thinned:
                for_pool = for_pool or thinned(dataset, split.training)
                fits[part] = _trained(job, part, trainer, for_pool, split)
            else:
                fits[part] = _trained(job, part, trainer, dataset, split)
        except GudelError as error:
            causes[part] = str(error)
            is_starved |= isinstance(error, OutOfMemoryError)
    return {part: fit for part, fit in fits.items() if part not in causes}, causes, is_starved


def _trained(job: Job, part: FoldId, trainer: Trainer, dataset: Dataset, split: Split) -> Fit:
    train = partial(job.manifest.learner(part.model.learner).fit, trainer, dataset)
    stored, recipe = job.stored.get(part), recipe_of(job.manifest, part, job.stock)
    held = stored.contents._replace(timed=()) if stored else Contents()
    contents = held | job.requires[part]._replace(timed=())
    if stored and contents == held:
        fit = stored
    elif stored and held.members and contents._replace(members=held.members) == held:
        # A larger bag begins with the members that we have.
        later = train(split, replace(recipe, first=held.members), contents._replace(out_of_bag=()))
        fit = stored.followed_by(later)
    else:
        labels, weights = dataset.labels(dataset.table), dataset.table.weights
        priors = priors_of(labels[split.training], weights[split.training], len(dataset.classes))
        fit = replace(
            train(split, recipe, contents), training_rows=len(split.training), priors=priors
        )
    resources = dict(stored.resources) if stored else {}
    # Trained again, so that Java has compiled the learner, and nothing else is in the time.
    for size in set(job.requires[part].timed) - resources.keys():
        timed = train(replace(split, filtered={}), replace(recipe, is_timed=True), Contents(size))
        (resources[size],) = timed.resources.values()
    return replace(fit, resources=resources)


def _scored(
    job: Job,
    dataset: Dataset | None,
    fits: dict[FoldId, Fit],
    causes: dict[FoldId, str],
    is_starved: bool,
) -> Outcome:
    outcome = Outcome(for_want_of_memory=is_starved)
    for fold, results in job.results.items():
        if lost := [causes[part] for part in job.needs[fold] if part in causes]:
            outcome.failures.append(Failure(fold, lost[0]))
            continue
        bags = {model: fits[part] for model, part in job.parts[fold].items()}
        groups = dataset.groups if dataset else None
        scorer = Scorer(job.manifest, fold, bags, groups, job.needs_measures)
        outcome.records.append(scorer.score(results))
        outcome.failures += [
            Failure(fold, str(e), e.subject, key) for key, e in scorer.faults.items()
        ]
    for part, fit in fits.items():
        ensemble = job.manifest.ensembles.get(part.model.learner)
        outcome.remarks[part] = audit(fit, ensemble.scheme if ensemble else None)
        if job.exports or job.manifest.span.is_bvd or (job.has_room and job.must_train(part)):
            outcome.fits[part] = fit
    return outcome
