"""report.html in real Chromium."""

import shlex
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import weka_gudel as wg
from tests.helpers import gudel, program, write_plants

HOSTILE = '<script>alert(1)</script> $x_1$ "it\'s" &amp;'
TERMS = ["loss", "tie_rate", "member_loss", "good_diversity", "bad_diversity"]
TERMS += ["diversity_when_right", "diversity_when_wrong"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Six data sets, of which one has a hostile name and one is never got wrong."""
    root = tmp_path_factory.mktemp("page")
    data = {f"plants {n}": write_plants(root / f"{n}.arff", seed=n) for n in range(5)}
    data[HOSTILE] = data.pop("plants 4")
    data["easy"] = pd.DataFrame({"x": [0, 9] * 15, "y": ["a", "b"] * 15})
    wg.run(data, learners="J48", folds=3, curves=True, out=root / "out")
    return root / "out"


@contextmanager
def opened(browser, folder, width=1100):
    """The page, which must load with no error, no dialog and no request but its own."""
    page, events = browser.new_page(viewport={"width": width, "height": 800}), []
    for event in ("console", "pageerror", "dialog", "request"):
        page.on(event, lambda what, event=event: events.append((event, getattr(what, "url", what))))
    address = (folder / "report.html").as_uri()
    page.goto(address)
    yield page
    assert events == [("request", address)]
    page.close()


def test_the_pages_numbers_are_the_summarys(browser, folder):
    summary = wg.load_results(folder).summary
    with opened(browser, folder) as page:
        tables = page.locator("details.dataset").evaluate_all(
            """all => all.map(one => [one.querySelector('summary').textContent,
                [...one.querySelectorAll('tr:has(td)')]
                    .map(tr => [...tr.cells].map(c => c.textContent))])"""
        )
    shown = [(name, *cells) for name, rows in tables for cells in rows]
    assert len(shown) == len(summary)
    assert any("undefined" in row for row in shown)
    for (name, label, *cells), row in zip(shown, summary.to_dict("records"), strict=True):
        assert name == row["dataset"]
        assert label.startswith(row["learner" if row["scheme"] == "baseline" else "scheme"])
        for term, cell in zip(TERMS, cells, strict=False):
            if pd.isna(row[term]):
                assert cell == "undefined"
            else:
                scale = 1 if term.startswith("diversity") else 100
                assert cell == f"{scale * row[term]:.{len(cell.partition('.')[2])}f}"


def test_it_opens_with_conclusions_and_shows_all_seven_figures(browser, folder):
    with opened(browser, folder) as page:
        assert page.locator("h2").first.inner_text() == "Conclusions"
        assert page.locator("script").count() == 0
        widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert len(widths) == 7
    assert all(widths)
    assert len(list(folder.glob("figures/*.svg"))) == len(list(folder.glob("figures/*.pdf"))) == 7


def test_it_fits_a_phone_and_prints_unfolded(browser, folder):
    with opened(browser, folder, width=360) as page:
        last_table = page.locator("details.dataset table").last
        assert not last_table.evaluate("table => table.checkVisibility()")
        page.emulate_media(media="print")
        assert last_table.evaluate("table => table.checkVisibility()")
        page.emulate_media(media="screen")
        page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_shown_command_repeats_the_run(browser, tmp_path):
    data = write_plants(tmp_path / "it's $HOME.arff")
    options = {"learners": ["J48 -M 3"], "members": "2,3", "missing": '"a,b",-9', "header": False}
    first = wg.run(data, test=data, schemes="quadratic", out=tmp_path / "first", **options)
    with opened(browser, tmp_path / "first") as page:
        _, *words = shlex.split(page.locator("pre").inner_text())
    assert gudel(*words, cwd=tmp_path).returncode == 0
    pd.testing.assert_frame_equal(wg.load_results(tmp_path / "results").summary, first.summary)
    manifests = [(tmp_path / name / "manifest.json").read_text() for name in ("first", "results")]
    assert manifests[0] == manifests[1]


def test_a_folder_with_missing_folds_says_so_and_needs_no_java(browser, plants, tmp_path):
    wg.run(plants, folds=2, schemes="democratic", out=tmp_path)
    next(tmp_path.glob("folds/*/1-*/*.npz")).unlink()
    assert gudel("report", tmp_path, env={"GUDEL_JAVA_HOME": "nowhere"}).returncode == 0
    with opened(browser, tmp_path) as page:
        assert "Bagging of J48: 1 of 2 folds are missing" in page.locator(".gaps").inner_text()
        assert "x J48" not in page.locator("details.dataset").inner_text()


def test_without_a_report_no_stale_one_is_left(plants, tmp_path):
    options = {"learners": "OneR", "folds": 2, "schemes": "democratic", "out": tmp_path / "out"}
    wg.run(plants, **options)
    assert list(tmp_path.glob("out/figures/*"))
    wg.run(plants, runs=2, report=False, **options)
    assert not [*tmp_path.glob("out/figures/*"), *tmp_path.glob("out/*.html")]


def test_the_page_of_bvd_has_its_table(plants, tmp_path):
    table = wg.bvd(plants, learners="OneR", trials=2, schemes="democratic", out=tmp_path / "out")
    assert f"<td>{table['bias'][0]:.4f}</td>" in (tmp_path / "out/report.html").read_text()
