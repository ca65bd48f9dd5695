"""Run the jobs that a plan still lacks, keep each outcome as it comes, and say what failed."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.benchmark.jobs import Failure, Job, Outcome, RunAll
from weka_gudel.benchmark.missing import missing_jobs
from weka_gudel.benchmark.origins import fit_origin
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.rescoring import within_stored_fits
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.bias_variance import MemberTotals, Totals
from weka_gudel.errors import FoldsFailedError, log
from weka_gudel.model.model import OnProgress
from weka_gudel.spec.keys import POOL, FoldId, ResultKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.fits import Fits
from weka_gudel.store.growth import grown
from weka_gudel.store.records import FoldRecord, Records, current

if TYPE_CHECKING:
    from weka_gudel.store.folder import Folder


class Execution:
    """The running of a plan. Without a `folder`, its records are only held in memory."""

    def __init__(
        self, plan: Plan, fits: Fits, records: Records, folder: "Folder | None" = None
    ) -> None:
        self.plan, self.fits, self.folder = plan, fits, folder
        # The folder may know code that the plan does not name.
        known = grown(folder.manifest, plan.manifest) if folder else plan.manifest
        self.records = current(records, known)
        self.failures: list[Failure] = []
        self._told: set[object] = set()
        self._totals = RepetitionTotals(plan.manifest)
        self._jobs = missing_jobs(plan, self.records, folder)
        if not plan.can_train:
            self._jobs = within_stored_fits(self._jobs, plan, fits, records)

    def run(self, run_all: RunAll, on_progress: OnProgress) -> None:
        due = {fold for job in self._jobs for fold in job.results}
        asked = self.plan.manifest.asked_for()
        done = sum(fold in self.records and fold not in due for fold in asked)
        if done and self.plan.can_train and self.folder:
            log.warning("%s holds %d of %d folds already.", self.folder.path, done, len(asked))
        total = done + len(due)
        on_progress(done, total, "")
        # Lazily, so that only the stored fits of the next few jobs are in memory.
        for job, outcome in run_all(map(self._supplied, self._jobs)):
            self._keep(job, outcome)
            done += len(job.results)
            on_progress(done, total, job.fold.dataset)

    def _supplied(self, job: Job) -> Job:
        found = {part: self.fits.find(fit_origin(job.manifest, part)) for part in job.requires}
        stored = {part: fit for part, fit in found.items() if fit}
        return replace(job, stored=stored, has_room=self.fits.has_room)

    def _keep(self, job: Job, outcome: Outcome) -> None:
        """The fit comes first, as all else can be made again from it, and a fold's record last."""
        self.failures += outcome.failures
        for part, remarks in outcome.remarks.items():
            for kind, remark in remarks.items():
                model = POOL if part.model.is_default_pool else part.model
                self._tell((part.dataset, model, kind), f"{part.dataset}, {model}: {remark}")
        for part in filter(job.must_train, outcome.fits):
            self.fits.keep(fit_origin(job.manifest, part), outcome.fits[part])
        for new in outcome.records:
            parts = map(job.parts[new.id].get, job.manifest.parts_of(ResultKey(new.id.model)))
            bags = [outcome.fits[part] for part in parts if part in outcome.fits]
            fold, record = new.id, replace(new, revisions=job.manifest.revisions)
            if fold in self.records:
                lost = {failure.result for failure in outcome.failures if failure.fold == fold}
                self._compare(self.records[fold], record)
                record = self.records[fold].without(lost.__contains__).updated(record)
            if bags and self.folder and fold in job.exports:
                fit = job.manifest.spec_of(ResultKey(fold.model, job.exports[fold])).joined(bags)
                self.folder.save_members(record, fit, job.manifest.options)
            if job.results[fold]:
                self._save(record)
            if bags and (finished := self._totals.add(fold, bags[0])):
                last, totals = finished
                self._save(replace(self.records[last], totals=totals))

    def _compare(self, earlier: FoldRecord, later: FoldRecord) -> None:
        """A change to a user's code may show on real members, and not in its fingerprint."""
        for key in earlier.scores.keys() & later.scores.keys():
            names = [custom.key for custom in self.plan.manifest.span.customs_in(key)]
            before, now = (record.scores[key].sums["votes"] for record in (earlier, later))
            if names and not np.allclose(before, now, rtol=1e-9, equal_nan=True):
                self._tell(
                    tuple(names),
                    f"The {' or '.join(names)} now gives other results on the same fits. Its "
                    "earlier results on any other folds are out of date: give it to gudel score.",
                )

    def _tell(self, subject: object, notice: str) -> None:
        """Give a notice, but only one for each subject."""
        if subject not in self._told:
            self._told.add(subject)
            log.warning("%s", notice)

    def _save(self, record: FoldRecord) -> None:
        if self.folder is not None:
            self.folder.save(record)
        self.records[record.id] = record


def error_of(failures: list[Failure], manifest: Manifest) -> FoldsFailedError:
    """A line for each data set, model and cause, and one for each combiner that failed."""
    places = {fold: place for place, fold in enumerate(manifest.asked_for())}
    of_folds: dict[object, list[Failure]] = {}
    of_combiners: dict[str, dict[FoldId, Failure]] = {}
    for failure in sorted(failures, key=lambda failure: places[failure.fold]):
        if failure.combiner is None:
            of_folds.setdefault((*failure.fold[:2], failure.cause), []).append(failure)
        else:
            of_combiners.setdefault(failure.combiner, {}).setdefault(failure.fold, failure)
    lines = []
    if of_folds:
        count = sum(map(len, of_folds.values()))
        lines += [f"{count} of {len(places)} folds failed. Left out are:"]
        lines += map(_line, of_folds.values())
    if of_combiners:
        what = " or ".join(sorted(of_combiners))
        lines += [f"Where {what} failed, its results are left out. All others stand."]
        lines += (_line(list(alike.values())) for alike in of_combiners.values())
    return FoldsFailedError("\n".join(lines))


def _line(alike: list[Failure]) -> str:
    fold, others = alike[0].fold, f" and {len(alike) - 1} more" if len(alike) > 1 else ""
    where = f"{fold.dataset}, {fold.model} (run {fold.run}, fold {fold.fold}{others})"
    return f"  {where}: {alike[0].cause}"


class RepetitionTotals:
    """Fits may come in any order. They are added in their own, so threads change no digit."""

    def __init__(self, manifest: Manifest) -> None:
        self._request = manifest.span
        self._waiting: dict[FoldId, Fit] = {}
        self._running: dict[FoldId, MemberTotals] = {}

    def add(self, fold: FoldId, fit: Fit) -> tuple[FoldId, Totals] | None:
        """Add a trial's fit. Once a bag's trials are all in, return the last one and the totals."""
        if not self._request.is_bvd:
            return None
        last = fold._replace(run=self._request.runs)
        totals = self._running.setdefault(last, MemberTotals(self._request.loss))
        self._waiting[fold] = fit
        while (due := self._waiting.pop(fold._replace(run=totals.trials + 1), None)) is not None:
            totals.add(due.outputs.test.predictions(due.outputs.proba))
        if totals.trials < last.run:
            return None
        del self._running[last]
        return last, totals.totals
