"""A Parquet file, as the DataFrame that it holds."""

import io
import warnings
from pathlib import Path

from fastparquet import ParquetFile

from weka_gudel.data import limits
from weka_gudel.data.files import content_of, read_as
from weka_gudel.data.readers.frames import read_frame
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Table


def read_parquet(path: Path, reading: Reading) -> Table:
    with read_as("Parquet", path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="fastparquet")  # Of its own use of pandas.
        file = ParquetFile(io.BytesIO(content_of(path)))
        limits.check_shape(file.count(), len(file.columns), str(path))
        limits.check(file.count(), limits.LINES, "rows", str(path))
        size = sum(group.total_byte_size for group in file.row_groups)
        limits.check(size, limits.UNPACKED_BYTES, "bytes unpacked", str(path))
        frame = file.to_pandas()
    if set(frame.index.names) & set(reading.keep):
        frame = frame.reset_index()
    return read_frame(frame, str(path), reading)
