"""Array types, and the rules for missing labels, dividing by nothing and scaling weights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

MIXER = np.uint64(0x9E3779B97F4A7C15)  # Saved models were learned with it, so it cannot change.
UNLABELLED = -1
# Weka's trees subtract counts, and so return probabilities such as -3e-16.
ROUNDING_BELOW_ZERO = -1e-9


def is_labelled(targets: NDArray[Any]) -> Bools:
    """Class indices are whole numbers, with −1 for none. Numeric targets are floats, with NaN."""
    return np.asarray(~np.isnan(targets) if targets.dtype.kind == "f" else targets != UNLABELLED)


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Return part / whole. A mean over an empty set is NaN, never 0."""
    return np.asarray(np.divide(part, np.where(np.equal(whole, 0), np.nan, whole)), np.float64)


def normalised(weights: Floats) -> Floats:
    """Scale weights to sum to 1. All-zero weights fall back to uniform."""
    largest = weights.max()
    relative = weights / largest if largest > 0 else np.ones_like(weights)
    return np.asarray(relative / relative.sum())


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def uniform_draws(seed: int, count: int) -> Floats:
    """From the generator's raw stream, which no version of NumPy changes."""
    return np.asarray((np.random.PCG64(seed).random_raw(count) >> np.uint64(11)) / 2**53)


def mixed_bits(values: Floats) -> NDArray[np.uint64]:
    """Equal values get equal bits, and 0 none. Round numbers differ in their low bits too."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    bits = (bits ^ bits >> np.uint64(32)) * MIXER
    return np.asarray(bits ^ bits >> np.uint64(29))


def in_turns(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The first entry of each array, then the second of each that has one, and so on."""
    places = np.concatenate([np.arange(len(array)) for array in arrays])
    return np.concatenate(arrays)[places.argsort(kind="stable")]


def bags_in_turn(sizes: Sequence[int]) -> Ints:
    """The bag of each member, where bags of these sizes take turns."""
    return in_turns([np.full(size, bag) for bag, size in enumerate(sizes)])


def mean_of_defined(values: Floats) -> float:
    """NaN if none is."""
    return float(ratio(np.nansum(values), np.count_nonzero(~np.isnan(values))))


def if_all(join: Callable[[Any], Any], parts: Sequence[Any]) -> Any:
    """The parts joined, or None if one of them is."""
    return None if any(part is None for part in parts) else join(parts)
