"""`run` and `bvd`: plan a study, carry it out, and return its results."""

import inspect
import re
from math import inf
from pathlib import Path
from textwrap import indent, wrap
from typing import TYPE_CHECKING, Any

from weka_gudel.benchmark.execution import Execution
from weka_gudel.benchmark.plan import DEFAULT_TRIALS, Plan, plan_bvd, plan_run
from weka_gudel.benchmark.rescoring import plan_correcting, remedy_for
from weka_gudel.benchmark.threads import on_threads
from weka_gudel.errors import InputError, listed, log
from weka_gudel.learners.weka import jvm
from weka_gudel.model.model import no_progress
from weka_gudel.report.files import remove_report
from weka_gudel.report.progress import progress_bar
from weka_gudel.results.exports import write_exports
from weka_gudel.results.results import Results, frame_of, results_of, study_of
from weka_gudel.results.rows import bvd_columns, bvd_rows
from weka_gudel.results.study import Study
from weka_gudel.spec.config import invocation_of
from weka_gudel.spec.options import DECLARATIONS
from weka_gudel.store.fits import FitFiles, Fits
from weka_gudel.store.folder import Folder
from weka_gudel.store.records import Records

if TYPE_CHECKING:
    import pandas as pd


_FITS_IN_MEMORY, _FITS_IN_A_FOLDER = 256 << 20, 2 << 30


def run(data: object = None, **options: Any) -> Results:
    """Bag Weka learners on data sets, and score and decompose every way of voting.

    The keywords are the options of ``gudel run``. None stands for "not given", and a list may be
    given as its one item. They, and `data`, override those in a `config` file.

    Parameters
    ----------
    data : str, path-like, DataFrame, tuple, Instances, list or dict
        A file, a folder, ``"sample:NAME"``, ``"openml:ID"``, a DataFrame, ``(X, y)`` or the
        wrapper's ``Instances``; a list of these; or a dict that names them. In a list or dict,
        ``{"source": ..., "class_": "first"}`` gives one data set reading options of its own.
        It may be left out if `config` names the data.
    config : str or path-like, optional
        A TOML file of data and options.
    {options}
    filters : list of str or Filter, optional
        Weka filters, fitted on each training fold.
    learners : list of str, Classifier or estimator, default=("J48", "NaiveBayes")
        What to bag: Weka's learners with their options, or scikit-learn's estimators. The default
        is REPTree under ``squared`` loss, and none if `ensembles` are given.
    ensembles : list of str, Classifier or estimator, optional
        Other ensembles, complete with their options, whose members are to vote.
    baselines : list of str, Classifier or estimator, optional
        Any classifiers, scored on the same folds.
    sweep : dict of lists, optional
        With ``{"m": [2, 5]}``, each ``{m}`` in another option takes each
        value, and the results gain the column ``m``. Several names make a grid.
    test : str, path-like, DataFrame, tuple or Instances, optional
        Test on this data set, in place of folds.
    schemes : list of str, callable or combiner, optional
        As for `vote`. By default ``democratic``, ``probabilistic``, ``aristocratic``,
        ``quadratic`` and ``exponential``. A combiner learns: it has ``fit(training)`` and
        ``predict_proba(proba, X)``, and a copy of it is fitted on each fold.
    weightings : list of str or callable, default=("uniform", "accuracy")
        Member weights; also ``oob``, ``best``, ``pruned`` and ``ensemble``. The default is
        ``uniform`` and ``ensemble`` for `ensembles`, and ``uniform`` for a bag under ``squared``.
    cost_matrix : array-like of shape (classes, classes), dict, str or path-like, optional
        Vote for the least expected cost. As for `vote`, or Weka's cost file, or ``"[0 1; 5 0]"``.
    fit_budget : str or 0, optional
        Room for the fits, which spare later training: ``"2g"`` in a folder, ``"256m"`` in memory.

    Returns
    -------
    Results
        Every way of voting on every data set, and the baselines.

    Raises
    ------
    GudelError
        For bad input, before any model trains. Or, once all else has run, because folds
        failed; the error's ``results`` then holds the rest.

    See Also
    --------
    compare : Tests which of the results differ.
    load_results : Opens the folder of an earlier run.
    GudelClassifier : One bag, for predictions on new data.

    Examples
    --------
    >>> results = run("sample:iris", learners=["J48"], members=5, ties="split")
    >>> results.summary["scheme"].unique().tolist()
    ['democratic', 'probabilistic', 'aristocratic', 'quadratic', 'exponential', 'baseline']
    """
    if "format" in options:
        raise InputError("format is for the command line. In Python, use results.summary.")
    invocation = invocation_of({"data": data, **options})
    return carry_out(plan_run(invocation), _FITS_IN_MEMORY)


