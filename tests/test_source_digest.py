"""The digest that keys caches on source code."""

import pytest

from climber.base.source_digest import source_digest


def package(folder, line_end=b"\n"):
    root = folder / "package"
    (root / "inner").mkdir(parents=True)
    (root / "a.py").write_bytes(b"x = 1" + line_end + b"y = 2" + line_end)
    (root / "inner" / "b.py").write_bytes(b"z = 3" + line_end)
    return root


def test_line_ends_place_and_other_files_do_not_count(tmp_path):
    here, there = package(tmp_path / "here"), package(tmp_path / "there", b"\r\n")
    (there / "a.pyc").write_bytes(b"compiled")
    assert source_digest(here) == source_digest(there)
    assert source_digest(here / "a.py") == source_digest(there / "a.py")


def test_an_edit_or_a_rename_in_a_subfolder_counts(tmp_path):
    root = package(tmp_path)
    digests = {source_digest(root)}
    (root / "inner" / "b.py").write_bytes(b"z = 4\n")
    digests.add(source_digest(root))
    (root / "inner" / "b.py").rename(root / "inner" / "c.py")
    digests.add(source_digest(root))
    assert len(digests) == 3


def test_a_path_that_has_moved_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        source_digest(tmp_path / "gone")
