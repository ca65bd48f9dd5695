"""compare --all and --rope."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import weka_gudel as wg
from tests.helpers import gudel, gudel_json, gudel_process, only, rows_of, shared, uci
from weka_gudel.errors import InputError
from weka_gudel.stats import across

CHANCES = ["p_worse", "p_equal", "p_better"]


@pytest.fixture(scope="module")
def results():
    return wg.run(uci("sonar"), metrics="roc_auc")


def test_the_published_probabilities_are_met():
    compared = wg.compare(shared("reference/benavoli.arff"), control="nbc", rope=1)
    for learner, published in {"aode": [0, 0.123, 0.877], "j48": [0.228, 0.006, 0.766]}.items():
        assert only(compared, learner=learner)[CHANCES].tolist() == pytest.approx(
            published, abs=0.01
        )


@pytest.mark.parametrize(("metric", "sign"), [(None, 1), ("roc_auc", -1)])
def test_within_a_data_set_the_posterior_is_students(results, metric, sign):
    folds = results.folds.query("scheme == 'baseline'")
    values = folds.pivot(index="fold", columns="learner", values=metric or "loss")
    change = sign * (values["NaiveBayes"] - values["J48"])
    posterior = stats.t(9, change.mean(), ((1 / 10 + 1 / 9) * change.var()) ** 0.5)
    better, worse = posterior.cdf(-0.02), posterior.sf(0.02)
    for per_dataset in (False, True):
        options = {"control": "J48", "metric": metric, "per_dataset": per_dataset}
        compared = wg.compare(results, all=True, rope=2, **options)
        found = only(compared, learner="NaiveBayes", scheme="baseline")[CHANCES].tolist()
        assert found == pytest.approx([worse, 1 - worse - better, better])


@pytest.mark.parametrize(("metric", "best"), [(None, "idxmin"), ("roc_auc", "idxmax")])
def test_all_is_one_family_against_the_best_baseline(results, metric, best):
    compared, baselines = wg.compare(results, all=True, metric=metric), results.summary
    baselines = baselines.query("scheme == 'baseline'").set_index("learner")[metric or "loss"]
    assert len(compared) == len(results.summary)
    assert compared["control"].unique().tolist() == [getattr(baselines, best)()]
    assert "p_equal" not in compared


def test_a_vote_is_a_control_by_its_full_name(results):
    name = "quadratic, 10 x NaiveBayes, accuracy weights"
    first = wg.compare(results, all=True, control=name).iloc[0]
    assert (first.scheme, first.learner, first.weighting) == ("quadratic", "NaiveBayes", "accuracy")
    with pytest.raises(InputError, match="'quadratic' could be 'quadratic, 10 x J48'"):
        wg.compare(results, all=True, control="quadratic")


def test_results_are_compared_by_a_term_of_the_decomposition(results):
    compared = wg.compare(results, all=True, metric="member_loss")
    keys, votes = ["learner", "scheme", "weighting"], results.summary.query("scheme != 'baseline'")
    assert compared.set_index(keys)["mean_loss"].to_dict() == pytest.approx(
        votes.set_index(keys)["member_loss"].to_dict()
    )


@pytest.mark.parametrize("rope", [0, -1, float("nan"), "1", True])
def test_a_rope_is_a_number_above_zero(results, rope):
    with pytest.raises(InputError, match="`rope` must be a number of points above 0"):
        wg.compare(results, rope=rope)


@pytest.mark.parametrize("seed", range(5))
def test_groups_join_the_runs_in_which_no_pair_differs(seed):
    losses = np.random.default_rng(seed).normal(0.45 * np.arange(7), 1, (30, 7))
    losses = losses[:, stats.rankdata(losses, axis=1).mean(axis=0).argsort()]
    pairs = list(combinations(range(7), 2))
    p = [stats.wilcoxon(losses[:, one], losses[:, other]).pvalue for one, other in pairs]
    apart = {
        pair for pair, own in zip(pairs, multipletests(p, method="holm")[0], strict=True) if own
    }
    runs = [range(a, b + 1) for a, b in pairs if not apart & set(combinations(range(a, b + 1), 2))]
    longest = [run for run in runs if not any(set(run) < set(other) for other in runs)]
    assert len(longest) > 1
    assert across.groups(losses) == longest


@pytest.mark.slow
def test_the_command_line(tmp_path):
    source, diagram = shared("reference/benavoli.arff"), tmp_path / "ranks.svg"
    printed = gudel_process("compare", source, "--all", "--rope", 1, "--diagram", diagram).stdout
    means = pd.DataFrame(rows_of(source)).groupby("Key_Scheme")["Percent_correct"].mean()
    assert f"The control is {means.idxmax()}." in printed
    assert "Figures are means over 54 data sets" in printed
    assert max(map(len, printed.splitlines())) <= 80
    assert ">j48gr<" in diagram.read_text()
    assert "practically equal" in gudel("compare", source, "--control", "j48", "--rope", 1).stdout
    assert list(gudel_json("compare", source, "--rope", 1)[0])[-3:] == CHANCES[::-1]
    assert gudel("compare", source, "--diagram", diagram).returncode == 2
