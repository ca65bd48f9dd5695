"""A study's results, as Python users hold them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.core.fit import Contents
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.weights import Weigh
from weka_gudel.errors import InputError, one_of
from weka_gudel.experiment.combining import Own, weightings_at_hand
from weka_gudel.experiment.execution import Execution
from weka_gudel.experiment.failures import error_of
from weka_gudel.experiment.learners import fit_origin
from weka_gudel.experiment.rescoring import plan_scoring
from weka_gudel.experiment.threads import on_threads
from weka_gudel.store import rows
from weka_gudel.store.arff import Row
from weka_gudel.store.fits import FitFiles, Fits
from weka_gudel.store.folder import Folder
from weka_gudel.store.keys import Use, function_key
from weka_gudel.store.members import as_predictions, member_arrays, stored_weightings
from weka_gudel.store.npz import Arrays
from weka_gudel.store.records import FoldRecord
from weka_gudel.store.study import Study

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)


class Results:
    """What `run` and `load_results` return. It is not made by hand."""

    def __init__(self, study: Study, fits: Fits, folder: Folder | None, own: Own) -> None:
        self._study, self._fits, self._folder, self._own = study, fits, folder, own

    def __repr__(self) -> str:
        span, folds = self._study.manifest.span, self._study.manifest.folds
        counts = len(span.datasets), len(span.results), span.runs, folds
        return "Results(datasets={}, models={}, runs={}, folds={})".format(*counts)

    def _repr_html_(self) -> str:
        return self.summary.to_html(
            index=False, na_rep="-", float_format="{:.4f}".format, max_rows=60
        )

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each data set and result, pooled over folds and runs."""
        return frame_of(rows.summary_rows(self._study), rows.SUMMARY_COLUMNS)

    @property
    def folds(self) -> "pd.DataFrame":
        """As `summary`, with a row for each run and fold."""
        return frame_of(rows.fold_rows(self._study), rows.FOLD_COLUMNS)

    @property
    def curves(self) -> "pd.DataFrame":
        """As `summary`, for every prefix of each bag. Needs ``curves=True``."""
        if not self._study.manifest.settings["curves"]:
            raise InputError("No curves were scored. Run or score with curves=True.")
        return frame_of(rows.curve_rows(self._study), rows.SUMMARY_COLUMNS)

    def score(
        self,
        *,
        schemes: str | Scheme | Iterable[str | Scheme] | None = None,
        weightings: str | Weigh | Iterable[str | Weigh] | None = None,
        ties: str | Iterable[str] | None = None,
        basis: str | None = None,
        members: int | str | Iterable[int] | None = None,
        curves: bool | None = None,
        jobs: int | None = None,
    ) -> "Results":
        """Ask new questions of the stored fits. This needs no Java and no data.

        The options are those of `run`, and one that is not given stays as it was. The results
        are new ones; neither these nor their folder change.

        Raises
        ------
        GudelError
            If a fit was not kept, or lacks something. The message says how to train it.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> def cubic(proba, weights):
        ...     return (weights[:, None, None] * proba**3).sum(axis=0)
        >>> results = wg.run("sample:iris", learners="J48", keep_members=True)
        >>> results.score(schemes=[cubic, "median"]).summary["scheme"].unique().tolist()
        ['cubic', 'median', 'baseline']
        """
        given = {"schemes": schemes, "weightings": weightings, "ties": ties, "basis": basis}
        given |= {"members": members, "curves": curves, "jobs": jobs}  # type: ignore[dict-item]
        manifest = self._study.manifest
        in_memory = tuple(request.changed(instances=False) for request in manifest.requests)
        plan = plan_scoring(replace(manifest, requests=in_memory), given, self._own)
        execution = Execution(plan, self._fits, self._study.records)
        with on_threads(plan) as run_all:
            execution.run(run_all, lambda done, total, dataset: None)
        return results_of(execution, self._folder)

    def members(
        self, dataset: str, learner: str, *, run: int = 1, weighting: str = "uniform"
    ) -> list[MemberPredictions]:
        """The largest bag's predictions on each fold of a run. Needs ``keep_members=True``."""
        manifest = self._study.manifest
        requests = [request for request in manifest.requests if request.settings["keep_members"]]
        if not requests:
            raise InputError("The members were not kept. Run with keep_members=True.")
        one_of("data set", dataset, dict.fromkeys(name for r in requests for name in r.datasets))
        requests = [request for request in requests if dataset in request.datasets]
        bags = {m.learner: m for r in requests for m in r.results if m.use is not Use.ALONE}
        model = bags[one_of("learner", learner, bags)]
        requests = [request for request in requests if model in request.results]
        if run not in range(1, (runs := max(request.runs for request in requests)) + 1):
            raise InputError(f"run must be from 1 to {runs}, not {run!r}.")
        size = max(n for r in requests if r.runs >= run for n in r.settings["members"])
        folds = [fold for fold in manifest.fold_ids(dataset, model, run) if fold.run == run]
        if unfinished := [fold.fold for fold in folds if fold not in self._study.records]:
            raise InputError(f"Fold {unfinished[0]} of run {run} on {dataset} did not finish.")
        records = [self._study.records[fold] for fold in folds]
        wanted = size if model.use is Use.BAGGED else None
        return [as_predictions(self._arrays(r, wanted, weighting), weighting) for r in records]

    def _arrays(self, record: FoldRecord, size: int | None, weighting: str) -> Arrays:
        """From members/, which alone keeps the weights of a user's function, or from the fit."""
        manifest, fold = self._study.manifest, record.id
        arrays = self._folder and self._folder.members(record)
        if arrays and size not in (None, len(arrays["proba"])):
            arrays = None
        is_given = function_key("weighting", weighting) in self._own
        if arrays and weighting in stored_weightings(arrays) and not is_given:
            return arrays
        origin = fit_origin(manifest, fold)
        if (fit := origin and self._fits.find(origin)) and fit.contents.covers(Contents(size or 1)):
            return member_arrays(fit, size, record.seed, weightings_at_hand(manifest, self._own))
        if arrays:
            return arrays
        raise InputError(
            f"The members of fold {fold.fold} of run {fold.run} on {fold.dataset} are lost. "
            "The same run, with keep_members=True, makes them again."
        )


