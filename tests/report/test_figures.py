from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from sklearn.calibration import calibration_curve
from sklearn.metrics import cohen_kappa_score

import weka_gudel as wg
from tests.helpers import write_plants
from weka_gudel.report.figures.answers import of_probabilities
from weka_gudel.report.figures.bags import CHARTS
from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.rankings import of_ranking, of_verdict
from weka_gudel.report.verdict import statement_on
from weka_gudel.results.names import names_in
from weka_gudel.results.results import study_of
from weka_gudel.stats.comparing import as_one_family
from weka_gudel.stats.comparison import methods_in
from weka_gudel.stats.views import BagView

pytestmark = pytest.mark.slow
ODD_NAME = "$a_b$ <i>'\"\\x"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    names = [ODD_NAME, "a very long name " * 5, "c", "d", "e", "f"]
    data = {
        name: write_plants(folder / f"{n}.arff", seed=n, weights=True)
        for n, name in enumerate(names)
    }
    return wg.run(data, learners="J48", folds=3, ties="split", curves=True, keep_members=True)


def drawn(name, results, **which):
    size = CHARTS[name].of(BagView.of(study_of(results), **which)).size
    ax = Figure(size, layout="constrained").add_subplot()
    assert getattr(wg.plot, name)(results, ax=ax, **which) is ax
    return ax


@pytest.mark.parametrize("name", CHARTS)
@pytest.mark.parametrize("dataset", [None, ODD_NAME])
def test_no_label_overlaps_another_or_leaves_the_figure(results, name, dataset):
    if dataset and name == "critical_difference":
        with pytest.raises(wg.GudelError, match="needs three schemes that differ on 6 data sets"):
            drawn(name, results, dataset=dataset)
        return
    assert_legible(drawn(name, results, dataset=dataset))


def test_nor_in_the_figures_of_the_verdict(results):
    study = study_of(results.score(metrics="brier"))
    said, (family,) = statement_on(study), as_one_family(methods_in(study))
    (reliability,) = of_probabilities(said, names := names_in(study.manifest))
    ranking = of_ranking(family, names)
    for drawing in (
        of_verdict(said, names),
        ranking,
        ranking.in_one_column(),
        reliability,
    ):
        drawing.draw(ax := Figure(drawing.size, layout="constrained").add_subplot())
        assert_legible(ax)


def test_nor_along_a_sweep(plants):
    sweep = {"m": range(1, 30, 2), "c": [0.1, 0.25]}
    options = {"learners": "J48 -M {m} -C {c}", "sweep": sweep, "members": 2}
    for ax in (
        wg.plot.sweep(wg.run(plants, folds=2, **options)),
        wg.plot.bvd(wg.bvd(plants, trials=2, **options)),
    ):
        assert len(ax.figure.axes) > 1
        for panel in ax.figure.axes:
            assert_legible(panel)


def test_kappa_error_has_scikit_learns_kappa_and_a_mark_for_each_learner(plants):
    results = wg.run(plants, members=3, folds=2, stack=True, keep_members=True)
    unlike, trees, bayes = wg.plot.kappa_error(results, learner="J48 + NaiveBayes").lines
    assert [len(line.get_xdata()) for line in (unlike, trees, bayes)] == [9, 3, 3]
    assert trees.get_marker() != bayes.get_marker()
    folds = results.members("plants", "J48")
    votes = np.concatenate([fold.proba.argmax(axis=2) for fold in folds], axis=1)
    errors = 100 * (votes != np.concatenate([fold.y_true for fold in folds])).mean(axis=1)
    pairs = [
        (cohen_kappa_score(*votes[[a, b]]), errors[[a, b]].mean())
        for a, b in combinations(range(3), 2)
    ]
    np.testing.assert_allclose(trees.get_xydata(), pairs)


def test_kappa_error_tells_the_pools_bags_apart_although_their_sizes_differ(plants):
    results = wg.run(plants, learners="J48", pool=True, split_percentage=60, keep_members=True)
    _, *bags = wg.plot.kappa_error(results, learner="pool").lines
    # Of the first 60 members, the two bags of six have all of theirs, and the others eight each.
    assert [len(line.get_xdata()) for line in bags] == [28] * 6 + [15] * 2


def test_the_margins_below_zero_are_the_errors(plants):
    results = wg.run(plants, learners="NaiveBayes", weightings="uniform", schemes="probabilistic")
    margins, shares = wg.plot.margins(results).lines[0].get_data()
    assert shares[abs(margins).argmin()] == pytest.approx(100 * results.summary["loss"][0])
    assert shares[-1] == pytest.approx(100)
    with pytest.raises(wg.GudelError, match="keep_members=True"):
        wg.plot.margins(wg.run(plants, fit_budget=0, folds=2))


