"""What is not independent counts once."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import weka_gudel as wg
from tests.helpers import uci

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"learners": "J48", "members": 3, "weightings": "uniform", "ties": "first"}


def subjects(count, copies):
    draws = np.random.default_rng(1)
    rows = pd.DataFrame(draws.normal(size=(count, 3))).add_prefix("x")
    return pd.concat([rows.assign(id=range(count), y=draws.choice(["a", "b"], count))] * copies)


def test_on_one_split_the_groups_are_the_units(tmp_path):
    data = subjects(60, 10)
    results = wg.run(data, group="id", split_percentage=50, out=tmp_path, **SMALL)
    rows = results.instances.assign(id=lambda rows: rows["row"] % 60)
    wrong = rows[rows["scheme"] != "baseline"].pivot_table("wrong", "id", "scheme")
    change = wrong["aristocratic"] - wrong["democratic"]
    found = wg.compare(tmp_path, per_dataset=True).set_index("scheme").loc["aristocratic"]
    assert found["test"] == "sign test on groups"
    assert found["p"] == pytest.approx(binomtest((change > 0).sum(), (change != 0).sum()).pvalue)


def test_runs_that_repeat_the_folds_add_nothing(tmp_path):
    data = subjects(200, 1).assign(id=np.arange(200) % 5)
    once = wg.compare(wg.run(data, group="id", folds=5, **SMALL), per_dataset=True)["p"]
    wg.run(data, group="id", folds=5, runs=4, out=tmp_path, **SMALL)
    assert once.between(0.01, 0.99).any()
    for results in (tmp_path, tmp_path / "results.arff"):
        np.testing.assert_allclose(wg.compare(results, per_dataset=True)["p"], once)


def test_a_data_set_under_two_names_counts_once(tmp_path, caplog):
    wg.run({"one": uci("glass"), "other": uci("glass")}, out=tmp_path, **SMALL)
    assert "other has the same data as one" in caplog.text
    for results in (tmp_path, tmp_path / "results.arff"):
        assert wg.compare(results)[["wins", "draws", "losses"]].sum(axis=1).max() == 1


def test_two_small_data_sets_do_not_prove_equality():
    results = wg.run([uci("labor"), uci("sonar")], **SMALL)
    found = wg.compare(results, rope=5).set_index("scheme").loc["aristocratic"]
    assert abs(found["effect"]) < 0.05
    assert found["p_equal"] < 0.95


def test_compare_says_that_a_baseline_gives_no_class(caplog):
    removal = "SubsetByExpression -E ATT1<6.5 -F"
    results = wg.run("sample:iris", filters=removal, folds=3, **SMALL)
    wg.compare(results, all=True)
    assert "J48 gives no class to 23% of the rows" in caplog.text


def test_shares_that_tie_as_votes_tie_in_the_areas():
    names, schemes = ["roc_auc", "average_precision"], ["democratic", "exponential"]
    options = {"learners": "RandomTree", "weightings": "uniform", "schemes": schemes}
    found = wg.run(uci("vehicle"), metrics=names, **options).summary.set_index("scheme")[names]
    assert found.loc["exponential"].tolist() == found.loc["democratic"].tolist()