def bvd(data: object, *, trials: int = DEFAULT_TRIALS, **options: Any) -> "pd.DataFrame":
    """Split each bag's expected loss: ``loss = bias + variance_effect − diversity_effect``.

    A stratified third of the data is held out, and the bag is trained on `trials` subsamples of
    90% of the rest. The members have uniform weights. The terms follow Wood et al. (2023).

    Parameters
    ----------
    data : str, path-like, DataFrame, tuple, Instances, list or dict
        As for `run`.
    trials : int, default=100
        How often to train each bag, from 2 to 10,000.
    **options
        As for `run`: those from `class_` to `keep_rows`, and `group`, `bag_groups`, `learners`,
        `members`, `bag_percent`, `ensembles`, `sweep`, `seed`, `schemes`, `ties` (one rule),
        `loss_function` (not ``cost``), `out`, `fit_budget`, `report`, `progress`, `jobs`, `stock`,
        `scheduler` and `heap`.

    Returns
    -------
    DataFrame
        A row for each ``dataset``, ``learner`` and ``scheme``, with its ``loss``, ``bias``,
        ``variance_effect`` and ``diversity_effect``. Under 0-1 loss an effect may be negative.
        Several sizes add the column ``members``, and a sweep its names.

    Raises
    ------
    GudelError
        For bad input, before any model trains, or because trials failed.

    See Also
    --------
    plot.bvd : Draws this table.
    decompose : Splits the loss of one trained ensemble.

    Examples
    --------
    >>> bvd("sample:iris", learners="J48", trials=5, schemes="democratic").shape
    (1, 7)
    """
    results = carry_out(plan_bvd(data, trials, options))
    return frame_of(bvd_rows(study := study_of(results)), bvd_columns(study))


def carry_out(plan: Plan, budget: float = 0) -> Results:
    """`budget` is the default room for fits where there is no folder.

    The code for clusters and reports is imported only when it is needed.
    """
    options, workers = plan.options, on_threads
    if options.scheduler:
        from weka_gudel.benchmark.cluster import on_cluster as workers
    budget = budget if options.out is None else _FITS_IN_A_FOLDER
    budget = budget if options.fit_budget is None else options.fit_budget
    budget = inf if options.keep_members else budget
    with progress_bar(options.progress) as on_progress, workers(plan) as run_all:
        if options.out is None:
            execution = Execution(plan, Fits(budget), {})
            execution.run(run_all, on_progress)
        else:
            with Folder.claim(options.out, plan.manifest) as folder:
                stored = folder.read_records()
                # It may refuse, so the folder waits.
                execution = Execution(plan, FitFiles(folder.path, budget), stored, folder)
                folder.grow(plan.manifest, stored)
                execution.run(run_all, on_progress)
                _correct_others(execution, folder, stored)
                folder.settle(plan.manifest, execution.records)
                _publish(Study(folder.manifest, execution.records), execution, folder.path)
    if plan.can_train:
        jvm.remember_classes()
    return results_of(execution)


def _correct_others(execution: Execution, folder: Folder, before: Records) -> None:
    """What the plan did not ask for is scored again too, so that no table has gaps in it."""
    if (plan := plan_correcting(folder.manifest, before)) is not None:
        again = Execution(plan, execution.fits, execution.records, folder)
        with on_threads(plan) as run_all:
            again.run(run_all, no_progress)
        execution.records.update(again.records)
    now, asked = execution.records, execution.plan.manifest.asked_for()
    lost = (f for f in before if f not in now or before[f].scores.keys() - now[f].scores.keys())
    if names := dict.fromkeys(fold.dataset for fold in lost if fold not in asked):
        log.warning(
            "So %s lacks results on %s. %s",
            *(folder.path, listed(names), remedy_for(folder.manifest, folder.path)),
        )


def _publish(everything: Study, execution: Execution, folder: Path) -> None:
    """The files that derive from all that a folder holds."""
    said = Study(execution.plan.manifest, execution.records).gaps()  # The caller reports these.
    for gap in everything.gaps():
        if gap not in said and not execution.failures:
            log.warning("%s, among its earlier results: %s", folder, gap)
    write_exports(everything, folder)
    if execution.plan.options.report:
        from weka_gudel.report import page

        page.write_report(everything, folder)
    else:
        remove_report(folder)


def _with_other_options(docstring: str) -> str:
    """Put an entry in the place of {options} for each option that the docstring does not list."""
    keywords = {
        flag.partition("/")[0]: f"`{name}`"
        for name in DECLARATIONS
        for flag in DECLARATIONS[name].flags
    }
    entries = []
    for name, declared in DECLARATIONS.items():
        kind = {None: "bool", "LIST": "list", "N": "int", "P": "number"}.get(
            declared.placeholder, "str"
        )
        default = "optional" if declared.default in (None, ()) else f"default={declared.default!r}"
        words = re.sub(
            r"(?<!\S)--?[A-Za-z][a-z-]*", lambda flag: keywords.get(flag[0], flag[0]), declared.help
        )
        if not re.search(rf"^ *{name} :", docstring, re.MULTILINE):
            entries += [f"{name} : {kind}, {default}", *(f"    {line}" for line in wrap(words, 92))]
    return re.sub(r"( *)\{options}", lambda at: indent("\n".join(entries), at[1]), docstring)


# So that help() and editors show each option with its default.
run.__doc__ = _with_other_options(run.__doc__ or "")
vars(run)["__signature__"] = inspect.Signature(
    [
        inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None),
        inspect.Parameter("config", inspect.Parameter.KEYWORD_ONLY, default=None),
        *(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=declared.default)
            for name, declared in DECLARATIONS.items()
        ),
    ],
    return_annotation=Results,
)
