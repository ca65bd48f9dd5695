"""Members' distributions on one fold, in the .npz form that other tools can write too."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from weka_gudel.combiners.fit import Fit
from weka_gudel.combiners.registry import weighting_of
from weka_gudel.core.custom import Custom
from weka_gudel.core.predictions import MemberPredictions, sums_to_one
from weka_gudel.core.weights import UNIFORM, WEIGHTINGS, Weighting, given_weights, member_weights
from weka_gudel.errors import CombinerError, InputError, one_of
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.revisions import training
from weka_gudel.store.manifest_file import fold_origin
from weka_gudel.store.npz import (
    FOREIGN,
    Arrays,
    DamagedError,
    as_text,
    from_text,
    npz_bytes,
    read_arrays,
)
from weka_gudel.store.records import FoldRecord
from weka_gudel.store.upgrading import members_about

# Of this form alone. It is older than the folder's, as it has not had to change.
_FORM_VERSION = 1
_WEIGHTS = "weights_"


def member_arrays(fit: Fit, seed: int, options: Options) -> Arrays:
    """A fit's arrays for members/, with each weighting that is asked for or says something."""
    members, training = fit.outputs, fit.training
    at_hand = (w for w in options.weightings if not isinstance(w, Custom) or w.is_at_hand)
    asked = {str(weighting): weighting_of(weighting) for weighting in at_hand}

    def is_known(weighting: Weighting) -> bool:
        if weighting.prunes:  # That takes time.
            return False
        if not weighting.needs_accuracy:  # A bag has no weights of its own.
            return members.answer is not None
        measure = training.oob_accuracy if weighting.needs_bootstraps else training.accuracy
        return not np.isnan(measure).all()

    known = {name: rule for name, rule in WEIGHTINGS.items() if name in asked or is_known(rule)}
    predictions = members.test.predictions(members.proba)
    arrays = {
        "format_version": np.array(_FORM_VERSION),
        "proba": predictions.proba,
        "y_true": predictions.y_true,
        "classes": np.array(predictions.classes),
        "rows": predictions.rows,
        "seed": np.array(seed),
        "instance_weights": predictions.instance_weights,
        **({} if members.leaf_counts is None else {"leaf_counts": members.leaf_counts}),
    }
    if members.test.classes and not sums_to_one(members.proba.sum(axis=2)).all():
        arrays["check_sums"] = np.array(False)
    for name, weighting in (known | asked).items():
        if name != UNIFORM.name and (training.is_measured or not weighting.needs_accuracy):
            with suppress(CombinerError):  # Its scoring has reported that.
                arrays[_WEIGHTS + name] = member_weights(weighting, training)
    return arrays


def members_bytes(arrays: Arrays, record: FoldRecord, manifest: Manifest) -> bytes:
    """The content of a file in members/, which says what made it."""
    about = {"origin": fold_origin(manifest, record.id), "functions": manifest.revisions}
    return npz_bytes(arrays | {"about": as_text(about)})


def trusted_members(path: Path, record: FoldRecord, manifest: Manifest) -> Arrays:
    """A file of members/, without the weights of functions that have changed since."""
    arrays, origin = read_arrays(path), fold_origin(manifest, record.id)
    about = (
        from_text(arrays.pop("about"))
        if "about" in arrays
        else members_about(arrays, record, origin)
    )
    stated = {"rows": record.test.rows, "y_true": record.test.labels, "seed": np.array(record.seed)}
    agrees = all(n in arrays and np.array_equal(arrays[n], stated[n], True) for n in stated)
    if about.get("origin") != origin or "proba" not in arrays or not agrees:
        raise DamagedError(FOREIGN)
    made_by = about.get("functions", {})
    if any(made_by.get(name) != manifest.revisions.get(name) for name in training(record.id.model)):
        raise DamagedError("was made by another version of its learner")
    for name in stored_weightings(arrays):
        key = Custom("weighting", name).key
        if made_by.get(key) != manifest.revisions.get(key):
            del arrays[_WEIGHTS + name]
    return arrays


def stored_weightings(arrays: Arrays) -> list[str]:
    stored = (name.removeprefix(_WEIGHTS) for name in arrays if name.startswith(_WEIGHTS))
    return list(dict.fromkeys([UNIFORM.name, *stored]))


def as_predictions(arrays: Arrays, weighting: str) -> MemberPredictions:
    one_of("stored weighting", weighting, stored_weightings(arrays))
    weights, counts = arrays.get(_WEIGHTS + weighting), arrays.get("leaf_counts")
    kept = slice(None) if weights is None else given_weights(weighting, weights).kept(weights)
    return MemberPredictions(
        arrays["proba"][kept],
        arrays["y_true"],
        classes=arrays.get("classes"),
        member_weights=None if weights is None else weights[kept],
        instance_weights=arrays.get("instance_weights"),
        rows=arrays.get("rows"),
        leaf_counts=None if counts is None else counts[kept],
        check_sums=bool(np.all(arrays.get("check_sums", True))),
    )


def read_members(path: Path) -> Arrays:
    try:
        arrays = read_arrays(path)
    except (OSError, DamagedError) as error:
        reason = (
            getattr(error, "strerror", None) or "it is damaged, or holds more than plain arrays"
        )
        raise InputError(f"{path} cannot be read as an .npz file: {reason}.") from None
    if lacking := [name for name in ("proba", "y_true") if name not in arrays]:
        raise InputError(f"{path} has no array named {lacking[0]}.")
    if not np.array_equal(arrays.get("format_version", _FORM_VERSION), _FORM_VERSION):
        raise InputError(f"{path} has a later format version. Upgrade weka-gudel.")
    return arrays
