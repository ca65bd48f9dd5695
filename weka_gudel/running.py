"""`run` and `bvd`: plan a study, carry it out, and return its results."""

import inspect
import logging
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weka_gudel.benchmark.execution import Execution
from weka_gudel.benchmark.plan import DEFAULT_TRIALS, Plan, make_plan, plan_trials
from weka_gudel.benchmark.threads import on_threads
from weka_gudel.errors import InputError
from weka_gudel.learners.weka import jvm
from weka_gudel.report.progress import progress_bar
from weka_gudel.results.exports import write_exports
from weka_gudel.results.results import Results, frame_of, results_of, study_of
from weka_gudel.results.rows import BVD_COLUMNS, bvd_rows
from weka_gudel.results.study import Study
from weka_gudel.spec.config import invocation_of
from weka_gudel.spec.options import DECLARATIONS
from weka_gudel.store.fit_files import FitFiles
from weka_gudel.store.fits import FitsInMemory
from weka_gudel.store.folder import Folder

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)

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
    class_ : str or int, default="last"
        The class column: ``last``, ``first``, a number from 1, or a name.
    ignore, nominal, text : list of str or int, optional
        Columns to leave out, to read as labels, and to read as free text.
    missing : list of str, optional
        Values that mean missing, in any column.
    encoding : str, optional
        The files' encoding, if not UTF-8, UTF-16 or Windows-1252.
    delimiter : str, optional
        What separates a CSV file's cells: a character, ``tab`` or ``space``. Detected by default.
    decimal : {"point", "comma"}, optional
        A CSV file's decimal mark. Detected by default.
    header : bool, optional
        Whether a CSV file's first row names the columns. Detected by default.
    quote : {"double", "single", "none"}, optional
        What quotes a CSV file's cells.
    keep_rows : bool, default=False
        Take each row of a CSV file as it is, even if it looks like a total, a header or a note.
    filters : list of str or Filter, optional
        Weka filters, fitted on each training fold.
    label_noise : int, default=0
        The percentage of labels to change in each training fold.
    learners : list of str, Classifier or estimator, default=("J48", "NaiveBayes")
        What to bag: Weka's learners with their options, or scikit-learn's estimators. The default
        is REPTree under ``squared`` loss, and none if `ensembles` are given.
    members : list of int, default=(10,)
        Bag sizes. Only the largest is trained; the others are its prefixes.
    bag_percent : int, default=100
        The size of each bootstrap, as a percentage of the training fold.
    bag_seed : int, default=1
        Bagging's own seed.
    ensembles : list of str, Classifier or estimator, optional
        Other ensembles, complete with their options, whose members are to vote.
    baselines : list of str, Classifier or estimator, optional
        Any classifiers, scored on the same folds.
    folds : int, optional
        Cross-validation folds; 10 unless `test`, `split_percentage` or `fold_column` is given.
    seed : int, default=1
        The first run's seed, for folds and random ties. Each further run adds 1.
    runs : int, default=1
        How often to repeat the cross-validation or the split.
    group : str or int, optional
        A column, not used as a feature. Rows with one value in it stay in one fold.
    fold_column : str or int, optional
        A column, not used as a feature. Each value in it is tested in turn.
    test : str, path-like, DataFrame, tuple or Instances, optional
        Test on this data set, in place of folds.
    split_percentage : float, optional
        Train on this percentage of the shuffled rows and test on the rest, in place of folds.
    schemes : list of str, callable or combiner, optional
        As for `vote`. By default ``democratic``, ``probabilistic``, ``aristocratic``,
        ``quadratic`` and ``exponential``. A combiner learns: it has ``fit(training)`` and
        ``predict_proba(proba, X)``, and a copy of it is fitted on each fold.
    stack : bool, default=False
        Add the scheme ``stacked``, which is learned out of bag, and a bag of all learners' members.
    weightings : list of str or callable, default=("uniform", "accuracy")
        Member weights; also ``oob``, ``best``, ``pruned`` and ``ensemble``. The default is
        ``uniform`` and ``ensemble`` for `ensembles`, and ``uniform`` for a bag under ``squared``.
    ties : list of str, default=("random",)
        Tie rules, as for `vote`.
    basis : {"votes", "beliefs"}, default="votes"
        What the members are measured by, as for `decompose`.
    loss_function : {"zero_one", "cost", "brier", "log", "squared"}, default="zero_one"
        The default is ``cost`` if there is a `cost_matrix`. ``squared`` is for a numeric target.
    cost_matrix : array-like of shape (classes, classes), dict, str or path-like, optional
        Vote for the least expected cost. As for `vote`, or Weka's cost file, or ``"[0 1; 5 0]"``.
    metrics : list of str, optional
        More to report beside the loss, such as ``f1`` or ``log_loss``.
    positive : label, optional
        Of two classes, the one that precision, recall, f1 and the areas are of; else the rarer.
    out : str or path-like, optional
        Write a results folder, or add to one. Without it, nothing is written.
    fit_budget : str or 0, optional
        Room for the fits, which spare later training: ``"2g"`` in a folder, ``"256m"`` in memory.
    keep_members : bool, default=False
        Keep each member's distributions, whatever the budget, for `Results.members`.
    instances : bool, default=False
        Write instances.arff into `out`, with each row's prediction and terms.
    curves : bool, default=False
        Also score every prefix of each bag, for `Results.curves`.
    report : bool, default=True
        Write report.html and its figures into `out`.
    progress : bool, default=True
        Show a progress bar if standard error is a terminal.
    jobs : int, optional
        Threads; all cores by default. They change no result.
    stock : bool, default=False
        Use Weka's own learners, never the faster equivalents. It changes no result.
    scheduler : str, optional
        The address of a Dask scheduler, on whose cluster the folds run.
    heap : str, optional
        Java's memory, such as ``"4g"``; a quarter of the machine's by default.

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
    return carry_out(make_plan(invocation.data, invocation.options), _FITS_IN_MEMORY)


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
        As for `run`: those from `class_` to `keep_rows`, and `learners`, `members` (one size),
        `bag_percent`, `seed`, `schemes`, `ties` (one rule), `loss_function` (not ``cost``), `out`,
        `fit_budget`, `report`, `progress`, `jobs`, `stock`, `scheduler` and `heap`.

    Returns
    -------
    DataFrame
        A row for each ``dataset``, ``learner`` and ``scheme``, with its ``loss``, ``bias``,
        ``variance_effect`` and ``diversity_effect``. Under 0-1 loss an effect may be negative.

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
    results = carry_out(plan_trials(data, trials, options))
    return frame_of(bvd_rows(study_of(results)), BVD_COLUMNS)


