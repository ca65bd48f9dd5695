"""Keep the folders of the user's machine out of a page that is made to be sent."""

import os
import re
from dataclasses import replace
from pathlib import Path

from markupsafe import escape

from weka_gudel.spec.manifest import Manifest

# An option's value that is an absolute path, up to its file's name.
_FOLDER = re.compile(r"""(?: -[A-Za-z][\w-]* |=)\\*["']?((?:/|[A-Za-z]:\\)(?:(?! -)[^"'])*[/\\])""")


def without_folders(manifest: Manifest) -> Manifest:
    """The manifest with each outside path made relative to the data's common folder."""
    sources = (s for entry in manifest.datasets.values() for s in (entry.source, entry.test_source))
    paths = {
        source: Path(source).resolve()
        for source in filter(None, sources)
        if Path(source).is_absolute() or ".." in Path(source).parts
    }
    shown = {}
    for source, path in paths.items():
        common = os.path.commonpath([p.parent for p in paths.values() if p.anchor == path.anchor])
        # Below the root, that could still name the user's home.
        shown[source] = (
            path.name if Path.home().is_relative_to(common) else os.path.relpath(path, common)
        )
    datasets = {
        name: replace(
            entry,
            source=shown.get(entry.source, entry.source),
            test_source=entry.test_source and shown.get(entry.test_source, entry.test_source),
        )
        for name, entry in manifest.datasets.items()
    }
    return replace(manifest, datasets=datasets)


def hide_folders(page: str, manifest: Manifest) -> str:
    """Take out of a page the folders of the files that its learners and filters name."""
    specs = [*map(str, manifest.options.all_learners), *manifest.options.filters]
    folders = {folder for spec in specs for folder in _FOLDER.findall(spec)}
    for folder in sorted(folders, key=len, reverse=True):
        page = page.replace(str(escape(folder)), "")
    return page
