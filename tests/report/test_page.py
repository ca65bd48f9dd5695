"""report.html in real Chromium."""

import base64
import csv
import re
import shlex
from collections import Counter
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import weka_gudel as wg
from tests.helpers import SCHEMES, execute, gudel, program, uci, write_plants
from tests.report.firefox import printed_by_firefox
from tests.stats.test_wide import assert_fits_a4
from weka_gudel.core.metrics import METRICS

pytestmark = pytest.mark.slow
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+|e-\d+)?")
SIGNED = re.compile(f"-?{NUMBER.pattern}")
LONG_LEARNER = (
    "weka.classifiers.trees.RandomTree -K 0 -M 1.0 -V 0.001 -S 1 -depth 4 -batch-size 100"
)
LONG_NAMES = [f"WWW_measurements_of_the_{which}_greenhouse_in_spring_final_v2" for which in "ab"]

HOSTILE = '<script>alert(1)</script> $x_1$ "it\'s" &amp;'
TERMS = ["loss", "tie_rate", "member_loss", "good_diversity", "bad_diversity"]
TERMS += ["diversity_when_right", "diversity_when_wrong"]
OF_CLASSES = [name for name, metric in METRICS.items() if metric.is_for_numbers is False]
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


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """With all that a page can show, under long and hostile names."""
    root = tmp_path_factory.mktemp("study")
    names = [*LONG_NAMES, HOSTILE, "=1+1", "a_b & 100%"]
    data = {name: write_plants(root / f"{n}.arff", seed=n) for n, name in enumerate(names)}
    options = {"stack": True, "metrics": OF_CLASSES, "folds": 3, "members": 5}
    wg.run(
        data | {"glass": uci("glass")}, learners=[LONG_LEARNER, "J48"], out=root / "out", **options
    )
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


def tables_in(page, selector):
    """Each sheet's title and rows, with its parts side by side again."""
    return page.locator(f"{selector} .sheet").evaluate_all(
        """all => all.map(sheet => {
            const parts = [...sheet.querySelectorAll('table')]
                .filter(t => t.checkVisibility()).map(table =>
                [...table.rows].map(tr => [...tr.cells].map(cell => cell.textContent)));
            const rows = parts[0].map((row, n) => [row[0], ...parts.flatMap(p => p[n].slice(1))]);
            return [sheet.querySelector('h3').textContent, rows];
        })"""
    )


def section(title):
    return f'section:has(h2:text-is("{title}"))'


def linked(page, text):
    """The contents of the files behind the links with this text."""
    links = page.locator(f'a:text-is("{text}")').evaluate_all("all => all.map(a => a.href)")
    return [base64.b64decode(link.partition(",")[2]) for link in links]


def test_the_pages_numbers_are_the_summarys(browser, folder):
    summary = wg.load_results(folder).summary
    with opened(browser, folder) as page:
        tables = tables_in(page, section("Every result"))
        key = page.locator(".key div").evaluate_all(
            "all => all.map(one => [...one.children].map(part => part.textContent))"
        )
    full = dict(key)
    shown = [(name, *cells) for name, rows in tables for cells in rows[1:] if cells[1:]]
    assert len(shown) == len(summary)
    assert any("-" in row for row in shown)
    for (name, label, *cells), row in zip(shown, summary.to_dict("records"), strict=True):
        assert full.get(name, name) == row["dataset"]
        assert label.endswith("J48" if row["scheme"] == "baseline" else row["scheme"])
        for term, cell in zip(TERMS, cells, strict=True):
            if pd.isna(row[term]) or cell == "":
                assert cell == ("" if row["scheme"] == "baseline" and term != "loss" else "-")
            else:
                scale = 1 if term.startswith("diversity") else 100
                assert cell == f"{scale * row[term]:.{len(cell.partition('.')[2])}f}"