def carry_out(plan: Plan, budget: float = 0) -> Results:
    """`budget` is the default room for fits where there is no folder.

    The code for clusters and reports is imported only when it is needed.
    """
    options, workers = plan.options, on_threads
    if options.scheduler:
        from weka_gudel.benchmark.cluster import on_cluster as workers
    budget = budget if options.out is None else _FITS_IN_A_FOLDER
    budget = (
        inf
        if options.keep_members
        else budget
        if options.fit_budget is None
        else options.fit_budget
    )
    with progress_bar(options.progress) as on_progress, workers(plan) as run_all:
        if options.out is None:
            execution = Execution(plan, FitsInMemory(budget), {})
            execution.run(run_all, on_progress)
        else:
            with Folder.claim(options.out, plan.manifest) as folder:
                stored = folder.read_records()
                # It may refuse, so the folder waits.
                execution = Execution(plan, FitFiles(folder.path, budget), stored, folder)
                folder.grow(plan.manifest, stored)
                execution.run(run_all, on_progress)
                folder.settle(plan.manifest, execution.records)
                _publish(Study(folder.manifest, execution.records), execution, folder.path)
    jvm.remember_classes()
    return results_of(execution)


def _publish(everything: Study, execution: Execution, folder: Path) -> None:
    """The files that derive from all that a folder holds."""
    from weka_gudel.report import page

    said = Study(execution.plan.manifest, execution.records).gaps()  # The caller reports these.
    for gap in everything.gaps():
        if gap not in said and not execution.failures:
            _log.warning("%s, among its earlier results: %s", folder, gap)
    write_exports(everything, folder)
    if execution.plan.options.report:
        page.write_report(everything, folder)
    else:
        page.remove_report(folder)


# So that help() and editors show each option with its default.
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
