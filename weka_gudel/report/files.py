"""The page and the figures in a results folder, and how our own are known again."""

import re
from base64 import b64decode
from functools import partial
from hashlib import sha256
from pathlib import Path

from weka_gudel.files import (
    CREATOR,
    FIGURES,
    REPORT,
    is_foreign,
    may_replace,
    store_bytes,
    write_bytes,
    write_text,
)

# The file in a results folder that has the hashes of its figures.
_WRITTEN = ".figures"
_HEAD = re.compile(rb"default-src 'none'.*<title>How to vote on ", re.DOTALL)
# Earlier releases called the candidates contenders.
_STEMS = r"\d+-([A-Za-z0-9]+-)*({}|predicted)|candidates|contenders|ranking|reliability|sweep|bvd"


def store_report(folder: Path, page: str, figures: dict[str, dict[str, bytes]]) -> None:
    """Replace an earlier report. `figures` has each one's files, by its stem and their ending."""
    _remove_figures(folder)
    if may_replace(folder / REPORT, is_report):
        write_text(folder / REPORT, [page])
    files = {f"{stem}.{end}": figures[stem][end] for stem in figures for end in figures[stem]}
    store_bytes(folder / _WRITTEN, "\n".join(map(_hash_of, files.values())).encode())
    for name, content in files.items():
        if may_replace(folder / FIGURES / name, partial(_is_among, {_hash_of(content)})):
            write_bytes(folder / FIGURES / name, content)


def remove_report(folder: Path) -> None:
    """Remove an earlier report, which would no longer be that of the study."""
    _remove_figures(folder)
    if (folder / REPORT).is_file() and not is_foreign(folder / REPORT, is_report):
        (folder / REPORT).unlink()


def is_report(path: Path) -> bool:
    return _HEAD.search(path.read_bytes()[:2000]) is not None


def is_figure(path: Path) -> bool:
    """Whether we drew it."""
    content = path.read_bytes()
    return any(form.format(CREATOR).encode() in content for form in ("/Creator ({})", ">{}</dc:"))


def _remove_figures(folder: Path) -> None:
    """A figure of folds that are no longer there must not find its way into a paper."""
    if not (folder / FIGURES).is_dir():
        return
    from weka_gudel.report.figures.bags import CHARTS

    if (folder / _WRITTEN).is_file():
        ours = set((folder / _WRITTEN).read_text().split())
    else:  # Earlier releases kept no list, but their page holds each figure.
        page = (folder / REPORT).read_bytes() if (folder / REPORT).is_file() else b""
        ours = {_hash_of(b64decode(text)) for text in re.findall(rb';base64,([^"]+)"', page)}
    for path in (folder / FIGURES).glob("*"):
        is_named = re.fullmatch(rf"({_STEMS.format('|'.join(CHARTS))})\.(svg|pdf)", path.name)
        if is_named and path.is_file() and not is_foreign(path, partial(_is_among, ours)):
            path.unlink()


def _is_among(hashes: set[str], path: Path) -> bool:
    return _hash_of(path.read_bytes()) in hashes


def _hash_of(content: bytes) -> str:
    return sha256(content).hexdigest()
