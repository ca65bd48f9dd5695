import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from tests.helpers import shared
from weka_gudel.core.losses import COST, ZERO_ONE
from weka_gudel.learners.weka.jvm import java
from weka_gudel.spec.keys import ModelKey, ResultKey, Voting
from weka_gudel.stats import across, within
from weka_gudel.stats.comparing import comparisons_of
from weka_gudel.stats.comparison import Method
from weka_gudel.stats.within import FoldLosses, differ

GENERATOR = np.random.default_rng(3)


def expected_study(learner):
    """The cells of theory.md's table for one learner, by scheme."""
    table = shared("theory.md").read_text("utf-8").partition("What the study should find")[2]
    rows = [line.split("|")[1:-1] for line in table.splitlines() if re.match(r"\| \w+ \| \d", line)]
    start = {"J48": 1, "NaiveBayes": 6}[learner]
    return {row[0].strip(): [cell.strip() for cell in row[start : start + 5]] for row in rows}


def as_printed(value, like):
    """Round to the digits that the table shows."""
    if "e" in like:
        return float(f"{value:.1e}")
    return round(value, len(like.partition(".")[2]))


@pytest.mark.parametrize(("learner", "friedman_p"), [("J48", "1.2e-17"), ("NaiveBayes", "0.42")])
def test_the_study_of_theory_md_follows_from_the_reference_losses(learner, friedman_p):
    reference = pd.read_csv(shared("reference/decomposition.csv"))
    chosen = reference.query("learner == @learner and weighting == 'uniform'")
    methods = [
        Method(
            ResultKey(ModelKey.bag_of(learner), 10, Voting(scheme, "uniform", "split")),
            scheme,
            {
                r.dataset: FoldLosses((1,), *np.array([[r.loss], [1], [1], [1]]))
                for r in rows.itertuples()
            },
        )
        for scheme, rows in chosen.groupby("scheme", sort=False)
    ]
    (comparison,) = comparisons_of(methods)
    expected = expected_study(learner)
    stated = re.search(
        r"four p become (.*) for J48, and (.*) for", shared("methods.md").read_text()
    )
    exact_p = iter(re.split(", | and ", stated[1 if learner == "J48" else 2]))
    assert comparison.names == list(expected)
    for row in comparison.rows:
        error, rank, tally, *_ = expected[row["scheme"]]
        figures = [(100 * row["mean_loss"], error), (row["mean_rank"], rank)]
        figures += [(row["friedman_p"], friedman_p)]
        if tally:
            assert "{wins}/{draws}/{losses}".format(**row) == tally
            figures += [(row["p"], next(exact_p))]
        assert [as_printed(*pair) for pair in figures] == [float(text) for _, text in figures]
    p, p_holm = ([row[key] for row in comparison.rows[1:]] for key in ("p", "p_holm"))
    assert p_holm == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize("differences", [GENERATOR.normal(0.4, 1, 20), np.zeros(5), np.ones(5)])
def test_the_corrected_t_test_is_wekas(differences):
    wekas = java("weka.experiment.PairedStatsCorrected")(0.05, 1 / 9)
    for difference in differences:
        wekas.add(difference, 0.0)
    wekas.calculateDerived()
    assert within.corrected_t_test(differences, 1 / 9) == pytest.approx(
        wekas.differencesProbability
    )


@pytest.mark.parametrize("folds", [2, 3, 4, 5, 10, 99, 100, 1001])
@pytest.mark.parametrize("shift", [0, 0.05, 0.5, 3])
def test_with_no_correction_it_is_scipys_t_test(folds, shift):
    differences = np.random.default_rng(folds).normal(shift, 1, folds)
    expected = stats.ttest_1samp(differences, 0).pvalue
    assert within.corrected_t_test(differences, 0) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("fixed", "broken"), [(12, 3), (0, 7), (5, 5), (400, 450)])
