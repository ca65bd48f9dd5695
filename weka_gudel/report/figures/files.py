"""Figures as SVG and PDF files."""

import io
import warnings
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from weka_gudel.files import FIGURES, write_bytes
from weka_gudel.report.figures.catalogue import CHARTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENDINGS = ("svg", "pdf")
# Text stays text that an editor can change, and the same results give the same bytes.
_FOR_PAPERS = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "gudel"}
_NO_DATES = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
# Earlier releases called the candidates contenders.
_OURS = (
    *(f"[0-9]*-{name}" for name in (*CHARTS, "predicted")),
    "candidates",
    "contenders",
    "ranking",
    "reliability",
    "sweep",
    "bvd",
)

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
    from matplotlib.figure import Figure

    figure = Figure(size, layout="constrained")
    draw(figure.add_subplot())
    files = {}
    with mpl.rc_context(_FOR_PAPERS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for ending in endings:
            figure.savefig(content := io.BytesIO(), format=ending, metadata=_NO_DATES[ending])
            figure.set_layout_engine("none")  # Once is enough, and it is slow.
            files[ending] = content.getvalue()
    return files


def write_figures(drawings: list[Drawing], folder: Path) -> dict[str, Files]:
    """These become the folder's figures. Returns their files by their stems."""
    remove_figures(folder)
    found = {drawing.stem: as_files(drawing.size, drawing.draw) for drawing in drawings}
    for stem, files in found.items():
        for ending, content in files.items():
            write_bytes(folder / FIGURES / f"{stem}.{ending}", content)
    return found


def remove_figures(folder: Path) -> None:
    """A figure of folds that are no longer there must not find its way into a paper."""
    for stem, ending in product(_OURS, ENDINGS):
        for stale in (folder / FIGURES).glob(f"{stem}.{ending}"):
            stale.unlink()


def write_figure(path: Path, size: tuple[float, float], draw: Callable[["Axes"], None]) -> None:
    ending = path.suffix[1:].lower()
    write_bytes(path, as_files(size, draw, [ending])[ending])
