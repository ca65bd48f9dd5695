"""What a user must hear about a fit, though it can be scored."""

from collections.abc import Iterator

import numpy as np

from weka_gudel.core.fit import Fit
from weka_gudel.core.predictions import sums_to_one
from weka_gudel.core.voting import VoteCount

# Weka adds and normalises in its own order.
_ROUNDING = 1e-6


def remarks_on(fit: Fit, scheme: str | None) -> Iterator[str]:
    """`scheme`, under the ensemble's own weights, should give the ensemble's own answer."""
    if (members := fit.members) is None or not fit.test.classes:
        return
    if not sums_to_one(np.einsum("cik->ci", members.proba)).all():
        yield (
            "some members' answers do not sum to 1. They vote with their numbers as they are, as "
            "in Weka's Bagging."
        )
    if scheme is not None and fit.answer is not None:
        predictions = fit.test.predictions(members.proba, members.training.ensemble_weights)
        shares = VoteCount(predictions, seed=1).shares(scheme)
        own_choice = shares[np.arange(len(shares)), fit.answer.argmax(axis=1)]
        if (fit.answer.any(axis=1) & (own_choice < shares.max(axis=1) - _ROUNDING)).any():
            yield (
                f"{scheme} voting by the {len(members)} members that were found should give the "
                "ensemble's own answer, but on some rows it does not. So the schemes' results do "
                "not describe this ensemble."
            )
