import pytest

from weka_gudel.data.sources import find_sources
from weka_gudel.errors import InputError


def test_a_folder_gives_its_data_files_in_order_and_names_are_unique(tmp_path):
    for name in ("b.ARFF", "a.v2.arff.gz", "notes.md", ".hidden.arff", "more/b.arff", "b-2.arff"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    sources = find_sources([tmp_path, tmp_path / "more", "sample:wine"])
    assert [source.name for source in sources] == ["a.v2", "b-2", "b", "b-3", "wine"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        find_sources(tmp_path)
    with pytest.raises(InputError, match="No data was named"):
        find_sources([])
    (tmp_path / "glass.arff").touch()
    with pytest.raises(InputError, match=r"Did you mean 'glass\.arff'"):
        find_sources(tmp_path / "glas.arff")
