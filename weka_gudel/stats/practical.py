"""Whether a difference is large enough to matter, after Benavoli et al. (2017).

Differences within the rope, the region of practical equivalence, count as none. The authors'
baycomp draws its samples one by one, which is too slow for a family of many results.
"""

from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.stats.within import Spread, t_above

# A probability from which an answer is stated.
SURE = 0.95
_PRIOR, _SEED, _SAMPLES, _AT_ONCE = 0.5, 1, 50_000, 2_000


class Posterior(NamedTuple):
    """The chances that a loss is below the control's by more than the rope, within it, or above."""

    better: float
    equal: float
    worse: float

    @property
    def answer(self) -> str | None:
        return next((name for name, p in self._asdict().items() if p >= SURE), None)


def within_dataset(spread: Spread | None, rope: float) -> Posterior | None:
    """From the posterior of the correlated t-test."""
    if spread is None:
        return None
    if spread.error == 0:
        return Posterior(0.0, 1.0, 0.0)
    better, worse = (
        t_above((rope + side * spread.mean) / spread.error, spread.freedom) for side in (1, -1)
    )
    return Posterior(better, max(0.0, 1 - better - worse), worse)


def across_datasets(differences: Floats, rope: float) -> Posterior:
    """The Bayesian signed-rank test, whose prior is half a data set with no difference."""
    values = np.append(0, differences)
    sums = values[:, None] + values
    sides = [np.heaviside((side * sums - 2 * rope).round(9), 0.5) for side in (-1, 1)]
    generator, wins = np.random.default_rng(_SEED), np.zeros(3)
    for _ in range(_SAMPLES // _AT_ONCE):
        weights = generator.dirichlet(np.append(_PRIOR, np.ones(len(differences))), _AT_ONCE)
        below, above = (((weights @ side) * weights).sum(axis=1) for side in sides)
        wins += np.bincount(np.argmax([below, 1 - below - above, above], axis=0), minlength=3)
    return Posterior(*(wins / _SAMPLES).tolist())
