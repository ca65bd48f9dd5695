"""The shared cases: after a first command, another gives its twin's rows or a named refusal."""

import csv
import shlex

import pytest

from tests.helpers import gudel, gudel_json, shared

FOLDERS = shared("predict-inputs"), shared("table-inputs")
CASES = [
    case | {"folder": folder}
    for folder in FOLDERS
    for case in csv.DictReader((folder / "cases.tsv").read_text().splitlines(), delimiter="\t")
]
REFUSED = {
    *("dates", "shifted", "decimals", "survey", "semicolons", "padded"),
    *("struct column", "list column", "totals row", "subtotal rows", "placeholder formulas"),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_a_case_gives_its_twins_rows_or_its_refusal(case, tmp_path):
    def words(column):
        return [tmp_path / w if w == "m.model" else w for w in shlex.split(case[column])]

    def rows(column):
        return [row | {"dataset": None} for row in gudel_json(*words(column), cwd=case["folder"])]

    if case["first"]:
        assert gudel(*words("first"), cwd=case["folder"]).returncode == 0
    if case["case"] in REFUSED:
        done = gudel(*words("command"), cwd=case["folder"])
        assert case["or_refusal_with"]
        assert (done.returncode, case["or_refusal_with"] in done.stderr) == (2, True), done.stderr
    else:
        assert rows("command") == rows("twin")
