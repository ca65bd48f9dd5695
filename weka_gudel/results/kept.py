"""The fits and the members' predictions that a study kept."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from weka_gudel.benchmark.origins import fit_origin
from weka_gudel.benchmark.rescoring import remedy_for
from weka_gudel.callers import Option
from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.custom import Custom
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.errors import InputError, one_of
from weka_gudel.learners.learner import single_spaced
from weka_gudel.results.study import PooledResult, Study
from weka_gudel.spec.keys import FoldId, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.fits import Fits
from weka_gudel.store.folder import Folder
from weka_gudel.store.members import as_predictions, member_arrays, stored_weightings
from weka_gudel.store.npz import Arrays
from weka_gudel.store.records import FoldRecord


class KeptFits:
    def __init__(self, manifest: Manifest, fits: Fits) -> None:
        self._manifest, self._fits = manifest, fits
        # The results of one bag follow each other, and share their fits.
        self.find = lru_cache(maxsize=16)(self._find)

    def of(self, result: PooledResult, record: FoldRecord) -> tuple[Fit, Combiner]:
        """What a vote on one of its folds was made from."""
        if (fit := self.find(record.id)) is None or not self.holds(result, record):
            raise self.missing(record.id)
        combiner = self._manifest.span.combiner(result.key.voting, result.loss.costs, record.seed)
        return fit.first(result.key.members), combiner

    def holds(self, result: PooledResult, record: FoldRecord) -> bool:
        required = self._manifest.span.combiner(result.key.voting).requires(result.key.members)
        return (fit := self.find(record.id)) is not None and fit.contents.covers(required)

    def missing(self, fold: FoldId) -> InputError:
        keeping = tuple(request.changed(keep_members=True) for request in self._manifest.requests)
        if (folder := self._fits.home) and self._manifest.options.keep_members:
            # They were deleted, and a run there would find nothing to do.
            folder = folder.resolve().with_name(f"{folder.resolve().name}-again")
        remedy = remedy_for(replace(self._manifest, requests=keeping), folder)
        return InputError(
            f"{fold.dataset}, {fold.model}: this needs the fits, and that of run {fold.run}, fold "
            f"{fold.fold} was not kept. A run with {Option('keep_members', True)} keeps them all. "
            f"{remedy}"
        )

    def _find(self, fold: FoldId) -> Fit | None:
        bags = [self._fits.find(fit_origin(self._manifest, part)) for part in fold.parts]
        return Fit.pooled([*filter(None, bags)], fold.model.learners) if all(bags) else None


class KeptMembers(NamedTuple):
    study: Study
    fits: Fits
    folder: Folder | None

    def of_run(
        self, dataset: str, learner: str, run: int, weighting: str
    ) -> list[MemberPredictions]:
        manifest = self.study.manifest
        requests = [request for request in manifest.requests if request.options.keep_members]
        if not requests:
            raise InputError("The members were not kept. Run with keep_members=True.")
        one_of("data set", dataset, dict.fromkeys(name for r in requests for name in r.datasets))
        requests = [request for request in requests if dataset in request.datasets]
        bags = {m.learner: m for r in requests for m in r.results if m.has_own_members}
        model = bags[
            one_of("learner", learner if learner in bags else single_spaced(learner), bags)
        ]
        requests = [request for request in requests if model in request.results]
        if run not in range(1, (runs := max(request.runs for request in requests)) + 1):
            raise InputError(f"run must be from 1 to {runs}, not {run!r}.")
        size = max(n for r in requests if r.runs >= run for n in r.options.members)
        folds = [fold for fold in manifest.fold_ids(dataset, model, run) if fold.run == run]
        if unfinished := [fold.fold for fold in folds if fold not in self.study.records]:
            raise InputError(f"Fold {unfinished[0]} of run {run} on {dataset} did not finish.")
        records = [self.study.records[fold] for fold in folds]
        wanted = size if model.use is Use.BAGGED else None
        return [as_predictions(self._arrays(r, wanted, weighting), weighting) for r in records]

    def _arrays(self, record: FoldRecord, size: int | None, weighting: str) -> Arrays:
        """From members/, which alone keeps the weights of a user's function, or from the fit."""
        manifest, fold = self.study.manifest, record.id
        arrays = self.folder and self.folder.members(record)
        if arrays and size not in (None, len(arrays["proba"])):
            arrays = None
        is_given = any(
            c.is_at_hand and c == Custom("weighting", weighting) for c in manifest.options.customs
        )
        if arrays and weighting in stored_weightings(arrays) and not is_given:
            return arrays
        fit = self.fits.find(fit_origin(manifest, fold))
        if fit and len(fit.training) >= (size or 1):
            return member_arrays(fit.first(size), record.seed, manifest.options)
        if arrays:
            return arrays
        raise InputError(
            f"The members of fold {fold.fold} of run {fold.run} on {fold.dataset} are lost. "
            "The same run, with keep_members=True, makes them again."
        )
