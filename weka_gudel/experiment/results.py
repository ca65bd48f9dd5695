"""A study's results, as Python users hold them. What a plain run does not need is imported late."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.weights import Weigh
from weka_gudel.errors import InputError
from weka_gudel.experiment.combining import Own
from weka_gudel.experiment.execution import Execution
from weka_gudel.experiment.failures import error_of
from weka_gudel.experiment.threads import on_threads
from weka_gudel.store import rows
from weka_gudel.store.arff import Row
from weka_gudel.store.fits import Fits
from weka_gudel.store.study import Study

if TYPE_CHECKING:
    import pandas as pd

    from weka_gudel.experiment.inspecting import Inspector
    from weka_gudel.store.folder import Folder

_log = logging.getLogger(__name__)


class Results:
    """What `run` and `load_results` return. It is not made by hand."""

    def __init__(self, study: Study, fits: Fits, folder: "Folder | None", own: Own) -> None:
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
        return frame_of(
            rows.summary_rows(self._study), rows.with_metrics(rows.SUMMARY_COLUMNS, self._study)
        )

    @property
    def folds(self) -> "pd.DataFrame":
        """As `summary`, with a row for each run and fold."""
        return frame_of(
            rows.fold_rows(self._study), rows.with_metrics(rows.FOLD_COLUMNS, self._study)
        )

    @property
    def curves(self) -> "pd.DataFrame":
        """As `summary`, for every prefix of each bag. Needs ``curves=True``."""
        if not self._study.manifest.settings["curves"]:
            raise InputError("No curves were scored. Run or score with curves=True.")
        return frame_of(rows.curve_rows(self._study), rows.SUMMARY_COLUMNS)

    @property
    def trust(self) -> "pd.DataFrame":
        """For each stack and ``bag`` in it: its ``trust`` β, and that as a ``share`` of all.

        Each is the mean over the folds. Needs ``stack=True``.
        """
        if not self._study.manifest.span.stacks:
            raise InputError("Nothing was stacked. Run with stack=True.")
        return frame_of(rows.trust_rows(self._study), rows.TRUST_COLUMNS)

    def score(
        self,
        *,
        schemes: str | Scheme | Iterable[str | Scheme] | None = None,
        stack: bool | None = None,
        weightings: str | Weigh | Iterable[str | Weigh] | None = None,
        ties: str | Iterable[str] | None = None,
        basis: str | None = None,
        members: int | str | Iterable[int] | None = None,
        curves: bool | None = None,
        metrics: str | Iterable[str] | None = None,
        positive: object = None,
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
        >>> results = wg.run("sample:iris", learners="J48")
        >>> results.score(schemes=[cubic, "median"]).summary["scheme"].unique().tolist()
        ['cubic', 'median', 'baseline']
        """
        from weka_gudel.experiment.rescoring import plan_scoring

        given: dict[str, object] = {
            "schemes": schemes,
            "weightings": weightings,
            "ties": ties,
            "basis": basis,
        }
        given |= {"members": members, "curves": curves, "jobs": jobs}
        given |= {"metrics": metrics, "positive": positive, "stack": stack}
        manifest = self._study.manifest
        in_memory = tuple(request.changed(instances=False) for request in manifest.requests)
        plan = plan_scoring(replace(manifest, requests=in_memory), given, self._own)
        execution = Execution(plan, self._fits, self._study.records)
        with on_threads(plan) as run_all:
            execution.run(run_all, lambda done, total, dataset: None)
        return results_of(execution, self._folder)

    def confusion(
        self,
        dataset: str | None = None,
        learner: str | None = None,
        *,
        scheme: str | None = None,
        weighting: str | None = None,
        ties: str | None = None,
        members: int | None = None,
    ) -> "pd.DataFrame":
        """The weight of the rows of each true class (the index) by their predicted class.

        It is summed over folds and runs. By default it is that of the first data set and learner,
        the largest bag and probabilistic voting; ``scheme="baseline"`` gives the learner alone.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> wg.run("sample:iris", learners="J48").confusion("iris", "J48").sum(axis=1).tolist()
        [50.0, 50.0, 50.0]
        """
        import pandas as pd

        from weka_gudel.experiment.choosing import chosen
        from weka_gudel.experiment.inspecting import confusion_of

        which = {"scheme": scheme, "weighting": weighting, "ties": ties, "members": members}
        result = chosen(self._study, dataset, learner, which)[0]
        predicted, matrix = confusion_of(result)
        true = pd.Index(result.dataset.classes, name="true")
        return pd.DataFrame(matrix, true, pd.Index(predicted, name="predicted"))

    @property
    def per_class(self) -> "pd.DataFrame":
        """For each result and class: its ``support``, ``precision``, ``recall`` and ``f1``."""
        return inspector_of(self).per_class(self._study.results)

    @property
    def per_member(self) -> "pd.DataFrame":
        """For each vote and member: its ``error``, ``weight``, ``agreement`` and ``loss_change``.

        The last is the loss without the member, less that with it. These use the test labels, so
        choosing members by them leaks those labels.
        """
        return inspector_of(self).per_member(self._study.results)

    @property
    def instances(self) -> "pd.DataFrame":
        """For each result, run and test row: its place, its prediction and ``members_wrong``."""
        return inspector_of(self).instances(self._study.results)

    def members(
        self, dataset: str, learner: str, *, run: int = 1, weighting: str = "uniform"
    ) -> list[MemberPredictions]:
        """The largest bag's predictions on each fold of a run. Needs ``keep_members=True``."""
        from weka_gudel.experiment.kept import KeptMembers

        kept = KeptMembers(self._study, self._fits, self._folder, self._own)
        return kept.of_run(dataset, learner, run, weighting)


def results_of(execution: Execution, folder: "Folder | None" = None) -> Results:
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
    from weka_gudel.store.fit_files import FitFiles
    from weka_gudel.store.folder import Folder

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


def inspector_of(results: Results) -> "Inspector":
    from weka_gudel.experiment.inspecting import Inspector

    return Inspector(results._study, results._fits, results._own)


def frame_of(table: Sequence[Row], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(table, columns=list(columns))
    # A column with gaps, or with nothing else, would not get its type from its values.
    counts = ("members", "wins", "draws", "losses")
    texts = (
        *rows.KEYS,
        "basis",
        "loss_function",
        "control",
        "test",
        "mark",
        "metric",
        "bag",
        "name",
    )
    gaps = [name for name in columns if name not in texts and frame[name].isna().all()]
    whole = [name for name in counts if name in columns]
    return frame.astype(dict.fromkeys(gaps, "float64") | dict.fromkeys(whole, "Int64"))
