"""The one error that says which folds failed, and why."""

from weka_gudel.benchmark.jobs import Failure
from weka_gudel.core.stack import STACKED
from weka_gudel.errors import FoldsFailedError
from weka_gudel.spec.keys import FoldId
from weka_gudel.spec.manifest import Manifest


def error_of(failures: list[Failure], manifest: Manifest) -> FoldsFailedError:
    """A line for each data set, model and cause, and one for each of the user's functions."""
    places = {fold: place for place, fold in enumerate(manifest.asked_for())}
    of_folds: dict[object, list[Failure]] = {}
    of_functions: dict[object, dict[FoldId, Failure]] = {}
    for failure in sorted(failures, key=lambda failure: places[failure.fold]):
        if failure.function is None:
            of_folds.setdefault((*failure.fold[:2], failure.cause), []).append(failure)
        else:
            of_functions.setdefault(failure.function, {}).setdefault(failure.fold, failure)
    lines = []
    if of_folds:
        count = sum(map(len, of_folds.values()))
        lines += [f"{count} of {len(places)} folds failed. Left out are:"]
        lines += map(_line, of_folds.values())
    if of_functions:
        what = "the stack" if of_functions.keys() == {STACKED} else "your function"
        lines += [f"Where {what} failed, its results are left out. All others stand."]
        lines += (_line(list(alike.values())) for alike in of_functions.values())
    return FoldsFailedError("\n".join(lines))


def _line(alike: list[Failure]) -> str:
    fold, others = alike[0].fold, f" and {len(alike) - 1} more" if len(alike) > 1 else ""
    where = f"{fold.dataset}, {fold.model} (run {fold.run}, fold {fold.fold}{others})"
    return f"  {where}: {alike[0].cause}"
