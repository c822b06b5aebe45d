"""History, saving, and work that outlives the editor."""

import codecs
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from experiments import disk_full_after

from climber import load_wall
from climber.base.errors import InputError
from climber.base.files.reading import shipped
from climber.editor import holds, panels
from climber.editor.opening import locate, open_document, recover
from climber.editor.storage import ChangedOnDiskError, unused_wall_path
from climber.wall.parts.holds import Hold

KEEP_TURNING = """
import itertools, sys
from pathlib import Path
from climber.editor import holds
from climber.editor.opening import open_document

document = open_document(Path(sys.argv[1]))
for turn in itertools.count(1):
    document.commit(holds.turn(document.wall, "top", turn / 100), "turn")
    if sys.argv[2] == "save":
        document.save()
    print(turn / 100, flush=True)
"""


def turn(document, degrees, **options):
    document.commit(holds.turn(document.wall, "top", degrees), "turn hold", **options)


def rotation(wall):
    return wall.holds["top"].rotation


def test_undo_and_redo_walk_the_history_and_a_new_change_ends_the_future(document):
    for degrees in (10, 20, 30):
        turn(document, degrees)
    assert (document.undo(), document.undo(), document.redo()) == ("turn hold",) * 3
    assert rotation(document.wall) == 20
    turn(document, 99)
    assert (document.redo(), rotation(document.wall)) == ("", 99)


def test_a_run_of_nudges_is_one_step_and_a_drag_that_is_given_up_is_none(document, wall):
    for degrees in (10, 20, 30):
        turn(document, degrees, merge=True)
    document.preview(holds.delete(document.wall, "top"))
    document.cancel()
    document.undo()
    assert (document.wall, document.can_undo, document.dirty) == (wall, False, False)


def test_undoing_past_a_save_brings_back_the_file_byte_for_byte(document, garage):
    written = garage.read_bytes()
    document.commit(panels.delete(document.wall, "Main"), "delete")
    document.save()
    assert garage.read_bytes() != written
    document.undo()
    assert document.dirty
    document.save()
    assert garage.read_bytes() == written


def test_a_new_hold_never_takes_the_id_of_one_in_the_file(tmp_path):
    document = open_document(locate("corner"))
    last = document.new_id("h")
    document.commit(holds.delete(document.wall, *document.wall.holds), "delete")
    assert document.new_id("h") == last


def test_a_change_that_the_reader_would_refuse_is_refused_at_once(document, wall):
    with pytest.raises(InputError, match=r"^Panel 'Main': origin: must be from -1000 to 1000"):
        document.commit(panels.move(wall, "Main", np.array([2000.0, 0, 0])), "move")
    assert (document.wall, document.dirty) == (wall, False)


def test_a_change_that_sinks_a_smear_is_refused_and_the_wall_can_still_be_saved(document, wall):
    with pytest.raises(InputError, match=r"left_foot: it is 0.01 m below the ground"):
        document.commit(panels.lean(wall, "Main", 86), "lean")
    assert load_wall(document.save()) == wall


def test_a_file_from_windows_keeps_its_mark_and_its_line_ends(garage):
    garage.write_bytes(written := codecs.BOM_UTF8 + garage.read_bytes().replace(b"\n", b"\r\n"))
    document = open_document(garage)
    document.commit(holds.change(document.wall, "top", at=(0.1, 2.2)), "move")
    document.save()
    assert garage.read_bytes() == written.replace(b"2.15", b"2.2")


def test_a_file_that_changed_meanwhile_is_overwritten_only_on_request(document, garage):
    turn(document, 45)
    garage.write_text(theirs := garage.read_text("utf-8") + "# theirs\n", "utf-8")
    with pytest.raises(ChangedOnDiskError):
        document.save()
    assert garage.read_text("utf-8") == theirs
    document.save(overwrite=True)
    assert rotation(load_wall(garage)) == 45


def test_both_versions_can_be_kept(document, garage):
    turn(document, 45)
    garage.write_text(theirs := garage.read_text("utf-8") + "# theirs\n", "utf-8")
    assert document.save_copy() == garage.with_name("garage-2.toml")
    turn(document, 50)
    assert rotation(load_wall(document.save())) == 50
    assert garage.read_text("utf-8") == theirs


def test_a_shipped_wall_is_saved_as_a_copy_among_the_players_own(home):
    original = (shipped("walls") / "corner.toml").read_bytes()
    for name in ("corner.toml", "corner-2.toml"):
        document = open_document(locate("Corner"))
        document.commit(holds.turn(document.wall, "h1", 45), "turn")
        assert document.save() == document.save() == home / "walls" / name
        assert load_wall(home / "walls" / name).holds["h1"].rotation == 45
    assert (shipped("walls") / "corner.toml").read_bytes() == original


