"""What a results folder was made from, and which folds it should hold."""

import json
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.errors import InputError

FORMAT_VERSION = 1


class FoldId(NamedTuple):
    """`dataset` and `model` index the manifest's lists. `run` and `fold` count from 1."""

    dataset: int
    model: int
    run: int
    fold: int


@dataclass(frozen=True)
class DatasetEntry:
    name: str
    source: str
    test_source: str | None
    sha256: str
    rows: int
    classes: list[str]


@dataclass(frozen=True)
class ModelEntry:
    """Something that is trained once a fold: an ensemble of `learner`, or `learner` alone."""

    learner: str
    ensemble: str | None

    def __str__(self) -> str:
        return (
            self.learner
            if self.ensemble in (None, self.learner)
            else f"{self.ensemble} of {self.learner}"
        )


@dataclass(frozen=True)
class Manifest:
    settings: dict[str, Any]
    datasets: list[DatasetEntry]
    models: list[ModelEntry]
    runs: int
    folds: int
    versions: dict[str, str]

    def fold_ids(self, dataset: int, model: int) -> list[FoldId]:
        numbers = product(range(1, self.runs + 1), range(1, self.folds + 1))
        return [FoldId(dataset, model, run, fold) for run, fold in numbers]

    def pairs(self) -> list[tuple[int, int]]:
        """Every (data set, model)."""
        return list(product(range(len(self.datasets)), range(len(self.models))))

    def all_fold_ids(self) -> list[FoldId]:
        return [fold_id for pair in self.pairs() for fold_id in self.fold_ids(*pair)]

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n"

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            version = stored["format_version"]
            if version == FORMAT_VERSION:
                return cls(
                    dict(stored["settings"]),
                    [DatasetEntry(**entry) for entry in stored["datasets"]],
                    [ModelEntry(**entry) for entry in stored["models"]],
                    int(stored["runs"]),
                    int(stored["folds"]),
                    dict(stored["versions"]),
                )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a readable manifest of results: {error!r}.") from None
        raise InputError(
            f"{path} has format version {version!r}, but this weka-gudel reads up to "
            f"{FORMAT_VERSION}. Upgrade weka-gudel."
        )
