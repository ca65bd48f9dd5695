"""Blocks of plain numbers take a shorter way, and must read as they do cell by cell."""

import logging

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from weka_gudel.data.files import open_text
from weka_gudel.data.readers import blocks, survey
from weka_gudel.data.readers.delimited import read_delimited
from weka_gudel.data.reading import Reading
from weka_gudel.errors import InputError

ODD_CELLS = [
    *("", "?", " ? ", "NA", "nan", "NaN", "-nan", "null", "-", "inf", "-Infinity", "INFINITY"),
    *("1e999", "1e-999", "1e", "1d5", "0x1A", "1_000", "+7", ".5", "5.", "-0", "-0.0", "007"),
    *("1.000", "1,000", "1 000", "3,5", " 4 ", "4\t", "4\f", "\N{MINUS SIGN}4", "True", "12%"),
    *("0.1234567890123456789", "9007199254740993", "18446744073709551615", "2024-01-31", "|x"),
    *(
        '"8"',
        '"8',
        '8"',
        '"a,b"',
        '"a;b"',
        '"a\nb"',
        '"a""b"',
        '"a"b',
        "'a b'",
        "e\u0301",
        "\ufeffx",
    ),
]
COLUMNS = {
    "smooth": lambda g: repr(g.normal() * 10.0 ** int(g.integers(-25, 25))),
    "money": lambda g: f"{g.normal(0, 50):.2f}",
    "count": lambda g: str(g.integers(-500, 500)),
    "gaps": lambda g: g.choice(["?", "NA", *(f"{g.normal():.3f}" for _ in range(9))]),
    "level": lambda g: str(g.integers(3)),
    "word": lambda g: g.choice(["oak", " elm", '"ash"', "NA"]),
}


@st.composite
def csv_texts(draw):
    g = np.random.default_rng(draw(st.integers(0, 2**32)))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=2, max_size=5))
    header = draw(st.sampled_from([[f"c{n}" for n in range(9)], [str(n) for n in range(9)]]))
    rows = [header[: len(kinds)], *([COLUMNS[kind](g) for kind in kinds] for _ in range(90))]
    delimiter, mark = draw(st.sampled_from([",.", ";.", ";,", "\t."]))
    rows = [[cell.replace(".", mark) for cell in row] for row in rows]
    for cell in draw(st.lists(st.sampled_from(ODD_CELLS), max_size=2)):
        rows[g.integers(30, len(rows))][g.integers(len(kinds))] = cell
    strays = [[], rows[0], ["--"] * len(kinds), [""] * len(kinds), rows[1][1:], [*rows[1], "9"]]
    strays += [[*rows[1], ""], ["Total", *[""] * (len(kinds) - 1)], ["| a comment"]]
    for stray in draw(st.lists(st.sampled_from([*strays, *[rows[2]] * 9]), max_size=1)):
        rows.insert(draw(st.sampled_from([44, 45, 60, 91])), stray)
    return "\n".join(delimiter.join(row) for row in rows) + draw(st.sampled_from(["", "\n"]))


def outcome(path, caplog):
    caplog.clear()
    try:
        with open_text(path, "utf-8") as file:
            (table,) = read_delimited(file, Reading())
    except InputError as error:
        return str(error)
    values = np.where(np.isnan(table.values), np.nan, table.values).tobytes()
    return table.columns, values, table.lines.tolist(), table.decimal, caplog.messages


@pytest.mark.slow
@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(csv_texts())
def test_values_notices_and_refusals_are_those_of_the_long_way(tmp_path, caplog, text):
    caplog.set_level(logging.WARNING)
    (path := tmp_path / "data.csv").write_text(text, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_FIRST_ROWS", 25)
        patch.setattr(blocks, "BLOCK_CELLS", 60)
        quickly = outcome(path, caplog)
        patch.setattr(survey, "plain_numbers", lambda *_: None)
        patch.setattr(blocks, "_unusual", lambda rows, *_, **__: range(len(rows)))
        assert quickly == outcome(path, caplog)


@pytest.fixture
def large(tmp_path):
    numbers = np.random.default_rng(1).normal(size=(30_000, 8))
    lines = [",".join([*map(repr, row), "ab"[row[0] > 0]]) for row in numbers.tolist()]
    (path := tmp_path / "large.csv").write_text("\n".join([",".join("stuvwxyzc"), *lines]))
    return path, numbers


@pytest.mark.slow
def test_a_large_file_is_read_to_the_last_bit(large):
    path, numbers = large
    with open_text(path, None) as file:
        (table,) = read_delimited(file, Reading())
    assert np.array_equal(table.values[:, :8], numbers)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("1,2,3,4,5,6,7,a", "line 29001: expected 9 values, but the row has 8"),
        ("1,2,3,4,five,6,7,8,a", "line 29001, column 'w': 'five' stands in a column of numbers"),
        ("s,t,u,v,w,x,y,z,c", "line 29001: .* repeats the header"),
    ],
)
def test_a_fault_deep_in_a_large_file_has_its_line(large, row, complaint):
    lines = large[0].read_text().split("\n")
    large[0].write_text("\n".join([*lines[:29_000], row, *lines[29_000:]]))
    with open_text(large[0], None) as file, pytest.raises(InputError, match=complaint):
        list(read_delimited(file, Reading()))


def test_numbers_that_turn_out_to_be_codes_keep_their_spelling(tmp_path):
    codes = [f"{n % 900:04}" for n in range(60_000)] + [f"X{n % 50}" for n in range(50_000)]
    (path := tmp_path / "codes.csv").write_text("code,c\n" + "".join(f"{c},a\n" for c in codes))
    with open_text(path, None) as file:
        (table,) = read_delimited(file, Reading())
    assert [table.columns[0].labels[int(code)] for code in table.values[:, 0]] == codes