def test_mcnemar_is_the_exact_binomial_test(fixed, broken):
    assert within.mcnemar(fixed, broken) == pytest.approx(
        stats.binomtest(fixed, fixed + broken).pvalue
    )


def test_holm_equals_statsmodels():
    p = GENERATOR.uniform(0, 0.3, 7)
    assert within.holm(p) == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize("count", [6, 10, 35, 50, 51, 80])
def test_the_interval_ends_where_the_signed_rank_test_starts_to_reject(count):
    differences = GENERATOR.normal(1, 1, count)
    effect, low, high = across.hodges_lehmann(differences)

    def p(shift):
        return stats.wilcoxon(differences - shift).pvalue

    assert p(low - 1e-9) < 0.05 <= p(low + 1e-9)
    assert p(high + 1e-9) < 0.05 <= p(high - 1e-9)
    assert p(effect + 1e-9) > 0.9


@pytest.mark.parametrize(
    ("differences", "p"),
    [([-1, 2, 3, 4, 5, 6], 4 / 2**6), (range(1, 9), 2 / 2**8), ([0, 0, *[1] * 8], 2 / 2**8)],
)
def test_wilcoxons_p_counts_the_patterns_of_signs(differences, p):
    assert across.wilcoxon(np.array(differences, float)) == pytest.approx(p)


@pytest.mark.parametrize("count", [7, 9, 14, 19, 50, 60])
@pytest.mark.parametrize("digits", [1, 2, 9])
def test_wilcoxons_p_is_scipys_and_agrees_with_the_interval(count, digits):
    for seed in range(3 if count < 14 else 40):
        differences = np.random.default_rng(seed).normal(2 / count**0.5, 1, count).round(digits)
        if len(differences := differences[differences != 0]) in (5, 12, 13):  # SciPy takes long.
            continue
        p, (_, low, high) = across.wilcoxon(differences), across.hodges_lehmann(differences)
        assert p == pytest.approx(stats.wilcoxon(differences, method="auto").pvalue)
        assert low * high == 0 or (p < 0.05) == (low * high > 0)


def folds_with(errors, rows):
    rows = np.array(rows, float)
    return FoldLosses(tuple(range(len(rows))), errors / rows, rows, rows, rows.sum() - rows)


@pytest.mark.parametrize("loss", [ZERO_ONE, COST])
@pytest.mark.parametrize("rows", [[107, 107], [107, 106], [50, 50, 49], [22] * 4 + [21] * 6])
def test_folds_that_all_differ_by_one_row_get_the_sign_test(rows, loss):
    errors = np.arange(len(rows)) + 5
    found = differ(folds_with(errors, rows), folds_with(errors + 1, rows), loss)
    assert found == ("sign test", pytest.approx(stats.binomtest(0, len(rows)).pvalue), True)


def test_the_effect_leaves_out_draws_as_the_test_does():
    wins = -np.arange(1.0, 9)
    assert across.hodges_lehmann(np.append(wins, np.zeros(27))) == across.hodges_lehmann(wins)


def test_the_critical_difference_is_where_nemenyis_p_crosses_the_level():
    losses = GENERATOR.normal(np.linspace(0, 1.5, 6), 1, (25, 6))
    ranks = across.mean_ranks(losses)
    apart = abs(ranks[:, None] - ranks) > across.critical_difference(25, 6)
    assert apart.any()
    assert (apart == (across.nemenyi(losses) < 0.05)).all()


def test_the_critical_difference_is_demsars():
    # His Table 5 has 2.850 for six methods.
    assert across.critical_difference(25, 6) == pytest.approx(2.850 * (42 / 150) ** 0.5, abs=1e-3)


@pytest.mark.parametrize("freedom", [1, 2, 9, 99])
@pytest.mark.parametrize("tail", [0.025, 0.001])
def test_the_quantile_of_t_is_scipys(tail, freedom):
    assert within.t_quantile(tail, freedom) == pytest.approx(stats.t.isf(tail, freedom), rel=1e-5)
