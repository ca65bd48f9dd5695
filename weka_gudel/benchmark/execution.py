"""Do the work that a plan still lacks, and keep each piece as it finishes."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.benchmark.jobs import Failure, Outcome, RunAll, Task
from weka_gudel.benchmark.missing import Work, missing_work, tasks_of
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.totals import TrialTotals
from weka_gudel.combiners.fit import Fit
from weka_gudel.results.study import Study
from weka_gudel.spec.combining import weightings_at_hand
from weka_gudel.store.fits import Fits
from weka_gudel.store.records import FoldRecord, Records

if TYPE_CHECKING:
    from weka_gudel.store.folder import Folder

_log = logging.getLogger(__name__)

# Called with the folds done, the folds in all, and the data set now being worked on.
OnProgress = Callable[[int, int, str], None]


class Execution:
    """Without a `folder`, the records are only held in memory."""

    def __init__(
        self, plan: Plan, fits: Fits, records: Records, folder: "Folder | None" = None
    ) -> None:
        self.plan, self.fits, self.folder = plan, fits, folder
        given = plan.manifest.functions
        self.records = {fold: own.current(own.functions | given) for fold, own in records.items()}
        self.failures: list[Failure] = []
        self._told: set[object] = set()
        self._totals = TrialTotals(plan.manifest)
        self._works = missing_work(plan, self.records, folder)
        if not plan.can_train:
            from weka_gudel.benchmark.rescoring import within_stored_fits

            self._works = within_stored_fits(self._works, plan, fits, records)

    @property
    def study(self) -> Study:
        """Just what the plan asked for."""
        return Study(self.plan.manifest, self.records)

    def run(self, run_all: RunAll, on_progress: OnProgress) -> None:
        work_of = {fold: work for work in self._works for fold in work.wants}
        asked = self.plan.manifest.asked_for()
        done = sum(fold in self.records and fold not in work_of for fold in asked)
        if done and self.plan.can_train and self.folder:
            _log.warning("%s holds %d of %d folds already.", self.folder.path, done, len(asked))
        total = done + len(work_of)
        on_progress(done, total, "")
        for task, outcome in run_all(tasks_of(self.plan, self._works, self.fits)):
            self._keep(work_of[task.fold], task, outcome)
            done += len(task.questions)
            on_progress(done, total, task.fold.dataset)

    def _keep(self, work: Work, task: Task, outcome: Outcome) -> None:
        """The fit comes first, as all else can be made again from it, and a fold's record last."""
        self.failures += outcome.failures
        for name, (fold, origin, _) in work.needs.items():
            for kind, remark in outcome.remarks.get(name, {}).items():
                self._tell((*fold[:2], kind), f"{fold.dataset}, {fold.model}: {remark}")
            if name in outcome.fits and origin and task.orders[name].must_train:
                self.fits.keep(origin, outcome.fits[name])
        for new in outcome.records:
            fit = outcome.fits.get(work.parts[new.id][0])
            fold, record = new.id, replace(new, functions=self.plan.manifest.functions)
            if fold in self.records:
                lost = {failure.result for failure in outcome.failures if failure.fold == fold}
                self._compare(self.records[fold], record)
                record = self.records[fold].without(lost.__contains__).updated(record)
            if fit and fold in work.exports:
                self._export_members(record, fit, work.exports[fold])
            if task.questions[fold]:
                self._save(record)
            if fit and (finished := self._totals.add(fold, fit)):
                last, totals = finished
                self._save(replace(self.records[last], totals=totals))

    def _compare(self, earlier: FoldRecord, later: FoldRecord) -> None:
        """A change to a user's function may show on real members, and not in its fingerprint."""
        for key in earlier.scores.keys() & later.scores.keys():
            names = [f for f in (key.voting.functions if key.voting else ()) if f in self.plan.own]
            before, now = (record.scores[key].sums["votes"] for record in (earlier, later))
            if names and not np.allclose(before, now, rtol=1e-9, equal_nan=True):
                self._tell(
                    tuple(names),
                    f"The {' or '.join(names)} now gives other results on the same fits. Its "
                    "earlier results on any other folds are out of date: give it to gudel score.",
                )

    def _tell(self, subject: object, notice: str) -> None:
        """Once for each subject."""
        if subject not in self._told:
            self._told.add(subject)
            _log.warning("%s", notice)

    def _save(self, record: FoldRecord) -> None:
        if self.folder is not None:
            self.folder.save(record)
        self.records[record.id] = record

    def _export_members(self, record: FoldRecord, fit: Fit, size: int | None) -> None:
        assert self.folder is not None
        weightings = weightings_at_hand(self.plan.manifest, self.plan.own)
        self.folder.save_members(record, fit, size, weightings)