def test_it_opens_with_the_one_verdict(browser, study):
    with opened(browser, study) as page:
        assert page.locator("h2").first.inner_text() == "The verdict"
        assert page.locator("script").count() == 0
        said = " ".join(page.locator(".answer p").all_text_contents())
        ((_, (_, *candidates)),) = tables_in(page, "#verdict")
        (ranking,) = (rows for title, rows in tables_in(page, "body") if title == "The ranking")
        titles = page.locator("h2").all_text_contents()
        targets = page.locator("nav a").evaluate_all(
            "all => all.map(a => document.querySelector(a.hash + ' h2').textContent)"
        )
    verdict = wg.verdict(study)
    assert said == re.sub(r"The best is .*? error\)\. ", "", verdict.text)
    assert [row[0] for row in candidates] == verdict.table["name"].tolist()
    assert "group" not in ranking[0]
    assert {"against the best", "the best"} <= {row[-1] for row in ranking}
    assert not {"p", "Holm"} & {cell for row in ranking for cell in row}
    assert targets == titles


def test_every_column_is_explained_where_it_stands(browser, study):
    with opened(browser, study) as page:
        # The columns of these are classes or candidates.
        sheets = page.locator(".sheet:not(:has(h3:text-matches('confusion of|first two')))")
        found = sheets.evaluate_all(
            """all => all.map(sheet => ['thead th:not(:first-child)', 'dt', '.quiet'].map(which =>
                [...sheet.querySelectorAll(which)].map(cell => cell.textContent)))"""
        )
    assert len(found) > 15
    for columns, terms, (note,) in found:
        assert all(name in terms or f"{name} is" in note.lower() for name in columns), columns


def test_data_sets_link_to_their_tables_and_each_download_has_its_own_name(browser, study):
    with opened(browser, study) as page:
        links = page.locator("tbody a:visible").evaluate_all(
            "all => all.map(a => [a.textContent, document.querySelector(a.hash + ' "
            "h3').textContent])"
        )
        names = page.locator("a[download]").evaluate_all("all => all.map(a => a.download)")
        contents = page.locator("nav a").all_text_contents()
    assert len({text for text, _ in links}) == 6
    assert all(text == target for text, target in links)
    assert len(set(names)) == len(names)
    assert all(name.startswith("6-data-sets-") for name in names)
    assert contents.index("Across data sets") == 1 < contents.index("Confusion matrix")
    assert {"The stack's trust", "Confusion matrix"} <= set(contents)


