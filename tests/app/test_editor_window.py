"""The editor in the real window, with nothing but mouse and key events."""

from app.desktop import LEFT, RIGHT, Seat

from climber import load_wall

HANDS = [(-0.25, 0, 1.7), (0.25, 0, 1.7)]
FEET = [(-0.25, 0, 0.5), (0.25, 0, 0.5)]
TOP = (0.0, 0, 2.15)


def editor(display, folder, wall="-"):
    return Seat(display, str(wall), folder, program="watched_editor.py")


def click(seat, *points):
    for point in points:
        seat.click(LEFT, point)
    return seat.state()


def test_a_wall_is_built_tried_solved_saved_and_then_topped_from_the_picker(display, tmp_path):
    with editor(display, tmp_path) as seat:
        seat.resize(640, 480)
        seat.reads("No holds yet")
        click(seat, *HANDS, (0.9, 0, 1.0))
        seat.press("Delete", "t")
        seat.reads("It cannot be climbed yet. No start yet.")
        seat.choose("foot tool")
        click(seat, *FEET)

        seat.press("1")
        click(seat, (0.8, 0, 2.8))
        seat.xdotool("mousedown", LEFT)
        seat.point_at(TOP)
        seat.xdotool("mouseup", LEFT)
        assert seat.press("ctrl+z").placed["h5"][1] > 2.7
        assert abs(seat.press("ctrl+y").placed["h5"][1] - TOP[2]) < 0.03
        seat.choose("start tool")
        click(seat, *HANDS, *FEET)
        seat.choose("Name")
        seat.xdotool("type", "Test Piece")

        seat.press("Return", "t")
        assert seat.scene("TryOutScene").holds == ["h1", "h2", "h3", "h4"]
        seat.press("t")
        seat.scene("EditorScene")
        seat.choose("finish tool")
        click(seat, TOP)
        seat.press("g")
        seat.reads("Looking for a way")
        seat.until(lambda state: state.solved is not None, 120)
        seat.reads("It goes")
        assert "Watch" in seat.state().controls

        seat.choose("Menu")
        seat.choose("Save")
        saved = load_wall(tmp_path / "home" / "walls" / "test-piece.toml")
        assert (saved.name, saved.route.finish) == ("Test Piece", ("h5",))

        for name in ("Levels", "My walls", "Test Piece", "Climb"):
            seat.choose(name)
        seat.scene("PlayScene")
        for hand, button in enumerate((LEFT, RIGHT)):
            seat.click(button, "h5")
            with seat.holding("w"):
                seat.until(lambda state, hand=hand: state.holds[hand] == "h5")
        assert seat.until(lambda state: state.outcome != "unfinished").outcome == "topped"


def test_work_outlives_a_kill_and_a_closed_window_and_never_buries_a_change_on_disk(
    display, tmp_path
):
    file = tmp_path / "shed.toml"
    written = '# Mine.\n[[panels]]\nid = "a"\norigin = [0, 0, 0]\nsize = [3, 3]  # two sheets\n'
    file.write_text(written)
    with editor(display, tmp_path, file) as seat:  # which is killed on the way out
        seat.resize(640, 480)
        placed = click(seat, HANDS[0]).placed

    with editor(display, tmp_path, file) as seat:
        seat.resize(640, 480)
        assert seat.choose("Carry on").placed == placed
        seat.press("1")
        click(seat, HANDS[1])
        file.write_text(f"{written}# Theirs.\n")
        seat.press("ctrl+s")
        seat.choose("Keep both")
        assert file.read_text() == f"{written}# Theirs.\n"
        copy = tmp_path / "shed-2.toml"
        assert copy.read_text().startswith(f'{written}\n[[holds]]\nid = "h1"')

        copy.write_text(copy.read_text().replace('"h2"', '"renamed"'))
        seat.until(lambda state: not state.loading and "renamed" in state.placed)
        seat.press("1")
        click(seat, TOP)
        seat.xdotool("key", "ctrl+q")
        assert seat.process.wait(30) == 0
    (draft,) = (tmp_path / "home" / "drafts").glob("*.json")
    assert draft.read_text().count("[[holds]]") == 3
