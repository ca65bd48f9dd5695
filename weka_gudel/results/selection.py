"""From the few words that a user gives to the results that are meant."""

from collections.abc import Mapping

from weka_gudel.errors import InputError, one_of
from weka_gudel.spec.keys import BASELINE_CELL
from weka_gudel.results.study import PooledResult, Study

_PREFERRED = "probabilistic"


def chosen(
    study: Study, dataset: str | None, learner: str | None, which: Mapping[str, object]
) -> list[PooledResult]:
    """One for each data set and learner that is named, or for all that vote.

    `which` may give a scheme, weighting, tie rule and size. By default they are probabilistic
    voting, the largest bag, and the first of all else.
    """
    if not (found := study.results):
        raise InputError("No result has all its folds here, so there is nothing to show.")
    if study.loss.is_for_numbers:
        raise InputError("This needs classes, not a numeric target.")
    if dataset is not None:
        one_of("data set", dataset, dict.fromkeys(result.dataset.name for result in found))
        found = [result for result in found if result.dataset.name == dataset]
    if learner is not None:
        one_of("learner", learner, dict.fromkeys(result.key.learner for result in found))
        found = [result for result in found if result.key.learner == learner]
    elif which.get("scheme") != BASELINE_CELL:
        found = [result for result in found if result.key.voting] or found
    for name, wanted in which.items():
        if wanted is not None:
            cells = [result.key.cells()[name] for result in found]
            one_of(name, str(wanted), dict.fromkeys(str(cell) for cell in cells if cell))
            found = [
                own for own, cell in zip(found, cells, strict=True) if str(cell) == str(wanted)
            ]
    alike: dict[tuple[str, str], list[PooledResult]] = {}
    for result in found:
        alike.setdefault((result.dataset.name, result.key.learner), []).append(result)
    return [min(results, key=_remoteness) for results in alike.values()]


def _remoteness(result: PooledResult) -> tuple[bool, int, bool]:
    key = result.key
    return key.is_baseline, -(key.members or 0), key.cells()["scheme"] != _PREFERRED
