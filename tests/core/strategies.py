"""Seeded ensembles that are rich in ties, zeros, abstentions and unlabelled rows."""

import numpy as np
from hypothesis import strategies as st

import weka_gudel as wg
from tests.helpers import SCHEMES, TIE_RULES

schemes = st.sampled_from(SCHEMES)
tie_rules = st.sampled_from(TIE_RULES)
bases = st.sampled_from(["votes", "beliefs"])


@st.composite
def ensembles(draw, most_classes=9):
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    members, instances = draw(st.integers(1, 7)), draw(st.integers(1, 30))
    classes = draw(st.integers(2, most_classes))
    counts = generator.integers(
        0, draw(st.sampled_from([2, 3, 1000])), (members, instances, classes)
    )
    y_true = generator.integers(-1, classes, instances)
    y_true[0] = 0
    return wg.MemberPredictions(
        counts / np.maximum(counts.sum(axis=2, keepdims=True), 1),
        y_true,
        member_weights=generator.integers(0, 4, members) if draw(st.booleans()) else None,
        instance_weights=generator.uniform(0.1, 3, instances) if draw(st.booleans()) else None,
    )
