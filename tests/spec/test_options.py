import inspect

import pytest

import weka_gudel as wg
from tests.helpers import FAILS_ON_FOLDS
from weka_gudel.errors import InputError


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": "J48"}, "Unknown option 'learner'. Did you mean 'learners'"),
        ({"learners": []}, "`learners` needs at least one"),
        ({"learners": ""}, "SPEC is empty"),
        ({"learners": 48}, "`learners` must be text"),
        ({"learners": "naivebayes"}, "Did you mean 'NaiveBayes'"),
        ({"learners": "weka.clusterers.EM"}, "Unknown learner"),
        ({"learners": 'J48 -C "0.1'}, "Quote parse error"),
        ({"learners": "J48 -C tight"}, "tight"),
        ({"baselines": "Bagging -W J84"}, "J84"),
        ({"members": 0}, "`members` must be a whole number from 1"),
        ({"members": True}, "`members` must be a whole number"),
        ({"folds": 2.5}, "`folds` must be a whole number"),
        ({"folds": 91}, "90 rows, too few for 91 folds"),
        ({"folds": 5, "split_percentage": 66}, "exclude each other"),
        ({"split_percentage": 0.66}, "must be a percentage"),
        ({"split_percentage": 99.9}, "leaves one side empty"),
        ({"bag_percent": 1}, "leaves a member no rows"),
        ({"test": "sample:iris", "runs": 2}, "`runs` cannot go with it"),
        ({"weightings": "acuracy"}, "Did you mean 'accuracy'"),
        ({"basis": "vote"}, "Did you mean 'votes'"),
        ({"instances": True}, "needs a folder"),
        ({"keep_members": "yes"}, "must be true or false"),
        ({"class_": "knd"}, "Did you mean 'kind'"),
        ({"class_": 5}, "names no column"),
    ],
)
def test_bad_options_are_refused_by_name(plants, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, **options)


def test_help_shows_each_option_with_its_default():
    parameters = inspect.signature(wg.run).parameters
    assert parameters["learners"].default == ("J48", "NaiveBayes")
    assert parameters["learners"].kind is inspect.Parameter.KEYWORD_ONLY


def test_a_failed_fold_leaves_the_other_results_on_the_error(plants):
    with pytest.raises(wg.GudelError, match="folds failed") as caught:
        wg.run(plants, learners=[FAILS_ON_FOLDS, "OneR"], folds=2)
    assert set(caught.value.results.summary["learner"]) == {"OneR", "Bagging -W OneR"}


def test_attribute_weights_are_refused_before_training_as_bagging_would_refuse_them(plants):
    plants.write_text(plants.read_text().replace("height numeric", "height numeric {2}"))
    with pytest.raises(InputError, match="column 'height' has a weight"):
        wg.run(plants, learners="NaiveBayes")


@pytest.mark.parametrize(
    ("option", "spec", "message"),
    [
        ("learners", "J48 -C 7", "Confidence has to be"),
        ("learners", "J48 -R", "not implemented"),
        ("baselines", "Bagging -W J48 -- -C 7", "Confidence has to be"),
        ("learners", "RandomForest -I 0", "no members"),
        ("ensembles", "RandomForest -I 0", "no members"),
        (
            "learners",
            "FilteredClassifier -W J48 -M 5",
            "after --: FilteredClassifier -W J48 -- -M 5",
        ),
        ("learners", "SMO -K RBFKernel -G 0.5", 'in quotes with it: SMO -K "RBFKernel -G 0.5"'),
    ],
)
def test_a_bad_option_is_refused_before_the_study_starts(plants, tmp_path, option, spec, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, out=tmp_path / "out", **{option: spec})
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["scheme", "ties", "basis", "loss_function"])
def test_an_unknown_name_is_refused_even_where_it_would_do_nothing(name):
    bag = wg.MemberPredictions([[[1, 0]]], [0])
    with pytest.raises(InputError, match=r"Unknown .* 'nonsense'"):
        wg.decompose(bag, **{"loss_function": "brier", name: "nonsense"})
