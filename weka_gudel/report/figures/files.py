"""Figures as SVG and PDF files, each drawn only if what it shows has changed."""

import hashlib
import io
import json
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from weka_gudel._version import __version__
from weka_gudel.files import write_bytes
from weka_gudel.report.figures import rankings
from weka_gudel.report.figures.catalogue import CHARTS
from weka_gudel.spec.names import Names
from weka_gudel.stats.comparison import Comparison
from weka_gudel.store.names import FIGURES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENDINGS = ("svg", "pdf")
# Text stays text that an editor can change, and the same results give the same bytes.
_FOR_PAPERS = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "gudel"}
_NO_DATES = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_STAMPS = ".drawn.json"
_OURS = (*(f"[0-9]*-{name}" for name in CHARTS), "contenders", "ranking", "reliability")

Files = dict[str, bytes]


class Drawing(NamedTuple):
    """`shown` is all that the figure depends on, in a form whose repr is exact."""

    stem: str
    caption: str
    size: tuple[float, float]
    draw: Callable[["Axes"], None]
    shown: object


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


def write_figures(drawings: list[Drawing], folder: Path, afresh: bool) -> dict[str, Files]:
    """These become the folder's figures. Returns their files by their stems."""
    place, earlier = folder / FIGURES, {}
    with suppress(OSError, ValueError, TypeError):
        earlier = {} if afresh else dict(json.loads((place / _STAMPS).read_bytes()))
    remove_figures(folder, keep={drawing.stem for drawing in drawings})
    found, stamps = {}, {}
    for drawing in drawings:
        paths, files = {own: place / f"{drawing.stem}.{own}" for own in ENDINGS}, {}
        with suppress(OSError):
            files = {ending: path.read_bytes() for ending, path in paths.items()}
        if earlier.get(drawing.stem) != _stamp(drawing, files):
            files = as_files(drawing.size, drawing.draw)
            for ending, content in files.items():
                write_bytes(paths[ending], content)
        found[drawing.stem], stamps[drawing.stem] = files, _stamp(drawing, files)
    if stamps:
        write_bytes(place / _STAMPS, json.dumps(stamps).encode())
    return found


def remove_figures(folder: Path, keep: Iterable[str] = ()) -> None:
    """A figure of folds that are no longer there must not find its way into a paper."""
    patterns = (f"{stem}.{ending}" for stem in _OURS for ending in ENDINGS)
    for pattern in (*patterns, _STAMPS):
        for stale in (folder / FIGURES).glob(pattern):
            if stale.stem not in keep:
                stale.unlink()


def write_diagram(comparison: Comparison, names: Names, path: Path) -> None:
    labels, ending = [names.of(own.key) for own in comparison.methods], path.suffix[1:].lower()
    draw = partial(rankings.ranking, comparison, labels)
    write_bytes(path, as_files(rankings.size(len(labels)), draw, [ending])[ending])


def _stamp(drawing: Drawing, files: Files) -> str:
    """It covers the files too, so that one which was changed or lost is drawn again."""
    text = repr((__version__, drawing.size, drawing.shown)).encode()
    return hashlib.sha256(b"".join([text, *files.values()])).hexdigest()
