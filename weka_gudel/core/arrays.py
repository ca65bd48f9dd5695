"""Array types, and the one rule for dividing by nothing."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Return part / whole. A mean over an empty set is NaN, never 0."""
    return np.asarray(np.divide(part, np.where(np.equal(whole, 0), np.nan, whole)), np.float64)
