"""`run`: plan a study, carry it out, and return its results."""

import inspect
from typing import Any

from weka_gudel.errors import InputError
from weka_gudel.experiment.config import request_of
from weka_gudel.experiment.execution import execute
from weka_gudel.experiment.options import DECLARATIONS, Options
from weka_gudel.experiment.plan import make_plan
from weka_gudel.report.page import write_report
from weka_gudel.report.progress import progress_bar
from weka_gudel.store.results import Results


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
    request = request_of({"data": data, **options})
    return run_with(request.data, request.options)


def run_with(data: object, options: Options) -> Results:
    plan = make_plan(data, options)
    with progress_bar(options.progress) as on_progress:
        return execute(plan, on_progress, write_report)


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