def results_of(execution: Execution, folder: Folder | None = None) -> Results:
    """Or, if anything failed, raise the error that says so and holds the rest."""
    study, own = execution.study, execution.plan.own
    results = Results(study, execution.fits, folder or execution.folder, own)
    if execution.failures:
        error = error_of(execution.failures, study.manifest)
        error.results = results
        raise error
    warn_of_gaps(study)
    return results


def load_results(folder: str | PathLike[str]) -> Results:
    """Open a results folder. This needs no Java, and runs no code that the folder names."""
    opened = Folder.open(Path(folder).expanduser())
    study = opened.read_study()
    warn_of_gaps(study)
    return Results(study, FitFiles(opened.path), opened, {})


def warn_of_gaps(study: Study) -> None:
    for gap in study.gaps():
        _log.warning("%s", gap)


def study_of(results: object) -> Study:
    """For the rest of the package; not part of the public interface."""
    if not isinstance(results, Results):
        raise InputError(f"Expected the results of run or load_results, not {type(results)}.")
    return results._study


def frame_of(table: Sequence[Row], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(table, columns=list(columns))
    # A column with gaps, or with nothing else, would not get its type from its values.
    counts = ("members", "wins", "draws", "losses")
    texts = (*rows.KEYS, "basis", "loss_function", "control", "test", "mark")
    gaps = [name for name in columns if name not in texts and frame[name].isna().all()]
    whole = [name for name in counts if name in columns]
    return frame.astype(dict.fromkeys(gaps, "float64") | dict.fromkeys(whole, "Int64"))
