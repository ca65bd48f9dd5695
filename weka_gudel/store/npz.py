"""Named arrays in an .npz file, which is read whole and unchanged or not at all."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

Arrays = dict[str, NDArray[Any]]
FOREIGN = "belongs to another fold or study"
_SAMPLE_BYTES = 1 << 16
_END_RECORD, _LONGEST_END = b"PK\x05\x06", 22 + 0xFFFF


class DamagedError(Exception):
    """A file is there, but cannot be trusted. The message completes "The file ..."."""


def npz_bytes(arrays: Mapping[str, ArrayLike]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, array in arrays.items():
            np.save(entry := io.BytesIO(), array, allow_pickle=False)
            data = entry.getbuffer()
            # A tree's distributions shrink many times over. NaiveBayes's only take long to try.
            sample = data[:_SAMPLE_BYTES]
            shrinks = len(zlib.compress(sample, 1)) < 0.7 * len(sample)
            method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), data, method, compresslevel=1)
    return content.getvalue()


def read_arrays(path: Path, names: Iterable[str] | None = None) -> Arrays:
    """Raises `OSError` if the file does not open, and `DamagedError` for all else."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                entries = archive.namelist()
                # A wrong length in the directory hides the entries behind it, with no error.
                if len(entries) != _stated_count(file):
                    raise zipfile.BadZipFile
                wanted = entries if names is None else [f"{name}.npy" for name in names]
                return {entry.removesuffix(".npy"): _array(archive, entry) for entry in wanted}
        except MemoryError:
            raise
        except Exception as error:  # Which one zipfile raises depends on the bit that is wrong.
            raise DamagedError("is damaged") from error


def fault_of(error: OSError | DamagedError) -> str:
    return f"cannot be read ({error.strerror})" if isinstance(error, OSError) else str(error)


def as_text(value: object) -> np.bytes_:
    return np.bytes_(json.dumps(value))


def from_text(array: NDArray[Any]) -> Any:
    return json.loads(array.item())


def _array(archive: zipfile.ZipFile, entry: str) -> NDArray[Any]:
    with archive.open(entry) as stream:
        array = np.lib.format.read_array(stream, allow_pickle=False)
        if stream.read(1):  # The checksum is compared only at the very end.
            raise zipfile.BadZipFile
    return array


def _stated_count(file: BinaryIO) -> int:
    file.seek(max(0, file.seek(0, io.SEEK_END) - _LONGEST_END))
    end = file.read().rpartition(_END_RECORD)[2]
    return int.from_bytes(end[6:8], "little")
