"""`run` and `bvd`: plan a study, carry it out, and return its results."""

import inspect
from typing import TYPE_CHECKING, Any

from weka_gudel.errors import InputError
from weka_gudel.experiment.config import invocation_of
from weka_gudel.experiment.execution import execute
from weka_gudel.experiment.options import DECLARATIONS
from weka_gudel.experiment.plan import Plan, make_plan
from weka_gudel.experiment.results import Results, frame_of, results_of, study_of
from weka_gudel.experiment.trials import DEFAULT_TRIALS, plan_trials
from weka_gudel.report.page import write_report
from weka_gudel.report.progress import progress_bar
from weka_gudel.store.trials import BVD_COLUMNS, bvd_rows

if TYPE_CHECKING:
    import pandas as pd


def run(data: object = None, **options: Any) -> Results:
    """Bag Weka learners on data sets, and score and decompose every way of voting.

    Parameters
    ----------
    data
        A file, a folder, ``"sample:NAME"``, ``"openml:ID"``, a DataFrame or the wrapper's
        ``Instances``; a list of these; or a dict that names them.
    **options
        The options of ``gudel run``, with underscores, and in the plural if repeatable.
        ``--class`` is ``class_``. They, and `data`, override those in a ``config`` file.
        `schemes` and `weightings` may hold your own functions.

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
    return carry_out(make_plan(invocation.data, invocation.options))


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


def carry_out(plan: Plan) -> Results:
    with progress_bar(plan.options.progress) as on_progress:
        return results_of(execute(plan, on_progress, write_report))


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
