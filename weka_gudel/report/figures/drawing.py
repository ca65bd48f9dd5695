"""A figure that is ready to be drawn: on any Axes, or as SVG and PDF."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
from fontTools import subset
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from weka_gudel.files import CREATOR, write_bytes

# Text stays text that an editor can change, and the same results give the same bytes.
_FOR_PAPERS = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "gudel"}
_LAYOUT_TABLES = ["GSUB", "GPOS", "GDEF", "MATH"]
_POINTS_AN_INCH, _COLUMN_INCHES, _COLUMN_POINTS = 72, 3.3, 8
_DATES = {"svg": "Date", "pdf": "CreationDate"}


class Drawing(NamedTuple):
    """Sizes are in inches. At the usual width, text of 10 pt is 11 px on a phone."""

    stem: str
    caption: str
    height: float
    draw: Callable[[Axes], None]
    width: float = 4.4

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    def on(self, ax: Axes | None) -> Axes:
        """Draw it on the Axes, or else on that of a new pyplot figure."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(figsize=self.size, layout="constrained").gca()
        self.draw(ax)
        return ax

    def files(self, endings: Iterable[str] = _DATES) -> dict[str, bytes]:
        """Its file for each ending. This bypasses pyplot, and so opens no window."""
        figure = FigureCanvasSVG(Figure(self.size, _POINTS_AN_INCH)).figure
        self.draw(figure.add_subplot())
        files = {}
        with mpl.rc_context(_FOR_PAPERS), _without_layout_tables(), warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            # A figure that has an engine of its own is drawn twice for each file.
            ConstrainedLayoutEngine().execute(figure)
            for ending in endings:
                metadata = {_DATES[ending]: None, "Creator": CREATOR}
                figure.savefig(content := io.BytesIO(), format=ending, metadata=metadata)
                files[ending] = content.getvalue()
        return files

    def write(self, path: Path) -> None:
        write_bytes(path, *self.files([path.suffix[1:].lower()]).values())

    def in_one_column(self) -> "Drawing":
        """The figure at the width of a column of a paper, with smaller type."""

        def draw(ax: Axes) -> None:
            self.draw(ax)
            ax.tick_params(labelsize=_COLUMN_POINTS)
            for text in ax.findobj(Text):
                text.set_fontsize(_COLUMN_POINTS)

        height = self.height * _COLUMN_INCHES / self.width
        return self._replace(width=_COLUMN_INCHES, height=height, draw=draw)


@contextmanager
def _without_layout_tables() -> Iterator[None]:
    """A PDF places each glyph itself. Cutting a font's rules for that would double its time."""
    dropped = getattr(subset.Options, "_drop_tables_default", [])
    dropped += _LAYOUT_TABLES
    try:
        yield
    finally:
        del dropped[-len(_LAYOUT_TABLES) :]
