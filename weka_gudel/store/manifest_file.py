"""manifest.json, in every format version. A file that was changed by other hands is refused."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from weka_gudel.core.losses import BASES, ZERO_ONE
from weka_gudel.errors import InputError
from weka_gudel.learners.recipe import Command
from weka_gudel.spec.keys import ModelKey, Use
from weka_gudel.spec.manifest import FORMAT_VERSION, DatasetEntry, EnsembleEntry, Manifest
from weka_gudel.spec.request import LISTS, SWITCHES, Request

# Some folders are older than these settings.
_LATER_SETTINGS: dict[str, Any] = {
    "ensembles": [],
    "loss_function": ZERO_ONE.name,
    "cost_matrix": None,
    **{name: [] for name in ("text", "metrics")},
    **dict.fromkeys(("quote", "group", "fold_column", "positive")),
    **dict.fromkeys(("keep_rows", "stack"), False),
}
_REMEDY = (
    "Put the original back. Or run the study into a new folder, after copying fits/ there if "
    "there is one, which spares the training."
)


def manifest_json(manifest: Manifest) -> str:
    content = {
        "format_version": FORMAT_VERSION,
        "settings": manifest.settings,
        "datasets": [asdict(entry) for entry in manifest.datasets.values()],
        "models": [
            {"learner": model.learner, "ensemble": model.ensemble, "use": model.use}
            for model in manifest.models
        ],
        "runs": manifest.span.runs,
        "folds": manifest.folds,
        "versions": manifest.versions,
        "requests": [{"datasets": r.datasets, "settings": r.settings} for r in manifest.requests],
        "learners": {spec: asdict(entry) for spec, entry in manifest.learners.items()},
        "ensembles": {spec: asdict(entry) for spec, entry in manifest.ensembles.items()},
        "filters": {name: own and asdict(own) for name, own in manifest.filters.items()},
        "version_ids": manifest.version_ids,
        "functions": manifest.functions,
    }
    return json.dumps(content | {"checksum": _checksum(content)}, indent=2) + "\n"


def read_manifest(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        version = stored["format_version"]
        if version in _READERS:
            return _READERS[version](stored)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{path} is not a readable manifest of results: {reason}. {_REMEDY}"
        ) from None
    raise InputError(
        f"{path} has format version {version!r}, but this weka-gudel reads up to "
        f"{FORMAT_VERSION}. Upgrade weka-gudel."
    )


def _checksum(content: dict[str, Any]) -> str:
    """It leaves out where the data lay, which may be blanked before a folder is published."""
    datasets = [entry | {"source": None, "test_source": None} for entry in content["datasets"]]
    text = json.dumps(content | {"datasets": datasets, "checksum": None}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _version_2(stored: dict[str, Any]) -> Manifest:
    def command(fields: dict[str, Any]) -> Command:
        return Command(fields["class_name"], tuple(fields["options"]), fields["version_id"])

    _require(stored["checksum"] == _checksum(stored), "it was changed after it was written")
    return Manifest(
        requests=tuple(
            Request(tuple(own["datasets"]), _LATER_SETTINGS | own["settings"])
            for own in stored["requests"]
        ),
        datasets=_datasets(stored),
        models=tuple(ModelKey(model["learner"], Use(model["use"])) for model in stored["models"]),
        folds=stored["folds"],
        versions=stored["versions"],
        learners={spec: command(entry) for spec, entry in stored["learners"].items()},
        ensembles={spec: EnsembleEntry(**entry) for spec, entry in stored["ensembles"].items()},
        filters={name: own and command(own) for name, own in stored["filters"].items()},
        version_ids=stored["version_ids"],
        functions=stored["functions"],
    )


def _version_1(stored: dict[str, Any]) -> Manifest:
    """It has no checksum, but says most things twice."""
    _require("checksum" not in stored, "its format_version was changed")
    settings, datasets = _LATER_SETTINGS | stored["settings"], _datasets(stored)
    kinds: dict[str, type] = dict.fromkeys((*LISTS, "filters"), list) | dict.fromkeys(
        SWITCHES, bool
    )
    kinds |= dict.fromkeys(("runs", "seed", "bag_percent", "bag_seed", "label_noise"), int)
    for name, kind in kinds.items():
        _require(type(settings[name]) is kind, f"its setting {name} is no {kind.__name__}")
    _require(settings["basis"] in BASES, "its basis is unknown")
    _require("split_percentage" in settings and bool(datasets), "it is incomplete")
    request = Request(tuple(datasets), settings)
    implied = {
        "runs": request.runs,
        "folds": settings["folds"] or 1,
        "models": [{"learner": m.learner, "ensemble": m.ensemble} for m in request.results],
    }
    for name, value in implied.items():
        _require(stored[name] == value, f"its {name} and its settings disagree")
    return Manifest(
        requests=(request,),
        datasets=datasets,
        models=tuple(request.results),
        folds=stored["folds"],
        versions={name: stored["versions"][name] for name in ("weka_gudel", "weka", "java")},
        learners={},
        ensembles={},
        filters={},
        version_ids={},
        functions={},
        format_version=1,
    )


_READERS = {1: _version_1, 2: _version_2}


def _datasets(stored: dict[str, Any]) -> dict[str, DatasetEntry]:
    return {entry["name"]: DatasetEntry(**entry) for entry in stored["datasets"]}


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
