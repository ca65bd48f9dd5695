"""From the few words that a user gives to the results that are meant."""

from weka_gudel.errors import InputError, one_of
from weka_gudel.results.study import PooledResult, Study
from weka_gudel.spec.keys import BASELINE_CELL

_CALLED = {"dataset": "data set", "members": "bag size", "ties": "tie rule"}


def select(results: list[PooledResult], **wanted: object) -> list[PooledResult]:
    """Those that have these cells in the summary. None leaves a column open."""
    for column, value in wanted.items():
        if value is not None:
            cells = [str(result.cells[column] or "") for result in results]
            one_of(_CALLED.get(column, column), str(value), dict.fromkeys(filter(None, cells)))
            results = [
                result for result, cell in zip(results, cells, strict=True) if cell == str(value)
            ]
    return results


def foremost(results: list[PooledResult]) -> PooledResult:
    """A vote of the largest bag, probabilistic if there is one, and the first of all else."""

    def remoteness(result: PooledResult) -> tuple[bool, int, bool]:
        key = result.key
        return key.is_baseline, -(key.members or 0), result.cells["scheme"] != "probabilistic"

    return min(results, key=remoteness)


def one_for_each_model(study: Study, **wanted: object) -> list[PooledResult]:
    """On each data set. Unless a learner or a baseline is named, they are those that vote."""
    if not (results := study.results):
        raise InputError("No result has all its folds here, so there is nothing to show.")
    if study.loss.is_for_numbers:
        raise InputError("This needs classes, not a numeric target.")
    if wanted["learner"] is None and wanted["scheme"] != BASELINE_CELL:
        results = [result for result in results if result.key.voting] or results
    alike: dict[object, list[PooledResult]] = {}
    for result in select(results, **wanted):
        alike.setdefault((result.dataset.name, result.cells["learner"]), []).append(result)
    return [foremost(results) for results in alike.values()]