def test_a_sweep_of_numbers_has_its_table_and_figures(browser, plants, tmp_path):
    options = {"class_": "height", "loss_function": "squared", "folds": 3, "out": tmp_path}
    wg.run(plants, learners="REPTree -M {m}", sweep={"m": [2, 20]}, **options)
    with opened(browser, tmp_path, 320) as page:
        ((_, rows),) = tables_in(page, section("The sweep"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        settings = page.locator("#made dl").inner_text()
    assert [row[0] for row in rows] == ["m", "2", "20"]
    assert "--sweep m=2,20" in settings
    assert not re.search(r"[][(']|True|False|None", settings)
    assert {"sweep", "1-plants-predicted"} <= {path.stem for path in tmp_path.glob("figures/*.pdf")}


@pytest.mark.parametrize("width", [768, 1280])
def test_with_room_a_table_is_not_split(browser, study, width):
    with opened(browser, study, width) as page:
        for part in ("#verdict", section("How the bags vote"), section("Every result")):
            sheets, tables = (page.locator(f"{part} {one}") for one in (".sheet", "table:visible"))
            assert sheets.count() == tables.count() > 0


def test_what_was_asked_for_is_shown_and_explained(browser, study):
    with opened(browser, study) as page:
        titles = [title for title, _ in tables_in(page, "body")]
        terms = page.locator("dt").all_text_contents()
        widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert sum("confusion of" in title for title in titles) == 6
    assert sum(title.startswith("The stack of") for title in titles) == 3
    assert {*OF_CLASSES, *SCHEMES, "stacked", "member loss", "accuracy weights"} <= set(terms)
    assert "a tie is broken by lot" in (study / "report.html").read_text()
    assert (study / "figures/reliability.pdf").exists()
    assert len(widths) == len(list(study.glob("figures/*.svg"))) > 4
    assert all(widths)


def test_each_figure_and_table_has_its_files_and_the_latex_compiles(browser, study, tmp_path):
    with opened(browser, study) as page:
        tables = tables_in(page, "body")
        csvs, sources, svgs, pdfs = (linked(page, own) for own in ("CSV", "LaTeX", "SVG", "PDF"))
    for ending, found in (("svg", svgs), ("pdf", pdfs)):
        assert set(found) == {path.read_bytes() for path in study.glob(f"figures/*.{ending}")}
    for (_, rows), content in zip(tables, csvs, strict=True):
        head, *read = csv.reader(content.decode().splitlines())
        first = 1 + (head[0] == "table")
        for shown, row in zip((row for row in rows[1:] if row[1:]), read, strict=True):
            figures = [own for own in row[first:] if NUMBER.search(own)]
            assert [*map(float, figures)] == [*map(float, SIGNED.findall(" ".join(shown[1:])))]
    assert len(sources) == len(tables)
    for flags in (["--all", "--rope", 1], ["--rope", 1]):
        sources.append(gudel("compare", study, *flags, "--format", "latex").stdout.encode())
    assert_fits_a4([source.decode() for source in sources], tmp_path)


@pytest.mark.parametrize(
    ("media", "width", "least"),
    [
        ("screen", 768, 11),
        ("screen", 1120, 11),
        ("screen", 390, 11),
        ("screen", 320, 9),
        ("print", 680, 7 / 0.75),
    ],
)
def test_with_long_names_no_column_is_hidden_and_no_text_is_small(
    browser, study, media, width, least
):
    """680 px is the width of A4 within margins of 15 mm, and a point is 4/3 px."""
    with opened(browser, study, width) as page:
        page.emulate_media(media=media)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".cut:visible").count() == page.locator(".sheet").count()
        cells = page.locator(".cut:visible :is(th, td)").evaluate_all(
            """all => all.map(cell => [cell.checkVisibility(), cell.getBoundingClientRect().right,
                cell.scrollWidth - cell.clientWidth,
                parseFloat(getComputedStyle(cell).fontSize)])"""
        )
        images = page.locator("img").evaluate_all("all => all.map(own => [own.src, own.width])")
    visible, right, overflow, size = zip(*cells, strict=True)
    assert all(visible)
    assert max(right) <= width
    assert max(overflow) <= 0
    assert min(size) >= least
    for source, shown_width in images:
        svg = base64.b64decode(source.partition(",")[2]).decode()
        own_width = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        sizes = [float(own) for own in re.findall(r"font(?:-size)?: ([\d.]+)px", svg)]
        assert len(sizes) == svg.count("<text")
        assert min(sizes) * shown_width / own_width >= least


def test_long_names_get_short_ones_that_differ(browser, study):
    with opened(browser, study) as page:
        short, full = (page.locator(f".key {part}").all_text_contents() for part in ("dt", "dd"))
    assert {LONG_LEARNER, *LONG_NAMES} <= set(full)
    assert len(set(short)) == len(short)
    assert max(map(len, short)) <= 18


def test_a_tables_header_stays_in_view(browser, study):
    with opened(browser, study, 390) as page:
        table = page.locator(f"{section('Every result')} table:visible").first
        table.evaluate("own => window.scrollTo(0, own.getBoundingClientRect().top + 300)")
        assert table.locator("thead th").first.bounding_box()["y"] == pytest.approx(0, abs=1)


def test_firefox_prints_every_table(browser, study, tmp_path):
    with opened(browser, study) as page:
        figures = Counter(NUMBER.findall(" ".join(page.locator("td:visible").all_text_contents())))
    (tmp_path / "page.pdf").write_bytes(printed_by_firefox(study / "report.html", tmp_path))
    printed = execute(program("pdftotext"), "-layout", tmp_path / "page.pdf", "-").stdout
    assert figures.total() > 3000
    assert not figures - Counter(NUMBER.findall(printed))


def test_a_folders_figures_are_those_of_its_results(plants, tmp_path):
    def written():
        return {path.name: path.read_bytes() for path in tmp_path.glob("out/figures/*.svg")}

    options = {"folds": 2, "schemes": "democratic", "out": tmp_path / "out"}
    wg.run(plants, learners="OneR", **options)
    first = written()
    (tmp_path / "out/figures/1-OneR-decomposition.svg").unlink()
    wg.run(plants, learners="OneR", **options)
    assert written() == first
    wg.run(plants, learners="ZeroR", **options)
    assert written().items() > first.items()
    second = written()
    wg.run(plants, learners=["OneR", "ZeroR"], runs=2, **options)
    of_the_first_run = {"1-OneR-kappa_error.svg", "1-OneR-margins.svg"}
    assert dict(written().items() & second.items()).keys() == of_the_first_run


@pytest.mark.usefixtures("empty_figures")
def test_the_shown_command_repeats_the_run(browser, tmp_path):
    data = write_plants(tmp_path / "it's $HOME.arff")
    options = {"learners": ["J48 -M 3"], "members": "2,3", "missing": '"a,b",-9', "header": False}
    first = wg.run(data, test=data, schemes="quadratic", out=tmp_path / "first", **options)
    with opened(browser, tmp_path / "first") as page:
        _, *words = shlex.split(page.locator("#made pre").inner_text())
    assert gudel(*words, cwd=tmp_path).returncode == 0
    pd.testing.assert_frame_equal(wg.load_results(tmp_path / "results").summary, first.summary)
    manifests = [(tmp_path / name / "manifest.json").read_text() for name in ("first", "results")]
    assert manifests[0].replace(f"{tmp_path}/", "") == manifests[1]


@pytest.mark.usefixtures("empty_figures")
def test_a_folder_with_missing_folds_says_so_and_needs_no_java(browser, plants, tmp_path):
    wg.run(plants, folds=2, schemes="democratic", out=tmp_path)
    next(tmp_path.glob("folds/*/1-*/*.npz")).unlink()
    assert gudel("report", tmp_path, env={"GUDEL_JAVA_HOME": "nowhere"}).returncode == 0
    with opened(browser, tmp_path) as page:
        assert "Bagging of J48: 1 of 2 folds are missing" in page.locator(".gaps").inner_text()
        assert "x J48" not in page.locator(section("Every result")).inner_text()


@pytest.mark.usefixtures("empty_figures")
def test_without_a_report_no_stale_one_is_left(plants, tmp_path):
    options = {"learners": "OneR", "folds": 2, "schemes": "democratic", "out": tmp_path / "out"}
    wg.run(plants, **options)
    assert list(tmp_path.glob("out/figures/*"))
    wg.run(plants, runs=2, report=False, **options)
    assert not [*tmp_path.glob("out/figures/*"), *tmp_path.glob("out/*.html")]


def test_the_page_of_bvd_has_its_table(plants, tmp_path):
    table = wg.bvd(plants, learners="OneR", trials=2, schemes="democratic", out=tmp_path / "out")
    assert f"<td>{table['bias'][0]:.4f}</td>" in (tmp_path / "out/report.html").read_text()


@pytest.mark.usefixtures("empty_figures")
def test_the_terminal_ends_on_the_reports_path_and_large_numbers_have_digits(tmp_path):
    x = pd.Series(range(60))
    pd.DataFrame({"x": x % 7, "y": 1e5 * (x % 11) + x}).to_csv(tmp_path / "d.csv", index=False)
    said = gudel("run", "d.csv", "-x", 3, "-o", "out", cwd=tmp_path).stdout
    assert said.endswith("\nThe report is out/report.html\n")
    assert re.search(r"RMSE \d{6} ", said)
    assert not re.search(
        r"\de\+0", said + (tmp_path / "out/report.html").read_text().partition("base64")[0]
    )
