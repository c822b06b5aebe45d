"""A photo on a panel: where it lines up, how it is named, and what a bad one does."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from photos import CORNERS, MARKS, in_photo, take_photo
from PIL import Image

from climber import InputError, load_wall, load_whole_wall
from climber.editor import photo_images, photos
from climber.editor.opening import open_document
from climber.editor.photo_images import read_photo, straightened
from samples import HOME_WALL


@pytest.fixture
def picture(tmp_path):
    return take_photo(tmp_path / "pictures" / "wall.jpg")


def matched(hand, picture):
    hand.controller.put_photo("main", picture)
    for index, corner in enumerate(CORNERS):
        to = np.array(in_photo(*corner))
        hand.controller.change(
            "", lambda w, i=index, to=to: photos.move_point(w, w.photos[0], i, to)
        )
    return hand.wall.photos[0]


def test_a_slanting_photo_that_lies_on_its_side_lines_up_to_a_centimetre(hand, picture):
    texture = straightened(matched(hand, picture), hand.controller.document.folder)
    for colour, place in MARKS.items():
        rows, columns = np.nonzero(np.abs(texture - np.array(colour)).sum(2) < 60)
        shares = np.array([columns.mean(), rows.mean()]) / texture.shape[1::-1]
        assert shares * (3, 3.6) - (1.5, 0) == pytest.approx(place, abs=0.01)


def test_a_photo_is_saved_by_its_path_from_the_wall(hand, picture):
    matched(hand, picture)
    assert 'file = "../../pictures/wall.jpg"' in hand.controller.document.save().read_text()


def test_a_copy_in_another_folder_still_finds_its_photo(tmp_path, monkeypatch):
    path = tmp_path / shutil.copy(HOME_WALL, tmp_path)
    monkeypatch.setattr("os.access", lambda *_: False)  # read-only, which root never finds a file
    copy = open_document(path).save_copy()
    (photo,) = load_whole_wall(copy).photos
    assert copy.parent != tmp_path
    assert photos.path_of(photo.file, copy.parent) == tmp_path / "photos" / "garage.jpg"


def test_a_photo_stays_on_the_corners_of_a_panel_that_gets_its_true_size(hand, picture):
    matched(hand, picture)
    hand.click("select", (0, 0, 1))
    hand.type("Width", 2.4)
    assert hand.wall.photos[0].on_panel == ((-1.2, 0), (1.2, 0), (1.2, 3.6), (-1.2, 3.6))


def test_a_photo_stays_where_it_is_while_the_outline_is_traced(hand, picture):
    before = matched(hand, picture)
    hand.click("corners", (1, 0, 3))
    hand.drag((1.5, 0, 3.6), (0.8, 0, 2.5))
    assert (0.8, 2.5) in hand.wall.panels[0].outline
    assert hand.wall.photos[0].on_panel == before.on_panel


def test_a_triangles_photo_is_matched_by_its_own_corners_and_one_more(hand, picture):
    hand.click("select", (0, 0, 1))
    hand.flip("Triangle")
    hand.controller.put_photo("main", picture)
    assert set(hand.wall.photos[0].on_panel) == set(CORNERS)


def test_matched_corners_cannot_cross_over(hand, picture):
    photo = matched(hand, picture)
    with pytest.raises(InputError, match="cannot cross over"):
        photos.move_point(hand.wall, photo, 0, np.array([0.95, 0.3]))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "no such file"),
        (lambda path: path.write_text("ftypheic"), "it is not a JPEG, PNG or WebP picture"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "image file is truncated"),
        (lambda path: (path.unlink(), path.mkdir()), "it is not a file"),
        (lambda path: Image.new("1", (12_000, 11_000)).save(path, "PNG"), "the limit is 120 mega"),
    ],
    ids=["missing", "another format", "cut short", "folder", "huge"],
)
def test_a_bad_photo_gets_a_message_and_changes_nothing(hand, picture, spoil, cause):
    spoil(picture)
    hand.controller.put_photo("main", picture)
    (message,) = hand.said
    assert f"wall.jpg: cannot show this photo: {cause}" in message
    assert not hand.controller.document.dirty


def test_a_large_photo_is_kept_small(tmp_path):
    Image.new("RGB", (6000, 3000)).save(tmp_path / "large.jpg")
    assert max(read_photo(tmp_path / "large.jpg").size) == photo_images.LONGEST_SIDE


def test_a_wall_whose_photo_is_missing_is_edited_climbed_and_keeps_it(tmp_path):
    document = open_document(tmp_path / shutil.copy(HOME_WALL, tmp_path))
    document.commit(replace(document.wall, name="Shed"), "rename")
    assert load_wall(document.save()).photos == document.wall.photos != ()