def test_the_copy_of_a_protected_wall_still_finds_its_scan(tmp_path, monkeypatch):
    monkeypatch.setattr("climber.editor.storage.shipped", lambda _: tmp_path / "shipped")
    (tmp_path / "shipped").mkdir()
    corners = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\n"
    (tmp_path / "shipped" / "a.obj").write_text(
        f"{corners}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", "utf-8"
    )
    (tmp_path / "shipped" / "a.toml").write_text('[[meshes]]\nid = "a"\nfile = "a.obj"\n')
    copy = open_document(tmp_path / "shipped" / "a.toml").save()
    assert copy.parent.name == "walls"
    assert Path(open_document(copy).wall.rocks[0].source) == tmp_path / "shipped" / "a.obj"


def test_each_new_wall_gets_its_own_name_and_file(home):
    documents = []
    for _ in range(2):
        documents.append(open_document())
        documents[-1].save()
    assert [each.wall.name for each in documents] == ["My wall", "My wall 2"]
    assert {path.name for path in (home / "walls").iterdir()} == {"my-wall.toml", "my-wall-2.toml"}


@pytest.mark.parametrize(
    ("name", "stem"), [("../A: b?", "a-b"), ("...", "wall"), ("CON", "con-wall"), ("Żółw", "żółw")]
)
def test_any_name_makes_a_plain_file_name(tmp_path, name, stem):
    assert unused_wall_path(tmp_path, name) == tmp_path / f"{stem}.toml"


def test_a_file_that_does_not_exist_yet_is_made_at_the_first_save(tmp_path):
    document = open_document(locate(str(tmp_path / "shed.toml")))
    assert not (tmp_path / "shed.toml").exists()
    document.commit(
        holds.add(document.wall, Hold("h1", document.wall.panels[0], (0, 1), "jug")), ""
    )
    assert open_document(document.save()).wall == document.wall


def test_unsaved_work_is_offered_again_only_for_its_own_file(document, garage, tmp_path):
    turn(document, 45)
    assert recover(garage) == (None, [])  # its editor is still open
    document.close()
    assert recover(tmp_path / "other.toml") == (None, [])
    found, _ = recover(garage)
    assert (found.wall, found.dirty, found.text) == (document.wall, True, document.text)
    assert found.save() == garage
    found.close()
    assert recover() == (None, [])


def test_recovered_work_still_notices_that_its_file_has_changed(document, garage):
    turn(document, 45)
    document.close()
    garage.write_text(garage.read_text("utf-8") + "# theirs\n", "utf-8")
    with pytest.raises(ChangedOnDiskError):
        recover()[0].save()


@pytest.mark.parametrize("way", ["undo", "save", "discard"])
def test_no_draft_is_left_once_there_is_nothing_to_lose(document, home, way):
    turn(document, 45)
    document.close(discard=True) if way == "discard" else getattr(document, way)()
    assert list((home / "drafts").iterdir()) == []


def test_a_draft_of_the_first_format_is_still_read(home):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "a.json").write_bytes(Path(__file__).with_name("draft-1.json").read_bytes())
    assert recover()[0].wall.holds["h1"].at == (0.5, 1.5)


@pytest.mark.parametrize(
    "content", ["", "[1]", '{"format": 2}', '{"format": 1, "text": "x", "file": null}']
)
def test_a_damaged_draft_is_set_aside_with_a_message(home, content):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "a.json").write_text(content, "utf-8")
    found, (complaint,) = recover()
    assert (found, (home / "drafts" / "a.unreadable").read_text("utf-8")) == (None, content)
    assert "set aside" in complaint
    assert recover() == (None, [])


def test_a_folder_that_cannot_take_a_draft_is_a_warning_and_editing_goes_on(document, home):
    home.write_text("in the way")
    document.commit(replace(document.wall, name="Shed"), "rename")
    assert "would not survive a crash" in document.warning
    assert load_wall(document.save()).name == "Shed"


@pytest.mark.parametrize("habit", ["save", "never save"])
def test_a_kill_in_the_middle_of_writing_loses_no_finished_change(garage, habit):
    command = [sys.executable, "-c", KEEP_TURNING, garage, habit]
    root = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=root) as editor:
        done = [editor.stdout.readline() for _ in range(20)]
        editor.kill()
        last = float([*done, *editor.stdout][-1])
    kept = load_wall(garage) if habit == "save" else recover(garage)[0].wall
    assert rotation(kept) in (last, round(last + 0.01, 2))
    assert "# The freezer." in kept.text


def test_a_full_disk_leaves_the_wall_as_it_was_and_the_work_unsaved(document, garage):
    before = garage.read_bytes()
    document.commit(holds.turn(document.wall, "top", 5), "turn")
    with disk_full_after(100), pytest.raises(InputError, match="cannot write here"):
        document.save()
    assert garage.read_bytes() == before
    assert document.dirty
    assert document.save() == garage
