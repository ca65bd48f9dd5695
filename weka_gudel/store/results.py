"""A study's results, as Python users hold them."""

import logging
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.errors import InputError, one_of
from weka_gudel.store.arff import Row
from weka_gudel.store.folder import Folder
from weka_gudel.store.manifest import FoldId
from weka_gudel.store.members import MemberArrays, as_predictions
from weka_gudel.store.study import FOLD_COLUMNS, KEYS, SUMMARY_COLUMNS, Study

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)


class Results:
    """What `run` and `load_results` return."""

    def __init__(self, study: Study, members_of: Callable[[FoldId], MemberArrays]) -> None:
        self._study = study
        self._members_of = members_of

    def __repr__(self) -> str:
        manifest = self._study.manifest
        counts = len(manifest.datasets), len(manifest.models), manifest.runs, manifest.folds
        return "Results(datasets={}, models={}, runs={}, folds={})".format(*counts)

    def _repr_html_(self) -> str:
        return self.summary.to_html(
            index=False, na_rep="-", float_format="{:.4f}".format, max_rows=60
        )

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each data set and result, pooled over folds and runs."""
        return frame_of(self._study.summary_rows(), SUMMARY_COLUMNS)

    @property
    def folds(self) -> "pd.DataFrame":
        """As `summary`, with a row for each run and fold."""
        return frame_of(self._study.fold_rows(), FOLD_COLUMNS)

    @property
    def curves(self) -> "pd.DataFrame":
        """As `summary`, for every prefix of each bag. Needs ``curves=True``."""
        if not self._study.manifest.settings.get("curves"):
            raise InputError("No curves were scored. Run with curves=True.")
        return frame_of(self._study.curve_rows(), SUMMARY_COLUMNS)

    def members(
        self, dataset: str, learner: str, *, run: int = 1, weighting: str = "uniform"
    ) -> list[MemberPredictions]:
        """The largest bag's predictions on each fold of a run. Needs ``keep_members=True``."""
        manifest = self._study.manifest
        if not manifest.settings["keep_members"]:
            raise InputError("The members were not kept. Run with keep_members=True.")
        datasets = [entry.name for entry in manifest.datasets]
        bags = {model.learner: i for i, model in enumerate(manifest.models) if model.ensemble}
        folds = manifest.fold_ids(
            datasets.index(one_of("data set", dataset, datasets)),
            bags[one_of("learner", learner, bags)],
        )
        if run not in range(1, manifest.runs + 1):
            raise InputError(f"run must be from 1 to {manifest.runs}, not {run!r}.")
        folds = [fold for fold in folds if fold.run == run]
        if unfinished := [fold.fold for fold in folds if fold not in self._study.records]:
            raise InputError(f"Fold {unfinished[0]} of run {run} on {dataset} did not finish.")
        return [as_predictions(self._members_of(fold), weighting) for fold in folds]


def load_results(folder: str | PathLike[str]) -> Results:
    """Open a results folder. This needs no Java."""
    opened = Folder.open(Path(folder).expanduser())
    study = opened.read_study()
    for gap in study.gaps():
        _log.warning("%s", gap)
    return Results(study, opened.members)


def study_of(results: object) -> Study:
    """For the rest of the package; not part of the public interface."""
    if not isinstance(results, Results):
        raise InputError(f"Expected the results of run or load_results, not {type(results)}.")
    return results._study


def frame_of(rows: Sequence[Row], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(columns))
    # A column with gaps, or with nothing else, would not get its type from its values.
    counts = ("members", "wins", "draws", "losses")
    texts = (*KEYS, "basis", "loss_function", "control", "test", "mark")
    gaps = [name for name in columns if name not in texts and frame[name].isna().all()]
    whole = [name for name in counts if name in columns]
    return frame.astype(dict.fromkeys(gaps, "float64") | dict.fromkeys(whole, "Int64"))
