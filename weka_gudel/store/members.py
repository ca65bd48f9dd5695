"""Members' distributions on one fold, in the .npz form that other tools can write too."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.errors import InputError, one_of
from weka_gudel.store.atomic import atomically
from weka_gudel.store.manifest import FORMAT_VERSION

MemberArrays = Mapping[str, NDArray[Any]]
# All that reading a damaged or foreign .npz file can raise.
UNREADABLE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error)


def member_arrays(
    predictions: MemberPredictions, seed: int, weights: Mapping[str, NDArray[Any]]
) -> MemberArrays:
    return {
        "format_version": np.array(FORMAT_VERSION),
        "proba": predictions.proba,
        "y_true": predictions.y_true,
        "classes": np.array(predictions.classes),
        "rows": predictions.rows,
        "seed": np.array(seed),
        "instance_weights": predictions.instance_weights,
        **({} if predictions.leaf_counts is None else {"leaf_counts": predictions.leaf_counts}),
        **{f"weights_{name}": values for name, values in weights.items()},
    }


def stored_weightings(arrays: MemberArrays) -> list[str]:
    stored = (name.removeprefix("weights_") for name in arrays if name.startswith("weights_"))
    return list(dict.fromkeys(["uniform", *stored]))


def as_predictions(arrays: MemberArrays, weighting: str) -> MemberPredictions:
    one_of("stored weighting", weighting, stored_weightings(arrays))
    return MemberPredictions(
        arrays["proba"],
        arrays["y_true"],
        classes=arrays.get("classes"),
        member_weights=arrays.get(f"weights_{weighting}"),
        instance_weights=arrays.get("instance_weights"),
        rows=arrays.get("rows"),
        leaf_counts=arrays.get("leaf_counts"),
    )


def write_members(path: Path, arrays: MemberArrays) -> None:
    with atomically(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_members(path: Path) -> MemberArrays:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
    except UNREADABLE as error:
        reason = (
            getattr(error, "strerror", None) or "it is damaged, or holds more than plain arrays"
        )
        raise InputError(f"{path} cannot be read as an .npz file: {reason}.") from None
    if lacking := [name for name in ("proba", "y_true") if name not in arrays]:
        raise InputError(f"{path} has no array named {lacking[0]}.")
    if not np.array_equal(arrays.get("format_version", FORMAT_VERSION), FORMAT_VERSION):
        raise InputError(f"{path} has a later format version. Upgrade weka-gudel.")
    return arrays
