"""The fits and the members' predictions that a study kept."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from weka_gudel.benchmark.origins import fit_origin
from weka_gudel.benchmark.rescoring import remedy_for
from weka_gudel.callers import Option
from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.custom import Custom
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.errors import InputError, one_of
from weka_gudel.learners.learner import single_spaced
from weka_gudel.results.study import Result, Study
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey, Use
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
        self._bags_of = lru_cache(maxsize=16)(self._read)

    def find(self, fold: FoldId, key: ResultKey) -> Fit | None:
        """The fit of a result's members, if all of them were kept."""
        bags, spec = self._bags_of(fold, *self._manifest.parts_of(key)), self._manifest.spec_of(key)
        is_whole = bags and all(
            len(f.training) >= (b.size or 1) for f, b in zip(bags, spec.bags, strict=True)
        )
        return spec.joined(bags) if is_whole else None

    def of(self, result: Result, record: FoldRecord) -> tuple[Fit, Combiner]:
        """What a vote on one of its folds was made from."""
        if (fit := self.find(record.id, result.key)) is None or not self.holds(result, record):
            raise self.missing(record.id)
        return fit, self._manifest.spec_of(result.key).combiner(result.loss.costs, record.seed)

    def holds(self, result: Result, record: FoldRecord) -> bool:
        spec = self._manifest.spec_of(result.key)
        bags = self._bags_of(record.id, *self._manifest.parts_of(result.key))
        required = (spec.combiner().requires(bag.size) for bag in spec.bags)
        return bool(bags) and all(map(Contents.covers, (bag.contents for bag in bags), required))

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

    def _read(self, fold: FoldId, *parts: ModelKey) -> list[Fit]:
        """The fit of each of the fold's bags, or none if one is lost."""
        origins = (fit_origin(self._manifest, fold._replace(model=part)) for part in parts)
        bags = list(map(self._fits.find, origins))
        return [*filter(None, bags)] if all(bags) else []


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
        if fit := KeptFits(manifest, self.fits).find(fold, ResultKey(fold.model, size)):
            return member_arrays(fit, record.seed, manifest.options)
        if arrays:
            return arrays
        raise InputError(
            f"The members of fold {fold.fold} of run {fold.run} on {fold.dataset} are lost. "
            "The same run, with keep_members=True, makes them again."
        )
