"""Locales, odd paths and odd names."""

import csv
import io

import pytest

from tests.helpers import execute, gudel, gudel_json, lacking, program, write_plants

pytestmark = pytest.mark.slow


def write_dated_plants(folder):
    """With a month's name, a dotted i and accents, which locales tend to treat differently."""
    folder.mkdir(exist_ok=True)
    header, rows = write_plants(folder / "plants.arff").read_text().split("@data\n")
    header = header.replace("@attribute height", '@ATTRIBUTE day DATE "d MMM yy"\n@attribute h')
    dated = [f"'{n % 28 + 1} Oct 21',{row}" for n, row in enumerate(rows.splitlines())]
    text = f"{header}@data\n" + "\n".join(dated)
    (folder / "plants.arff").write_text(text.replace("fern", "Işık"), "utf-8")
    return folder / "plants.arff"


@pytest.fixture(scope="module")
def plain_numbers(tmp_path_factory):
    return gudel_json("run", write_dated_plants(tmp_path_factory.mktemp("plain")), "-x", 3)


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8", "tr_TR.UTF-8"])
def test_results_do_not_depend_on_locale_or_path(locale, tmp_path, plain_numbers):
    if locale != "C":
        made = execute(program("localedef"), "-i", locale[:5], "-f", "UTF-8", tmp_path / locale)
        if made.returncode:
            lacking("needs the sources of the locales")
    folder = tmp_path / "mes données ${HOME}"
    env = {"LC_ALL": locale, "LOCPATH": tmp_path, "TZ": "Asia/Tokyo"}
    data = write_dated_plants(folder)
    flags = "-x", 3, "-o", folder / "out", "--report" if locale[:2] == "tr" else "--no-report"
    assert gudel_json("run", data, *flags, env=env) == plain_numbers


def test_a_name_cannot_drive_the_terminal_or_a_spreadsheet(plants):
    odd = plants.rename(plants.with_name("=1+[bold]\x1b[31m\u202e.arff"))
    printed = gudel("run", odd, "-x", 2, "-W", "OneR").stdout
    assert printed.startswith("=1+[bold]\\x1b[31m\\u202e: 90 rows")
    refusal = gudel("run", odd, "-x", 99).stderr
    assert "\\x1b[31m" in refusal
    assert "\x1b" not in printed + refusal
    rows = csv.DictReader(io.StringIO(gudel("run", odd, "-x", 2, "--format", "csv").stdout))
    assert next(rows)["dataset"].startswith("'=1+")
