"""manifest.json. A file that was changed by other hands is refused."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from weka_gudel.combiners.user_code import Reference
from weka_gudel.core.custom import Custom
from weka_gudel.errors import InputError
from weka_gudel.learners.learner import learner_of
from weka_gudel.learners.recipe import Command, EnsembleEntry
from weka_gudel.spec.keys import FoldId, ModelKey, Swept, Use
from weka_gudel.spec.manifest import FORMAT_VERSION, DatasetEntry, Manifest
from weka_gudel.spec.options import LEARNER_OPTIONS, ROLES, SCOPES, STORED, Options, key_of
from weka_gudel.spec.request import Request
from weka_gudel.spec.revisions import OF_FORMULAS
from weka_gudel.store.upgrading import (
    checked_format_1,
    manifest_from_format_1,
    require,
    with_drawing_of_groups,
)

# What made a file, as JSON holds it.
Origin = dict[str, Any]
_REMEDY = (
    "Put the original back. Or run the study into a new folder, after copying fits/ there if "
    "there is one, which spares the training."
)


def settings_of(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as JSON holds them. A learner, and the user's own code, become their names."""
    return dict(
        json.loads(
            json.dumps({key_of(name): value for name, value in options.items()}, default=str)
        )
    )


def fold_origin(manifest: Manifest, fold: FoldId) -> Origin:
    """All on which a fold's stored rows depend."""
    entry, fixed = manifest.datasets[fold.dataset], manifest.span.fixed(fold.model.is_bag)
    draws_groups = fold.model.is_bag and entry.bag_groups
    return {
        "data": entry.sha256,
        "learner": fold.model.learner,
        "use": str(fold.model.use),
        "run": fold.run,
        "fold": fold.fold,
        "weka": manifest.versions["weka"],
        "settings": settings_of(fixed | ({"bag_groups": True} if draws_groups else {})),
    } | _swept(fold.model)


def _swept(model: ModelKey) -> dict[str, Any]:
    return {"swept": json.loads(json.dumps(model.swept))} if model.swept else {}


def manifest_json(manifest: Manifest) -> str:
    items = (item for name in ROLES for item in getattr(manifest.options, name))
    typed = [item for item in items if isinstance(item, Custom)]
    content = {
        "format_version": FORMAT_VERSION,
        "settings": settings_of(manifest.options.within(*STORED)),
        "datasets": [
            vars(entry) | {"options": settings_of(entry.options)}
            for entry in manifest.datasets.values()
        ],
        "models": [
            {"learner": model.learner, "ensemble": model.ensemble, "use": model.use} | _swept(model)
            for model in manifest.models
        ],
        "runs": manifest.span.runs,
        "folds": manifest.folds,
        "versions": manifest.versions,
        "requests": [
            {"datasets": request.datasets, "settings": settings_of(request.options.within(*STORED))}
            for request in manifest.requests
        ],
        "learners": {spec: asdict(entry) for spec, entry in manifest.commands.items()},
        "ensembles": {spec: asdict(entry) for spec, entry in manifest.ensembles.items()},
        "filters": {name: chain and asdict(chain) for name, chain in manifest.filters.items()},
        "version_ids": manifest.version_ids,
        "functions": manifest.revisions,
        "combiners": [code.name for code in typed if code.learns],
        "references": {
            code.key: str(Reference.of(code.reference).without_folder)
            for code in typed
            if code.reference
        },
    }
    return json.dumps(content | {"checksum": _checksum(content)}, indent=2) + "\n"


def read_manifest(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        version = stored["format_version"]
        if version == 1:
            return checked_format_1(stored, _manifest(manifest_from_format_1(stored)))
        if version == FORMAT_VERSION:
            require(stored["checksum"] == _checksum(stored), "it was changed after it was written")
            return _manifest(with_drawing_of_groups(stored))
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


def _manifest(stored: dict[str, Any]) -> Manifest:
    def command(fields: dict[str, Any]) -> Command:
        return Command(fields["class_name"], tuple(fields["options"]), fields["version_id"])

    requests = tuple(
        Request(tuple(request["datasets"]), _options(request["settings"], stored))
        for request in stored["requests"]
    )
    joins = {(pool.learner, pool.swept): pool for request in requests for pool in request.joins}

    def model(learner: str, use: str, ensemble: object, swept: Sequence[Any] = ()) -> ModelKey:
        """A stored model. Joined bags that no request asks for any more only keep their place."""
        points = tuple(Swept(template, tuple(map(tuple, pairs))) for template, pairs in swept)
        alone = ModelKey((learner,), Use(use), swept=points)
        return joins.get((learner, points), alone) if use == Use.JOINED else alone

    return Manifest(
        requests=requests,
        datasets=_datasets(stored),
        models=tuple(model(**entry) for entry in stored["models"]),
        folds=stored["folds"],
        versions=stored["versions"],
        commands={spec: command(entry) for spec, entry in stored["learners"].items()},
        ensembles={spec: EnsembleEntry(**entry) for spec, entry in stored["ensembles"].items()},
        filters={name: entry and command(entry) for name, entry in stored["filters"].items()},
        version_ids=stored["version_ids"],
        revisions=stored["functions"],
        format_version=stored["format_version"],
    )


def _datasets(stored: dict[str, Any]) -> dict[str, DatasetEntry]:
    return {
        entry["name"]: DatasetEntry(**entry | {"options": _typed(entry.get("options", {}))})
        for entry in stored["datasets"]
    }


def _options(settings: dict[str, Any], stored: dict[str, Any]) -> Options:
    """One that the folder is too old to have gets its default. No code is loaded."""
    values, users = _typed(settings), set(stored.get("functions", ())) - OF_FORMULAS.keys()
    for name in values.keys() & LEARNER_OPTIONS:
        values[name] = tuple(map(learner_of, values[name]))
    references = stored.get("references", {})
    for name, role in ROLES.items():
        learning = stored.get("combiners", ()) if role == "scheme" else ()
        customs = (
            Custom(role, item, None, item in learning, references.get(f"{role} {item}"))
            for item in values.get(name, ())
        )
        values[name] = tuple(c if c.key in users or c.reference else c.name for c in customs)
    return Options(**values)


def _typed(settings: dict[str, Any]) -> dict[str, Any]:
    def frozen(value: object) -> object:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    names = {key_of(name): name for name in SCOPES}
    for key in settings:
        require(key in names, f"its setting {key} is unknown to this version of weka-gudel")
    return {names[key]: frozen(value) for key, value in settings.items()}
