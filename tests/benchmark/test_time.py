"""--time: folds that train on the past."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

import weka_gudel as wg
from tests.helpers import assert_same, gudel, only

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"learners": "IBk", "members": 1, "schemes": "democratic", "weightings": "uniform"}


def drifting(rows=203):
    """The class comes in long runs, which `level` tells only between two known days."""
    draws = np.random.default_rng(1)
    days = pd.date_range("2023-12-01", periods=rows)
    kinds = np.repeat(np.arange(rows) % 2, 10)[:rows]
    return pd.DataFrame({"day": days, "level": np.arange(rows) + draws.random(rows), "y": kinds})


def test_the_folds_are_those_of_time_series_split_in_any_row_order():
    data = drifting().assign(y=np.random.default_rng(2).normal(size=203))
    options = {"loss_function": "squared", "baselines": KNeighborsRegressor(), "folds": 4}
    results = wg.run(data.sample(frac=1, random_state=1), time="day", **options)
    scores = cross_val_score(
        KNeighborsRegressor(),
        data[["level"]],
        data["y"],
        cv=TimeSeriesSplit(4),
        scoring="neg_mean_squared_error",
    )
    ours = results.folds.query("learner == 'sklearn:KNeighborsRegressor'")["loss"]
    assert ours.tolist() == pytest.approx(-scores)
    assert_same(results.summary, wg.run(data, time="day", **options).summary)


def test_shuffled_folds_flatter_and_a_notice_says_so(tmp_path):
    drifting().to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "s.toml").write_text('data = "d.csv"\ntime = "day"\nlearners = ["IBk"]')
    shuffled, ordered = (
        gudel("run", *words, cwd=tmp_path)
        for words in (["d.csv", "-W", "IBk"], ["--config", "s.toml"])
    )
    assert "'day' holds dates, but the folds are shuffled" in shuffled.stderr
    assert "shuffled" not in ordered.stderr
    errors = (
        float(done.stdout.partition("one IBk ")[2].partition("%")[0])
        for done in (shuffled, ordered)
    )
    assert next(errors) < 20 < 40 < next(errors)
    assert "10 folds in the order of day" in ordered.stdout
    assert "--ignore day" in ordered.stdout


@pytest.mark.parametrize("sizes", [[1, 1, 1, 60], [60, 1, 1, 1], [9, 30, 2, 2, 11, 5, 20]])
def test_rows_of_one_time_stay_together_and_follow_all_training_rows(sizes):
    times = np.random.default_rng(1).permutation(np.repeat(np.arange(len(sizes)) ** 3, sizes))
    data = drifting(len(times)).assign(day=times)
    rows = wg.run(data, time="day", folds=3, **SMALL).instances.query("scheme == 'democratic'")
    spans = (
        pd.Series(times[rows["row"]]).groupby(rows["fold"].to_numpy()).agg(["min", "max", "size"])
    )
    assert len(spans) == 3
    assert (spans["min"].to_numpy() > [times.min(), *spans["max"][:-1]]).all()
    assert spans["size"].sum() == (times >= spans["min"].min()).sum()


def test_a_split_takes_the_earliest_rows():
    results = wg.run(drifting(100)[::-1], time="day", split_percentage=70, **SMALL)
    assert only(results.summary, scheme="democratic").instances == 30
    assert results.instances["row"].max() == 29


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"day": [None, *range(202)]}, {}, "row 1, column 'day': the row has no time"),
        ({"day": np.arange(203) % 4}, {}, "4 distinct times, too few for 10 folds. Give folds=3"),
        ({"day": ["May", "June"] * 101 + ["May"]}, {}, "holds 'May', but `time` needs numbers"),
        ({}, {"fold_column": "level"}, "`fold_column` cannot go with it"),
        ({}, {"runs": 2}, "`runs` cannot go with it"),
        ({}, {"test": "sample:iris"}, "`test` cannot go with it"),
        ({}, {"class_": "day"}, "`time` names the class"),
    ],
)
def test_what_is_refused(change, options, cause):
    with pytest.raises(wg.GudelError, match=cause):
        wg.run(drifting().assign(**change), time="day", **options)
