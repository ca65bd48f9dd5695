"""What a sheet shows and a CSV file cannot: formulas, merged cells, errors and formats."""

from datetime import datetime

import pytest
import xlsxwriter
import xlwt

from tests.data.loading import cells, load, saved
from tests.helpers import gudel, gudel_json
from weka_gudel.errors import InputError

TABLE = [["bed", "kg", "y"], ["north", 1.5, "a"], [None, 2, "b"], ["south", 3, "a"]]


class Shown:
    def __init__(self, value, number_format):
        self.value, self.number_format = value, number_format


def as_xls(path, rows, merged):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Beds", cell_overwrite_ok=True)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    for row, place, cell in placed(rows):
        if isinstance(cell, Shown):
            sheet.write(row, place, cell.value, xlwt.easyxf(num_format_str=cell.number_format))
        elif cell == "#N/A":
            sheet.row(row).set_cell_error(place, "#N/A!")
        else:
            sheet.write(row, place, xlwt.Formula(cell[1:]) if str(cell)[0] == "=" else cell)
    book.save(path)


def as_xlsx(path, rows, merged):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Beds")
        for corners in merged:
            sheet.merge_range(*corners, "", book.add_format())
        for row, place, cell in placed(rows):
            if isinstance(cell, Shown):
                sheet.write(
                    row, place, cell.value, book.add_format({"num_format": cell.number_format})
                )
            elif cell == "#N/A":
                sheet.write_formula(row, place, "=NA()", value=cell)
            else:
                sheet.write(row, place, cell)


def placed(rows):
    each = ((row, place, cell) for row, line in enumerate(rows) for place, cell in enumerate(line))
    return (found for found in each if found[2] is not None)


@pytest.fixture(params=["xls", "xlsx", "xlsm"])
def book(request, tmp_path):
    def write(rows, *merged):
        path = tmp_path / f"beds.{request.param}"
        (as_xls if request.param == "xls" else as_xlsx)(path, rows, merged)
        return path

    return write


def test_cells_have_their_values(book):
    day = Shown(datetime(1970, 1, 2), "dd/mm/yyyy")
    rows = [[day, Shown(0.071, "0%"), Shown(5, '0"%"'), True, "#N/A", y] for y in "ab"]
    table = load(book([["day", "share", "points", "sold", "found", "y"], *rows])).table
    assert [column[0] for column in cells(table).values()] == [86.4e6, 0.071, 5, "True", None, "a"]


def test_a_cell_that_is_merged_down_holds_for_each_row(book):
    path = book(
        [["Trial"], *TABLE, [], ["Weights are dry."]], (0, 0, 0, 2), (2, 0, 3, 0), (6, 0, 6, 2)
    )
    assert cells(load(path).table)["bed"] == ["north", "north", "south"]


def test_a_cell_that_is_merged_across_the_table_is_refused(book):
    with pytest.raises(InputError, match="cell A3: 'East side' is merged"):
        load(book([*TABLE[:2], ["East side"], *TABLE[2:]], (2, 0, 2, 2)))


def test_formulas_that_were_never_computed_are_refused(book):
    rows = [["kg", "twice", "y"], *([n, f"=2*A{n + 1}", "ab"[n % 2]] for n in (1, 2, 3))]
    with pytest.raises(InputError, match="cell B2: its formula was saved with no value"):
        load(book(rows))


def test_a_record_that_spans_two_rows_is_one_row(book):
    path = book([*TABLE[:2], [], ["south", 3, "b"]], *((1, place, 2, place) for place in range(3)))
    assert cells(load(path).table)["kg"] == [1.5, 3]


def test_a_number_that_is_merged_down_is_refused(book):
    with pytest.raises(InputError, match=r"cell B2: '1\.5' is merged across rows"):
        load(book([*TABLE[:2], ["east", None, "b"], TABLE[3]], (1, 1, 2, 1)))


def test_formulas_below_typed_numbers_are_refused_in_xls(tmp_path):
    as_xls(tmp_path / "a.xls", [*TABLE, ["west", "=B2*2", "b"]], ())
    with pytest.raises(InputError, match="cell B5: its formula"):
        load(tmp_path / "a.xls")


BEDS = [[f"bed {n // 6}", 7 * n % 23 + 5, 11 * n % 17 + 3, "ab"[n % 2]] for n in range(18)]


def summary(name, rows, divisor=1):
    return [name, *(sum(row[place] for row in rows) / divisor for place in (1, 2)), "a"]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([*BEDS[:6], summary("North", BEDS[:6]), *BEDS[6:]], 8),
        ([*BEDS, summary("2024 YTD", BEDS)], 20),
        ([*BEDS[:7], summary("Average", BEDS[:7], 7), *BEDS[7:]], 9),
        (
            [
                *(row for bed in BEDS for row in (bed, summary("Total", [bed]))),
                summary("Grand Total", BEDS),
            ],
            38,
        ),
    ],
)
def test_a_total_is_refused_whatever_its_name(book, rows, line):
    assert len(load(book([["bed", "kg", "cm", "y"], *BEDS])).table) == len(BEDS)
    with pytest.raises(InputError, match=f"line {line}: the row looks like a total"):
        load(book([["bed", "kg", "cm", "y"], *rows]))


def test_formulas_may_give_zero(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 1, ["y", "a", "b"])
        sheet.write(0, 0, "x")
        for row in (1, 2):
            sheet.write_formula(row, 0, "=ROW()-2", value=row - 1)
    assert cells(load(tmp_path / "a.xlsx").table)["x"] == [0, 1]


@pytest.mark.parametrize("highest", [0.9, 7.5])
def test_a_model_of_a_workbook_reads_its_export(book, tmp_path, highest):
    shares = [0.05, 0.1, highest - 0.1, highest] * 6
    rows = [[Shown(share, "0%"), "low" if share < 0.5 else "high"] for share in shares]
    gudel("fit", book([["growth", "y"], *rows]), "-W", "J48", "-I", 5, "-o", tmp_path / "m")
    export = saved(tmp_path, f"growth\n5%\n10%\n{highest:.0%}\n")
    answers = gudel_json("predict", tmp_path / "m", export)
    assert [row["predicted"] for row in answers] == ["low", "low", "high"]


def test_text_that_is_named_xls_is_text(tmp_path):
    assert cells(load(saved(tmp_path, "x\ty\n1\ta\n2\tb\n", "a.xls")).table)["x"] == [1, 2]
