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
        **{f"weights_{name}": values for name, values in weights.items()},
    }


def as_predictions(arrays: MemberArrays, weighting: str) -> MemberPredictions:
    stored = [name.removeprefix("weights_") for name in arrays if name.startswith("weights_")]
    one_of("stored weighting", weighting, dict.fromkeys(["uniform", *stored]))
    return MemberPredictions(
        arrays["proba"],
        arrays["y_true"],
        classes=arrays.get("classes"),
        member_weights=arrays.get(f"weights_{weighting}"),
        instance_weights=arrays.get("instance_weights"),
        rows=arrays.get("rows"),
    )


def write_members(path: Path, arrays: MemberArrays) -> None:
    with atomically(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_members(path: Path) -> MemberArrays:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return dict(archive)
    except UNREADABLE as error:
        raise InputError(f"{path} is not a readable .npz file: {error}.") from None