def assert_legible(ax):
    ax.figure.draw_without_rendering()
    ticks = {label for axis in (ax.xaxis, ax.yaxis) for label in axis.findobj(Text)}
    # Matplotlib keeps labels for ticks beyond the limits, which it does not draw.
    hidden = ticks - {t.label1 for a in (ax.xaxis, ax.yaxis) for t in a._update_ticks()}
    hidden -= {ax.xaxis.label, ax.yaxis.label}
    texts = [t for t in ax.findobj(Text) if t.get_visible() and t.get_text() and t not in hidden]
    boxes = {text: text.get_window_extent().padded(-1) for text in texts}
    assert len(boxes) > 4
    for text, box in boxes.items():
        assert ax.figure.bbox.count_contains(box.corners()) == 4, text
    for one, other in combinations(boxes, 2):
        assert not boxes[one].overlaps(boxes[other]), (one, other)


def test_the_waterfall_ends_at_each_schemes_loss(results):
    members, good, bad, loss = (
        bars.datavalues for bars in drawn("decomposition", results).containers
    )
    rows = results.summary.query("weighting == 'uniform'")
    assert loss == pytest.approx(100 * rows.groupby("scheme", sort=False)["loss"].mean())
    assert members - good + bad == pytest.approx(loss)


def test_fixes_less_breaks_is_the_gain_and_ties_stand_apart(results):
    bars = drawn("fixes_and_breaks", results, dataset="c").containers
    losses = (
        100 * results.summary.query("dataset == 'c' and weighting == 'uniform'")["loss"].to_numpy()
    )
    gains = [[bar.get_height() + 2 * bar.get_y() for bar in scheme] for scheme in bars]
    assert np.sum(gains, axis=1) == pytest.approx(losses[0] - losses[1:])

    gain_on_ties = weight = 0
    for fold in results.members("c", "J48"):
        democratic, probabilistic = (
            wg.vote(fold, scheme=s, ties="split") for s in ("democratic", "probabilistic")
        )
        right = [
            (v.winners / v.winners.sum(1, keepdims=True))[range(30), fold.y_true]
            for v in (democratic, probabilistic)
        ]
        gain_on_ties += ((right[1] - right[0]) * fold.instance_weights)[
            democratic.tied.sum(1) > 1
        ].sum()
        weight += fold.instance_weights.sum()
    assert gains[0][0] == pytest.approx(100 * gain_on_ties / weight)


def test_a_name_stays_text_in_the_svg(results):
    svg = Drawing("", "", 4, lambda ax: wg.plot.against_control(results, ax=ax)).files()["svg"]
    assert ODD_NAME in ElementTree.fromstring(svg).itertext()


def test_choosing_what_is_not_there(results):
    with pytest.raises(wg.GudelError, match="Unknown bag size '7'"):
        wg.plot.decomposition(results, members=7)


def test_results_and_decompositions_show_as_tables_in_a_notebook(results):
    assert "&lt;i&gt;" in results._repr_html_()
    assert "nan" not in repr(wg.decompose(wg.MemberPredictions([[[0.75, 0.25]]], [0])))
    perfect = wg.decompose(wg.MemberPredictions([[[0.75, 0.25]]], [0]))._repr_html_()
    assert "<th>member_loss</th><td>0.2500</td>" in perfect
    assert "<th>diversity_when_wrong</th><td>undefined</td>" in perfect


def test_the_reliability_diagram_is_scikit_learns_calibration_curve(plants):
    results = wg.run(plants, learners="NaiveBayes", folds=3, metrics="log_loss", keep_members=True)
    study = study_of(results)
    said = statement_on(study, [own for own in methods_in(study) if own.key.members])
    (drawing,) = of_probabilities(said, said.names)
    drawing.draw(ax := Figure().add_subplot())
    (marks,) = (own for own in ax.collections if "Bagging" in own.get_label())
    folds = results.members("plants", "NaiveBayes")
    shares = np.concatenate([fold.proba.mean(axis=0) for fold in folds])
    is_right = shares.argmax(axis=1) == np.concatenate([fold.y_true for fold in folds])
    right, sureness = calibration_curve(is_right, shares.max(axis=1).clip(max=1), n_bins=10)
    assert np.asarray(marks.get_offsets()) == pytest.approx(np.column_stack([sureness, right]))
