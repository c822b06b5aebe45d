"""A home wall in the real window, with nothing but mouse and key events."""

import shutil

import numpy as np
from app.desktop import LEFT, count
from app.test_editor_window import click, editor
from photos import CORNERS, MARKS, in_photo, take_photo

from climber import Simulation, load_wall, load_whole_wall
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import parse_script
from climber.solver import solve
from samples import HOME_WALL

VOLUME = (-0.5, 0, 2.1)
# Each problem's start, the hold that it cannot be climbed without, and its finish.
PROBLEMS = {
    "Nose": ((-0.4, 0, 1.45), (-0.36, -0.107, 2.1), (-0.4, 0, 2.65)),
    "Gable": ((1.15, 0, 1.45), (1.65, 0, 2.0), (1.3, 0, 2.6)),
}
FOOTHOLDS = [
    (x + aside, 0, z) for x in (-0.4, 1.15) for aside in (-0.22, 0.22) for z in (0.3, 0.95)
]


def holds_taken_to_the_top(wall):
    """The holds that the hands take as the solver's script is played, if it tops the wall."""
    script = parse_script(solve(wall, other_heights=False).script, wall)
    with Simulation(wall, script.settings) as sim:
        frames = [frame for _, frame in play(sim, script)]
    assert frames[-1].outcome == "topped"
    return [wall.holds[id] for frame in frames for id in frame.marked_holds[:2] if id]


def test_a_wall_with_a_triangle_a_volume_and_two_problems_is_built_and_both_are_climbed(
    display, tmp_path
):
    file = tmp_path / "garage.toml"
    with editor(display, tmp_path, file) as seat:
        seat.resize(800, 600)
        seat.choose("panel tool")
        click(seat, (1.4, 0, 1.0))
        seat.choose("Triangle")
        seat.choose("volume tool")
        click(seat, VOLUME)
        seat.choose("foot tool")
        click(seat, *FOOTHOLDS)
        for points in PROBLEMS.values():
            for point in points:
                seat.choose("jug tool")
                click(seat, point)

        for name, (start, middle, finish) in PROBLEMS.items():
            seat.choose("New problem")
            seat.choose("Name")
            seat.xdotool("type", name)
            seat.press("Return")
            seat.choose("Chips")
            click(seat, middle)
            seat.choose("start tool")
            click(seat, start, *(at for at in FOOTHOLDS if abs(at[0] - start[0]) + at[2] < 0.6))
            seat.choose("finish tool")
            click(seat, finish)

        seat.press("t")
        assert seat.scene("TryOutScene").wall == "Gable"
        seat.press("t")
        seat.scene("EditorScene")
        seat.choose("Problems")
        seat.choose("Problem: Nose")
        seat.press("g")
        assert seat.until(lambda state: state.solved is not None, 300).solved
        seat.choose("Close")
        assert not seat.press("ctrl+s").dirty

    wall = load_whole_wall(file)
    (volume,), (_, triangle) = wall.volumes, wall.panels
    assert len(triangle.corners) == 3
    nose, gable = (holds_taken_to_the_top(load_wall(f"{file}#{name}")) for name in PROBLEMS)
    assert any(hold.panel in volume.faces.values() for hold in nose)
    assert any(hold.panel == triangle for hold in gable)


def test_a_dropped_photo_is_matched_by_its_corners_and_lines_up_on_the_panel(display, tmp_path):
    photo = take_photo(tmp_path / "wall.jpg")
    with editor(display, tmp_path, tmp_path / "garage.toml") as seat:
        seat.resize(800, 600)
        seat.ask(f"drop {photo}")
        (left, bottom), (right, top) = seat.until(lambda state: state.photo).photo
        first = ((0.1, 0.9), (0.9, 0.9), (0.9, 0.1), (0.1, 0.1))
        for start, corner in zip(first, CORNERS, strict=True):
            for shares, button in ((start, "mousedown"), (in_photo(*corner), "mouseup")):
                seat.point(
                    *np.multiply(shares, (right - left, bottom - top)) + np.array([left, top])
                )
                seat.state()
                seat.xdotool(button, LEFT)
        seat.choose("Done")
        seat.until(lambda state: state.settled)
        picture = seat.picture()
        for colour, (across, up) in MARKS.items():
            seat.ask(f"watch [{across}, 0, {up}]")
            x, y = np.round(seat.ask().watched_pixels[0]).astype(int)
            assert count(picture[y - 1 : y + 2, x - 1 : x + 2], np.divide(colour, 255)) == 9


def test_the_editor_opens_on_a_named_problem_and_says_that_its_photo_is_missing(display, tmp_path):
    with editor(display, tmp_path, f"{shutil.copy(HOME_WALL, tmp_path)}#project #2") as seat:
        seat.resize(640, 480)
        assert (
            seat.until(lambda state: "no such file" in " ".join(state.texts)).problem
            == "Project #2"
        )


def test_the_picker_lists_each_problem_and_climbs_the_one_that_is_chosen(display, tmp_path):
    (tmp_path / "home" / "walls").mkdir(parents=True)
    shutil.copy(HOME_WALL, tmp_path / "home" / "walls")
    with editor(display, tmp_path) as seat:
        seat.resize(640, 480)
        for name in ("Menu", "Levels", "My walls", "Project #2", "Climb"):
            seat.choose(name)
        assert set(seat.scene("PlayScene").pixels) == {"b", "side", "c", "d", "f"}


def test_a_panel_takes_its_size_in_feet_and_in_centimetres(display, tmp_path):
    file = tmp_path / "garage.toml"
    with editor(display, tmp_path, file) as seat:
        seat.resize(800, 600)
        seat.choose("select tool")
        click(seat, (0, 0, 1))
        for name, typed in (("Width", "240 cm"), ("Height", "10'6\"")):
            seat.choose(name)
            seat.xdotool("type", typed)
            seat.press("Return")
        assert not seat.press("ctrl+s").dirty
    assert load_whole_wall(file).panels[0].size == (2.4, 3.2)


def test_text_is_selected_copied_and_pasted_without_leaving_its_field(display, tmp_path):
    file = tmp_path / "garage.toml"
    with editor(display, tmp_path, file) as seat:
        seat.resize(800, 600)
        seat.choose("Name")
        seat.xdotool("type", "slip")
        seat.press("ctrl+a")
        seat.xdotool("type", "Shed")
        seat.press("ctrl+c", "Return")
        seat.choose("Description")
        seat.press("ctrl+v", "ctrl+v")
        assert not seat.press("ctrl+s").dirty
    wall = load_whole_wall(file)
    assert (wall.name, wall.description) == ("Shed", "ShedShed")


def test_a_refusal_is_shown_only_until_the_next_click(display, tmp_path):
    with editor(display, tmp_path) as seat:
        seat.resize(800, 600)
        seat.press("t")
        seat.reads("It cannot be climbed yet.")
        assert "cannot be climbed" not in " ".join(click(seat, (0, 0, 1)).texts)
