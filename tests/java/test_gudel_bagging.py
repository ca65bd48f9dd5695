"""The Weka classifier against NumPy, and against stock Bagging."""

from itertools import product

import jpype
import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import (
    MORE_SCHEMES,
    SCHEMES,
    built,
    classifier_of,
    cross_validated,
    instances_of,
    rows_of,
    uci,
    write_plants,
)
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")


def distributions(classifier, data):
    return np.array([classifier.distributionForInstance(row) for row in data])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "learner"),
    [
        ("primary-tumor", "J48"),
        ("autos", "NaiveBayes"),
        ("plants", "J48"),
        ("plants", "RandomTree -U"),
    ],
)
def test_vote_shares_equal_numpys_for_every_scheme_and_weighting(name, learner, weighted_plants):
    path = weighted_plants if name == "plants" else uci(name)
    schemes = SCHEMES + MORE_SCHEMES + ["confidence"] * (learner == "J48")
    results = wg.run(
        path, test=path, learners=learner, members=5, schemes=schemes, keep_members=True
    )
    data = instances_of(path)
    base = learner.replace(" ", " -- ")
    for weighting in ("uniform", "accuracy", "oob", "best"):
        (members,) = results.members(path.stem, learner, weighting=weighting)
        assert ("-U" in learner) == (members.proba.sum(axis=2) == 0).any(), "abstentions"
        for scheme in schemes:
            options = f"-scheme {scheme} -weighting {weighting} -ties probability"
            bag = built(f"GudelBagging {options} -I 5 -W .{base}", data)
            shares = np.array(bag.distributionsForInstances(data))
            outcome = wg.vote(members, scheme=scheme, ties="probability")
            np.testing.assert_allclose(shares, outcome.shares, rtol=0, atol=1e-12)
            assert (shares.argmax(axis=1) == outcome.predicted).all()
        assert (distributions(bag, data) == shares).all()


@pytest.mark.slow
def test_each_row_of_results_arff_is_reproduced_by_its_command_line(weighted_plants, tmp_path):
    options = {"weightings": "uniform,accuracy,oob", "ties": "probability,first", "bag_seed": 3}
    wg.run(weighted_plants, learners="J48 -M 3", members=4, folds=3, out=tmp_path, **options)
    ours = pd.DataFrame(rows_of(tmp_path / "results.arff")).fillna({"Tie_rate": 0})
    ours["tied"] = ours["Tie_rate"] * ours["Number_of_testing_instances"]
    commands = ours.groupby(["Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"])
    assert len(commands) == 32
    for (name, words, version), folds in commands:
        # With no tolerance, the last bit of a weight or of exp() decides a tie.
        rounds_alike = "uniform" in words and "exponential" not in words
        leeway = 0 if "-ties first" not in words or rounds_alike else folds["tied"].sum()
        wekas = cross_validated(f"{name} {words}", weighted_plants, 3).incorrect()
        assert abs(wekas - folds["Number_incorrect"].sum()) <= leeway, words
        evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
        evaluator.setClassifier(classifier_of(f"{name} {words}"))
        assert list(evaluator.getKey()) == [name, words, version]


@pytest.mark.parametrize("options", ["", "-P 60 -S 4 -O", "-represent-copies-using-weights -O"])
@pytest.mark.parametrize("slots", [0, 1, 3])
def test_by_default_it_is_bagging_on_any_number_of_slots(weighted_plants, options, slots):
    data = instances_of(weighted_plants)
    ours = built(f"GudelBagging {options} -num-slots {slots}", data)
    stock = built(f"Bagging {options}", data)
    assert (np.array(ours.distributionsForInstances(data)) == distributions(stock, data)).all()
    assert ours.measureOutOfBagError() == stock.measureOutOfBagError()


def out_of_bag_answers(bag, data):
    """For each row, the distributions of stock Bagging's members that did not draw it."""
    field = java("weka.classifiers.IteratedSingleClassifierEnhancer").class_.getDeclaredField(
        "m_Classifiers"
    )
    field.setAccessible(True)
    answers = [[] for _ in data]
    for number, member in enumerate(field.get(bag)):
        drawn = jpype.JBoolean[len(data)]
        data.resampleWithWeights(java("java.util.Random")(bag.getSeed() + number), drawn, True)
        for row in np.flatnonzero(~np.array(drawn)):
            answers[row].append(member.distributionForInstance(data[int(row)]))
    return [np.array(own) for own in answers]


