"""A study's results, as Python users hold them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.benchmark.execution import Execution, error_of
from weka_gudel.benchmark.rescoring import plan_scoring
from weka_gudel.benchmark.threads import on_threads
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.weights import Weigh
from weka_gudel.errors import InputError, log
from weka_gudel.model.model import no_progress
from weka_gudel.results import rows
from weka_gudel.results.kept import KeptFits, KeptMembers
from weka_gudel.results.study import Study, one_for_each_model
from weka_gudel.store.arff import Row
from weka_gudel.store.fits import FitFiles, Fits
from weka_gudel.store.folder import Folder

if TYPE_CHECKING:
    import pandas as pd

    from weka_gudel.results.inspecting import Inspector


class Results:
    """A study's results, as `run` and `load_results` return them. It is not made by hand.

    A result is one bag or ensemble under one way of voting, or a baseline. The tables name it by
    the key columns ``dataset``, ``learner``, ``members``, ``scheme``, ``weighting`` and ``ties``.

    See Also
    --------
    compare : Tests which results differ.
    plot : Draws them.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> results = wg.run("sample:iris", learners="J48", folds=5)
    >>> len(results.folds) == 5 * len(results.summary)
    True
    """

    def __init__(self, study: Study, fits: Fits, folder: Folder | None) -> None:
        self._study, self._fits, self._folder = study, fits, folder

    def __repr__(self) -> str:
        from weka_gudel.report.terminal import table

        return table(self._study).rstrip() or "Results with no finished folds"

    def _repr_html_(self) -> str:
        from weka_gudel.report.markup import study_as_html

        return study_as_html(self._study)

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each data set and result, over all folds and runs.

        Returns
        -------
        DataFrame
            The keys; ``basis``, ``loss_function``, ``runs`` and ``instances``; the fields of
            `Decomposition`; and any metrics. A baseline has a loss and no other terms.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48")
        >>> results.summary.query("scheme == 'baseline'")["learner"].tolist()
        ['Bagging -W J48', 'J48']
        """
        return frame_of(
            rows.summary_rows(self._study), rows.with_metrics(rows.SUMMARY_COLUMNS, self._study)
        )

    @property
    def folds(self) -> "pd.DataFrame":
        """As `summary`, with a row for each run and fold.

        Returns
        -------
        DataFrame
            With ``run`` and ``fold``, both from 1, in place of ``runs``.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48", folds=3)
        >>> results.folds["fold"].unique().tolist()
        [1, 2, 3]
        """
        return frame_of(
            rows.fold_rows(self._study), rows.with_metrics(rows.FOLD_COLUMNS, self._study)
        )

    @property
    def curves(self) -> "pd.DataFrame":
        """As `summary`, for every prefix of each bag.

        Returns
        -------
        DataFrame
            ``members`` runs from 1 to the largest bag's size. There are no metrics.

        Raises
        ------
        GudelError
            Unless it was run or scored with ``curves=True``.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48", members=3, curves=True)
        >>> sorted(set(results.curves["members"].tolist()))
        [1, 2, 3]
        """
        if not self._study.manifest.options.curves:
            raise InputError("No curves were scored. Run or score with curves=True.")
        return frame_of(rows.curve_rows(self._study), (*rows.SUMMARY_COLUMNS, *self._study.swept()))

    @property
    def trust(self) -> "pd.DataFrame":
        """How far each stack trusts each of its bags.

        Returns
        -------
        DataFrame
            For each stack and ``bag`` in it: the keys, its ``trust`` β, and that as a ``share``
            of all. Each is the mean over the folds.

        Raises
        ------
        GudelError
            Unless it was run with ``stack=True`` or ``pool=True``.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48", stack=True)
        >>> results.trust["bag"].unique().tolist()
        ['J48']
        """
        if not (self._study.manifest.span.stacks or self._study.manifest.options.pool):
            raise InputError("Nothing was stacked. Run with stack=True or pool=True.")
        return frame_of(rows.trust_rows(self._study), (*rows.TRUST_COLUMNS, *self._study.swept()))

    def score(
        self,
        *,
        schemes: object = None,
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

        An option that is not given stays as it was. Neither these results nor their folder change.

        Parameters
        ----------
        schemes, stack, weightings, ties, basis, curves, metrics, positive, jobs : optional
            As for `run`.
        members : int, str or list of int, optional
            Bag sizes, up to that which was trained.

        Returns
        -------
        Results
            The answers, held in memory.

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
        given = {"schemes": schemes, "stack": stack, "weightings": weightings, "ties": ties}
        given |= {"basis": basis, "members": members, "curves": curves, "jobs": jobs}
        given |= {"metrics": metrics, "positive": positive}
        manifest = self._study.manifest
        in_memory = tuple(request.changed(instances=False) for request in manifest.requests)
        plan = plan_scoring(replace(manifest, requests=in_memory), given)
        execution = Execution(plan, self._fits, self._study.records)
        with on_threads(plan) as run_all:
            execution.run(run_all, no_progress)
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
        """One result's confusion matrix, summed over folds and runs.

        Parameters
        ----------
        dataset : str, optional
            The first by default.
        learner : str, optional
            As the summary names it; the first by default.
        scheme : str, optional
            By default ``probabilistic``, if it was scored. ``baseline`` gives the learner alone.
        weighting, ties : str, optional
            The first of each by default.
        members : int, optional
            The largest bag by default.

        Returns
        -------
        DataFrame of shape (classes, classes)
            The weight of the rows of each true class (the index) by their predicted class. Rows
            that got no class, if there are any, add the column ``(unclassified)``.

        Raises
        ------
        GudelError
            If no result has these keys, or the target is numeric.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> wg.run("sample:iris", learners="J48").confusion("iris", "J48").sum(axis=1).tolist()
        [50.0, 50.0, 50.0]
        """
        import pandas as pd

        which = {"scheme": scheme, "weighting": weighting, "ties": ties, "members": members}
        result = one_for_each_model(self._study, dataset=dataset, learner=learner, **which)[0]
        predicted, matrix = result.confusion()
        true = pd.Index(result.dataset.classes, name="true")
        return pd.DataFrame(matrix, true, pd.Index(predicted, name="predicted"))

    @property
    def per_class(self) -> "pd.DataFrame":
        """A row for each result and class.

        Returns
        -------
        DataFrame
            The keys, and the ``class`` with its ``support``, ``precision``, ``recall`` and ``f1``.

        Raises
        ------
        GudelError
            If the target is numeric.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48")
        >>> results.per_class["support"].unique().tolist()
        [50.0]
        """
        return inspector_of(self).per_class(self._study.results)

    @property
    def per_member(self) -> "pd.DataFrame":
        """A row for each vote and member.

        These figures use the test labels, so choosing members by them leaks those labels.

        Returns
        -------
        DataFrame
            The keys, and the ``member`` with its ``error``, ``weight``, ``agreement`` with the
            vote, and ``loss_change``: the loss without the member, less that with it.

        Raises
        ------
        GudelError
            If a fit was not kept, or the target is numeric.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48", members=4, weightings="uniform")
        >>> results.per_member["weight"].round(6).unique().tolist()
        [0.25]
        """
        return inspector_of(self).per_member(self._study.results)

    @property
    def instances(self) -> "pd.DataFrame":
        """A row for each result, run and test row.

        Returns
        -------
        DataFrame
            The keys; ``run`` and ``fold``; the ``row`` from 0 and its ``line`` in the file; its
            ``weight`` and ``label``; what was ``predicted`` and whether that is ``wrong``; and the
            share of ``members_wrong``, which is NaN for a baseline or a fit that was not kept.
            A numeric target has ``true``, ``predicted`` and their difference ``error`` instead.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48")
        >>> len(results.instances) == 150 * len(results.summary)
        True
        """
        return inspector_of(self).instances(self._study.results)

    def members(
        self, dataset: str, learner: str, *, run: int = 1, weighting: str = "uniform"
    ) -> list[MemberPredictions]:
        """The largest bag's predictions on each fold of a run.

        Parameters
        ----------
        dataset : str
            As the summary names it.
        learner : str
            A bagged learner or an ensemble, as the summary names it.
        run : int, default=1
            Counted from 1.
        weighting : str, default="uniform"
            Which member weights the predictions carry.

        Returns
        -------
        list of MemberPredictions
            One for each fold, for `vote`, `decompose` and `diversity_measures`.

        Raises
        ------
        GudelError
            Unless it was run with ``keep_members=True``, or if a name or the run is unknown.

        Examples
        --------
        >>> import weka_gudel as wg
        >>> results = wg.run("sample:iris", learners="J48", keep_members=True)
        >>> results.members("iris", "J48")[0]
        MemberPredictions(members=10, instances=15, classes=3)
        """
        return KeptMembers(self._study, self._fits, self._folder).of_run(
            dataset, learner, run, weighting
        )


def results_of(execution: Execution, folder: Folder | None = None) -> Results:
    """An execution's results. If anything failed, raise an error that holds the rest."""
    study = Study(execution.plan.manifest, execution.records)
    results = Results(study, execution.fits, folder or execution.folder)
    if execution.failures:
        error = error_of(execution.failures, study.manifest)
        error.results = results
        raise error
    warn_of_gaps(study)
    return results


def load_results(folder: str | PathLike[str]) -> Results:
    """Open a results folder. This needs no Java, and runs no code that the folder names.

    Parameters
    ----------
    folder : str or path-like
        What `run` was given as `out`, or ``gudel run`` as ``-o``.

    Returns
    -------
    Results
        All that the folder holds. A result with unfinished folds is left out, with a warning.

    Raises
    ------
    GudelError
        If it is no results folder, or its manifest is damaged.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import weka_gudel as wg
    >>> with TemporaryDirectory() as folder:
    ...     results = wg.run("sample:iris", learners="J48", out=folder, report=False)
    ...     load_results(folder).summary.equals(results.summary)
    True
    """
    opened = Folder.open(Path(folder).expanduser())
    study = Study(opened.manifest, opened.read_records())
    warn_of_gaps(study)
    return Results(study, FitFiles(opened.path), opened)


def warn_of_gaps(study: Study) -> None:
    for gap in study.gaps():
        log.warning("%s", gap)


def study_of(results: object) -> Study:
    """The study inside results. It is for the rest of the package, and not public."""
    if not isinstance(results, Results):
        raise InputError(f"Expected the results of run or load_results, not {type(results)}.")
    return results._study


def fits_of(results: Results) -> KeptFits:
    return KeptFits(study_of(results).manifest, results._fits)


def inspector_of(results: Results) -> "Inspector":
    from weka_gudel.results.inspecting import Inspector

    return Inspector(results._study, results._fits)


def frame_of(table: Sequence[Row], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(table, columns=list(columns))
    # A column with gaps, or with nothing else, would not get its type from its values.
    counts = ("members", "wins", "draws", "losses")
    texts = *rows.KEYS, "basis", "loss_function", "control", "test", "mark", "metric", "bag", "name"
    gaps = [name for name in columns if name not in texts and frame[name].isna().all()]
    whole = [name for name in counts if name in columns]
    return frame.astype(dict.fromkeys(gaps, "float64") | dict.fromkeys(whole, "Int64"))
