"""What makes a stored thumbnail out of date."""

from dataclasses import replace

from PIL import Image

from climber.render.export import thumbnail as thumbnails
from climber.render.export.thumbnail import thumbnail

SIZE = (32, 18)


def test_walls_that_differ_only_in_name_have_their_own_thumbnails(ladder, tmp_path):
    one, other = (replace(ladder, name=name, source="") for name in "ab")
    first = thumbnail(one, SIZE, tmp_path)
    assert thumbnail(other, SIZE, tmp_path) == thumbnail(other, SIZE) != first


def test_a_thumbnail_that_other_code_drew_is_replaced(ladder, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(thumbnails, "_code_digest", lambda: "older")
        patch.setattr(thumbnails, "_drawn", lambda _, size: Image.new("RGB", size))
        assert thumbnail(ladder, SIZE, tmp_path).getbbox() is None
    assert thumbnail(ladder, SIZE, tmp_path).getbbox() == (0, 0, *SIZE)
    assert len(list(tmp_path.iterdir())) == 1
