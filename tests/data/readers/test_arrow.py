"""Each flat type of Arrow, in a Parquet file and in a DataFrame."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import weka_gudel as wg
from tests.data.loading import cells, load
from weka_gudel.errors import InputError

DAY, LAST_DAY = 86_400_000, (date.max - date(1970, 1, 1)).days
ID = UUID(int=7)
COLUMNS = [
    *((kind, [1, 2], [1, 2]) for kind in (pa.int8(), pa.uint64(), pa.float32(), pa.float64())),
    (pa.float16(), [np.float16(0.5), np.float16(2)], [0.5, 2]),
    (pa.decimal128(9, 2), [Decimal("51.40"), Decimal("-0.07")], [51.4, -0.07]),
    (pa.bool_(), [True, False], ["True", "False"]),
    *(
        (kind, ["b", "a"], ["b", "a"])
        for kind in (pa.string(), pa.large_string(), pa.string_view())
    ),
    (pa.binary(), [b"b", b"\xff"], ["b", "\\xff"]),
    (pa.dictionary(pa.int8(), pa.string()), ["b", "a"], ["b", "a"]),
    (pa.dictionary(pa.int8(), pa.string()), ["$1.50", "$2"], [1.5, 2]),
    *((k, [date(1970, 1, 2), date.max], [DAY, LAST_DAY * DAY]) for k in (pa.date32(), pa.date64())),
    (pa.timestamp("us"), [datetime(1969, 12, 31), datetime(9999, 12, 31)], [-DAY, LAST_DAY * DAY]),
    (pa.timestamp("ns", "Asia/Tokyo"), [datetime(1970, 1, 2, tzinfo=UTC)] * 2, [DAY, DAY]),
    (pa.duration("s"), [timedelta(1), timedelta(seconds=2)], [DAY, 2000]),
    (pa.time64("us"), [time(1, 30), time(2)], ["01:30:00", "02:00:00"]),
    (pa.uuid(), [ID.bytes, ID.bytes], [str(ID)] * 2),
    (pa.null(), [None, None], [None, None]),
]


def sources(table, folder):
    parquet.write_table(table, folder / "a.parquet")
    return folder / "a.parquet", table.to_pandas(types_mapper=pd.ArrowDtype)


@pytest.mark.parametrize(("kind", "stored", "meant"), COLUMNS, ids=[str(c[0]) for c in COLUMNS])
def test_a_flat_column_has_its_values(kind, stored, meant, tmp_path):
    for gaps in ([], [None]):
        table = pa.table({"x": pa.array(stored + gaps, kind), "y": list("ab") + ["a"] * len(gaps)})
        for data in sources(table, tmp_path):
            assert cells(load(data).table)["x"] == meant + gaps


@pytest.mark.parametrize("cell", [["a"], {"width": 1.5}])
def test_a_nested_column_is_named_and_can_be_ignored(cell, tmp_path):
    for data in sources(pa.table({"box": [cell] * 2, "x": [1, 2], "y": list("ab")}), tmp_path):
        with pytest.raises(InputError, match=r"column 'box': its cells are nested.* ignore='box'"):
            load(data)
        assert load(data, ignore="box").table.names == ["x", "y"]


def test_pandas_categories_and_indexes_survive_the_file(tmp_path):
    frame = pd.DataFrame(
        {
            "zip": pd.Categorical([7, 3, 7]),
            "size": pd.Categorical(["S", "L", "S"], ["L", "M", "S"], ordered=True),
            "y": pd.Categorical(["b", "a", "b"]),
        }
    )
    meant = {"zip": ["7", "3", "7"], "size": ["S", "L", "S"], "y": ["b", "a", "b"]}
    for index, added in (
        (pd.Index([9, 4, 5]), {}),
        (pd.Index(["p", "q", "p"], name="plot"), {"plot": ["p", "q", "p"]}),
        (pd.RangeIndex(1, 4, name="week"), {"week": [1, 2, 3]}),
    ):
        frame.set_axis(index).to_parquet(tmp_path / "a.parquet")
        table = load(tmp_path / "a.parquet").table
        assert list(cells(table).items()) == list((added | meant).items())
        assert table.labels["size"] == ("L", "M", "S")


def test_long_ids_with_gaps_are_kept_whole(tmp_path):
    ids = [2**60 + 1, 2**60 + 2, None]
    for data in sources(pa.table({"x": ids, "y": list("aba")}), tmp_path):
        assert cells(load(data, nominal="x").table)["x"] == [*map(str, ids[:2]), None]


def test_an_estimator_takes_arrow_types():
    days = [date(2024, 1, 1), date.max] * 10
    table = pa.table({"day": days, "y": pa.array(["near", "far"] * 10).dictionary_encode()})
    frame = table.to_pandas(types_mapper=pd.ArrowDtype)
    model = wg.GudelClassifier().fit(frame[["day"]], frame["y"])
    assert model.predict(pd.DataFrame({"day": days[:2]})).tolist() == ["near", "far"]
