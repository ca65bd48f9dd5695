"""OpenML's data sets: each is downloaded once, checked, and then read as any other ARFF file."""

import gzip
import hashlib
import json
import os
import re
import urllib.request
import zlib
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit

from weka_gudel.data import limits
from weka_gudel.data.sources import Catalogued
from weka_gudel.errors import InputError, quoted
from weka_gudel.files import write_bytes

_SERVER = "https://api.openml.org"
_TIMEOUT_SECONDS = 60
_UNKNOWN_OR_HIDDEN = 412


class Download(NamedTuple):
    """`targets` are as OpenML lists them, with commas. `unused` are its ids and ignored columns."""

    path: Path
    targets: str | None
    unused: list[str]


def download(entry: Catalogued) -> Download:
    if not (entry.key.isascii() and entry.key.isdigit() and len(entry.key) < 10):
        raise InputError(f"{quoted(entry)}: give the data set's number, such as openml:61.")
    server = os.environ.get("GUDEL_OPENML_SERVER", _SERVER).rstrip("/")
    try:
        address = f"{server}/api/v1/json/data/{int(entry.key)}"
        about = _description(_cached(server, address, _description)[1])
        path, _ = _cached(server, about["url"], lambda content: _check_sum(content, about))
    except (OSError, ValueError, HTTPException) as error:
        is_unknown = isinstance(error, HTTPError) and error.code == _UNKNOWN_OR_HIDDEN
        reason = "it has no public data set of that number" if is_unknown else error
        raise InputError(f"{entry} cannot be fetched from OpenML: {reason}.") from None
    lists = (about.get(key) or [] for key in ("row_id_attribute", "ignore_attribute"))
    texts = (text for names in lists for text in ([names] if isinstance(names, str) else names))
    unused = [name.strip(' "') for text in texts for name in (text, *text.split(","))]
    return Download(path, about.get("default_target_attribute") or None, unused)


def _description(content: bytes) -> dict[str, Any]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        about = dict(json.loads(content)["data_set_description"])
        if about["url"].startswith(("https://", "http://")) and about["md5_checksum"]:
            return about
    raise ValueError("its reply does not describe a data set")


def _check_sum(content: bytes, about: dict[str, Any]) -> None:
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != about["md5_checksum"]:
        raise ValueError("the download is cut short or damaged, by its checksum. Try again")


def _cached(server: str, address: str, check: Callable[[bytes], object]) -> tuple[Path, bytes]:
    """The cache is scikit-learn's, so what that has fetched needs no network. `check` may raise."""
    host = "openml.org" if server == _SERVER else urlsplit(server).netloc
    parts = (
        re.sub(r"[^\w.-]|^\.", "_", part) for part in (host, *urlsplit(address).path.split("/"))
    )
    home = Path(os.environ.get("SCIKIT_LEARN_DATA", "~/scikit_learn_data")).expanduser()
    path = Path(f"{home.joinpath('openml', *parts)}.gz")
    with suppress(OSError, EOFError, ValueError, zlib.error), gzip.open(path) as file:
        check(content := file.read(limits.UNPACKED_BYTES + 1))
        return path, content
    with urllib.request.urlopen(address, timeout=_TIMEOUT_SECONDS) as reply:
        content = reply.read(limits.UNPACKED_BYTES + 1)
    if len(content) > limits.UNPACKED_BYTES:
        raise ValueError(f"it has more than {limits.UNPACKED_BYTES:,} bytes, which is the limit")
    check(content)
    write_bytes(path, gzip.compress(content, 1))
    return path, content
