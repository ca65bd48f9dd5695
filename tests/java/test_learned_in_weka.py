"""GudelStack and GudelBagging's pruning, against NumPy."""

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import built, classifier_of, cross_validated, instances_of, rows_of, uci
from weka_gudel.data.sources import find_sources
from weka_gudel.learners.weka.jvm import java
from weka_gudel.loading import load
from weka_gudel.model.training import train
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.options import Options

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "learners"),
    [
        ("plants", ["J48", "RandomTree -U", "IBk"]),
        ("iris", ["J48", "NaiveBayes", "RandomTree"]),
        ("vote", ["NaiveBayes"]),
        ("vowel", ["J48", "NaiveBayes"]),
    ],
)
def test_stacked_distributions_equal_numpys(name, learners, weighted_plants):
    path = weighted_plants if name == "plants" else uci(name)
    recipe = {"learners": learners, "members": 7, "bag_percent": 80, "bag_seed": 3}
    dataset = load(find_sources(path)[0], Options())
    ours = train(ModelSpec.parse(recipe), dataset, jobs=2).model.vote(dataset, jobs=2).shares
    named, data = " ".join(f'-B ".{own}"' for own in learners), instances_of(path)
    one, several = (
        built(f"GudelStack {named} -I 7 -P 80 -S 3 -num-slots {slots}", data) for slots in (1, 3)
    )
    # In Weka, a row changes IBk's later answers.
    fresh = java("weka.classifiers.AbstractClassifier").makeCopy if "IBk" in learners else None
    apart = [(fresh(one) if fresh else one).distributionForInstance(row) for row in data]
    np.testing.assert_allclose(np.array(apart), ours, rtol=0, atol=1e-5)
    wekas = np.array(one.distributionsForInstances(data))
    assert (np.array([several.distributionForInstance(row) for row in data]) == wekas).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size"), [("plants", 23), ("glass", 50), ("labor", 50)])
def test_a_pruned_bag_holds_just_the_members_that_numpy_keeps(name, size, weighted_plants):
    path = weighted_plants if name == "plants" else uci(name)
    options = {"learners": "J48", "members": size, "weightings": "pruned", "keep_members": True}
    (ours,) = wg.run(path, test=path, **options).members(path.stem, "J48", weighting="pruned")
    data = instances_of(path)
    bag = built(f"GudelBagging -weighting pruned -I {size} -W .J48", data)
    wekas = [[member.distributionForInstance(row) for row in data] for member in bag.members()]
    assert len(wekas) == -(-size // 5)
    assert (np.array(wekas) == ours.proba).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"filters": "Normalize", "label_noise": 10}, {"cost_matrix": "[0 1 1; 6 0 1; 1 1 0]"}],
    ids=str,
)
def test_each_learned_row_is_reproduced_by_its_command_line(plants, tmp_path, options):
    voting = {"schemes": "quadratic", "weightings": "pruned", "ties": "first", "stack": True}
    learners = ["J48 -M 3", "RandomTree", "NaiveBayes"]
    wg.run(plants, learners=learners, members=12, folds=3, out=tmp_path, **voting, **options)
    rows = pd.DataFrame(rows_of(tmp_path / "results.arff"))
    rows = rows.query("Scheme != 'baseline' & (Scheme == 'stacked' | Members == 12)")
    commands = rows.groupby(["Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"])
    assert len(commands) == 7
    for (name, words, version), folds in commands:
        evaluation = cross_validated(f"{name} {words}", plants, 3)
        assert evaluation.incorrect() == folds["Number_incorrect"].sum(), words
        evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
        evaluator.setClassifier(classifier_of(f"{name} {words}"))
        assert list(evaluator.getKey()) == [name, words, version]


def test_the_stack_shows_its_trust(plants):
    trust = wg.run(plants, test=plants, stack=True).trust.query("members == 20")["trust"]
    text = built("GudelStack -B .J48 -B .NaiveBayes -I 10", instances_of(plants)).toString()
    assert [line.split()[0] for line in text.splitlines()[-2:]] == [f"{own:.3f}" for own in trust]
    assert "No model built yet" in classifier_of("GudelStack").toString()


def test_weka_says_why_it_cannot_stack(plants):
    data = instances_of(plants)
    with pytest.raises(Exception, match="needs 9 labelled out-of-bag rows"):
        built("GudelStack -I 1", java("weka.core.Instances")(data, 0, 12))
    with pytest.raises(Exception, match="Confidence has to be"):
        built('GudelStack -num-slots 2 -B ".J48 -C 7"', data)
    data.setClassIndex(0)
    with pytest.raises(Exception, match="Cannot handle numeric class"):
        built("GudelStack -B .J48", data)
