"""Figures as SVG and PDF files."""

import io
import re
import warnings
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from weka_gudel.files import FIGURES, REPORT, is_foreign, may_replace, store_bytes, write_bytes
from weka_gudel.report.figures.catalogue import CHARTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENDINGS = ("svg", "pdf")
# Text stays text that an editor can change, and the same results give the same bytes.
_FOR_PAPERS = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "gudel"}
_LAYOUT_TABLES = ["GSUB", "GPOS", "GDEF", "MATH"]
_POINTS_AN_INCH = 72
_CREATOR = "weka-gudel"
_METADATA = {
    "svg": {"Date": None, "Creator": _CREATOR},
    "pdf": {"CreationDate": None, "Creator": _CREATOR},
}
# Earlier releases called the candidates contenders.
_OUR_NAMES = re.compile(
    rf"(\d+-([A-Za-z0-9]+-)*({'|'.join(CHARTS)}|predicted)"
    r"|candidates|contenders|ranking|reliability|sweep|bvd)\.(svg|pdf)"
)

# The file in a results folder that has the hashes of its figures.
_WRITTEN = ".figures"

Files = dict[str, bytes]


class Drawing(NamedTuple):
    stem: str
    caption: str
    size: tuple[float, float]
    draw: Callable[["Axes"], None]


def as_files(
    size: tuple[float, float], draw: Callable[["Axes"], None], endings: Iterable[str] = ENDINGS
) -> Files:
    """This bypasses pyplot, and so opens no window."""
    import matplotlib as mpl
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    figure = FigureCanvasSVG(Figure(size, _POINTS_AN_INCH)).figure
    draw(figure.add_subplot())
    files = {}
    with mpl.rc_context(_FOR_PAPERS), _without_layout_tables(), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        # A figure that has an engine of its own is drawn twice for each file.
        ConstrainedLayoutEngine().execute(figure)
        for ending in endings:
            figure.savefig(content := io.BytesIO(), format=ending, metadata=_METADATA[ending])
            files[ending] = content.getvalue()
    return files


@contextmanager
def _without_layout_tables() -> Iterator[None]:
    """A PDF places each glyph itself. Cutting a font's rules for that would double its time."""
    from fontTools.subset import Options

    dropped = getattr(Options, "_drop_tables_default", [])
    dropped += _LAYOUT_TABLES
    try:
        yield
    finally:
        del dropped[-len(_LAYOUT_TABLES) :]


def write_figures(figures: dict[str, Files], folder: Path) -> None:
    """Write each figure's files under its stem. Call `remove_figures` first."""
    hashes = (_hash_of(content) for files in figures.values() for content in files.values())
    store_bytes(folder / _WRITTEN, "\n".join(hashes).encode())
    for stem, files in figures.items():
        for ending, content in files.items():
            path = folder / FIGURES / f"{stem}.{ending}"
            if may_replace(path, partial(_holds, content)):
                write_bytes(path, content)


def remove_figures(folder: Path) -> None:
    """A figure of folds that are no longer there must not find its way into a paper."""
    if (folder / _WRITTEN).is_file():
        ours = set((folder / _WRITTEN).read_text().split())
    else:  # Earlier releases kept no list, but their page holds each figure.
        page = (folder / REPORT).read_bytes() if (folder / REPORT).is_file() else b""
        ours = {_hash_of(b64decode(text)) for text in re.findall(rb';base64,([^"]+)"', page)}
    for path in (folder / FIGURES).glob("*"):
        is_named = _OUR_NAMES.fullmatch(path.name) and path.is_file()
        if is_named and not is_foreign(path, lambda file: _hash_of(file.read_bytes()) in ours):
            path.unlink()


def _hash_of(content: bytes) -> str:
    return sha256(content).hexdigest()


def is_figure(path: Path) -> bool:
    """Whether we drew it."""
    content = path.read_bytes()
    return any(form.format(_CREATOR).encode() in content for form in ("/Creator ({})", ">{}</dc:"))


def _holds(content: bytes, path: Path) -> bool:
    return path.read_bytes() == content


def write_figure(path: Path, size: tuple[float, float], draw: Callable[["Axes"], None]) -> None:
    ending = path.suffix[1:].lower()
    write_bytes(path, as_files(size, draw, [ending])[ending])