@pytest.mark.slow
def test_the_out_of_bag_error_is_the_schemes_own():
    data = instances_of(uci("primary-tumor"))
    stock = built("Bagging -O -W J48", data)
    answers = zip(out_of_bag_answers(stock, data), data, strict=True)
    judged = [(p, row.classValue()) for p, row in answers if len(p)]
    scores = {
        "democratic": lambda p: np.bincount(p.argmax(axis=1), minlength=p.shape[1]),
        "probabilistic": lambda p: p.sum(axis=0),
        "aristocratic": lambda p: p.max(axis=0),
        "quadratic": lambda p: (p**2).sum(axis=0),
        "exponential": lambda p: np.exp(p).sum(axis=0),
        "product": lambda p: p.prod(axis=0) ** (1 / len(p)),
        "minimum": lambda p: p.min(axis=0),
        "median": lambda p: np.median(p, axis=0),
    }

    def winner(score, p):
        """The tie rule probability, under which no last bit decides."""
        beliefs = np.where(score >= score.max() * (1 - 1e-12), p.sum(axis=0), -1)
        return np.argmax(beliefs >= beliefs.max() * (1 - 1e-12))

    def reported(options):
        return built(f"GudelBagging {options} -O -W J48", data).measureOutOfBagError()

    expected = {
        scheme: np.mean([winner(score(p), p) != label for p, label in judged])
        for scheme, score in scores.items()
    }
    assert len(set(expected.values())) >= 4, "the data must tell schemes apart"
    ours = {scheme: reported(f"-scheme {scheme} -ties probability") for scheme in scores}
    assert ours == pytest.approx(expected, abs=1e-12)
    assert expected["probabilistic"] == pytest.approx(stock.measureOutOfBagError(), abs=1e-12)
    assert reported("-scheme probabilistic") == stock.measureOutOfBagError()


@pytest.mark.parametrize("slots", [0, 1, 3])
def test_a_member_that_fails_fails_the_build(plants, slots):
    with pytest.raises(Exception, match="Confidence has to be"):
        built(f"GudelBagging -num-slots {slots} -W J48 -- -C 7", instances_of(plants))


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["random", "split"])
def test_a_random_tie_is_fair_repeatable_and_blind_to_the_label(ties):
    data = instances_of(uci("sonar"))
    bag = built(f"GudelBagging -scheme aristocratic -ties {ties} -W J48", data)
    shares = distributions(bag, data)
    winners = shares.argmax(axis=1)[np.isclose(shares[:, 0], 0.5, rtol=0, atol=1e-13)]
    assert len(winners) > 50
    assert 0.35 < winners.mean() < 0.65
    for row in data:
        row.setClassMissing()
    assert (distributions(bag, data) == shares).all()


@pytest.mark.parametrize(
    ("option", "valid"),
    [
        ("scheme", "democratic, probabilistic"),
        ("weighting", "uniform, accuracy"),
        ("ties", "first"),
    ],
)
def test_a_wrong_value_names_the_valid_ones(option, valid):
    with pytest.raises(Exception, match=f"Unknown -{option} 'loud'. Choose from {valid}"):
        classifier_of(f"GudelBagging -{option} loud")


def test_a_numeric_class_is_refused_through_the_capabilities(plants):
    data = instances_of(plants)
    data.setClassIndex(0)
    assert classifier_of("Bagging").getCapabilities().test(data)
    with pytest.raises(Exception, match="Cannot handle numeric class"):
        built("GudelBagging", data)


def test_the_model_shows_its_weights(plants):
    (members,) = wg.run(plants, test=plants, learners="J48", keep_members=True).members(
        "plants", "J48", weighting="oob"
    )
    text = built("GudelBagging -weighting oob -W J48", instances_of(plants)).toString()
    for number, weight in enumerate(members.member_weights, 1):
        assert f" {number}  {weight:.4f}\n" in text
    assert "No model built yet" in classifier_of("GudelBagging").toString()


def test_two_aggregated_bags_vote_as_one_of_both_sizes(tmp_path):
    data = instances_of(write_plants(tmp_path / "plants.arff"))
    first, second, whole = (
        built(f"GudelBagging -weighting accuracy -S {seed} -I {size} -W J48", data)
        for seed, size in ((1, 3), (4, 2), (1, 5))
    )
    first.aggregate(second).finalizeAggregation()
    assert (distributions(first, data) == distributions(whole, data)).all()


def test_each_choice_can_be_made_in_the_property_editor():
    bag = classifier_of("GudelBagging")
    for name, index in product(("Scheme", "Weighting", "Ties"), range(4)):
        tags = getattr(bag, f"get{name}")().getTags()
        getattr(bag, f"set{name}")(java("weka.core.SelectedTag")(index, tags))
        assert f"-{name.lower()} {tags[index].getReadable()}" in " ".join(bag.getOptions())
