"""`run` and `bvd`: plan a study, carry it out, and return its results."""

import inspect
from math import inf
from typing import TYPE_CHECKING, Any

from weka_gudel.bridge import jvm
from weka_gudel.errors import InputError
from weka_gudel.experiment.config import invocation_of
from weka_gudel.experiment.execution import Execution
from weka_gudel.experiment.options import DECLARATIONS
from weka_gudel.experiment.plan import Plan, make_plan
from weka_gudel.experiment.results import Results, frame_of, results_of, study_of
from weka_gudel.experiment.threads import on_threads
from weka_gudel.experiment.trials import DEFAULT_TRIALS, plan_trials
from weka_gudel.report.progress import progress_bar
from weka_gudel.store.fits import FitsInMemory
from weka_gudel.store.trials import BVD_COLUMNS, bvd_rows

if TYPE_CHECKING:
    import pandas as pd

_FITS_IN_MEMORY = 256 << 20


def run(data: object = None, **options: Any) -> Results:
    """Bag Weka learners on data sets, and score and decompose every way of voting.

    Parameters
    ----------
    data
        A file, a folder, ``"sample:NAME"``, ``"openml:ID"``, a DataFrame, ``(X, y)`` or the
        wrapper's ``Instances``; a list of these; or a dict that names them. In a list or dict,
        ``{"source": ..., "class_": "first"}`` gives one data set reading options of its own.
    **options
        The options of ``gudel run``, with underscores, and in the plural if repeatable.
        ``--class`` is ``class_``. They, and `data`, override those in a ``config`` file.
        `schemes` and `weightings` may hold your own functions, and `learners`, `ensembles` and
        `baselines` scikit-learn's estimators.

    Raises
    ------
    GudelError
        For bad input, before any model trains. Or, once all else has run, because folds
        failed; the error's ``results`` then holds the rest.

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
    90% of the rest. `data` and `options` are as for `run`, with one bag size and one tie rule.

    Examples
    --------
    >>> bvd("sample:iris", learners="J48", trials=5, schemes="democratic").shape
    (1, 7)
    """
    results = carry_out(plan_trials(data, trials, options))
    return frame_of(bvd_rows(study_of(results)), BVD_COLUMNS)


def carry_out(plan: Plan, budget: float = 0) -> Results:
    """`budget` is the default room for fits where there is no folder.

    The code for clusters, folders and reports is imported only when it is needed.
    """
    options, workers = plan.options, on_threads
    if options.scheduler:
        from weka_gudel.experiment.cluster import on_cluster as workers
    with progress_bar(options.progress) as on_progress, workers(plan) as run_all:
        if options.out is None:
            budget = budget if options.fit_budget is None else options.fit_budget
            execution = Execution(plan, FitsInMemory(inf if options.keep_members else budget), {})
            execution.run(run_all, on_progress)
        else:
            from weka_gudel.experiment.in_folder import execute_in
            from weka_gudel.report import page

            report = page.write_report if options.report else page.remove_report
            execution = execute_in(options.out, plan, run_all, on_progress, report)
    jvm.remember_classes()
    return results_of(execution)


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
