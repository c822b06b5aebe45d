"""The parts of the game that need no window."""

from dataclasses import replace

import numpy as np
import pytest

from climber import Command, InputError, Settings, Simulation, load_wall
from climber.app.hud.grip_preview import GripPreview
from climber.app.hud.messages import HudMessages
from climber.app.input.bindings import DEFAULT_KEYS, load_bindings
from climber.app.input.climbing import ClimbingInput
from climber.app.input.cursor import HoldPicker, Pick
from climber.app.input.on_foot import OnFootInput
from climber.app.play.attempt import Attempt
from climber.app.play.controls import live_settings
from climber.app.play.playlist import Playlist
from climber.app.ui.reading_time import reading_time
from climber.base.terms import LIMBS, TICK, Event
from climber.energy.laws import known_laws
from climber.render.camera.camera import View
from climber.render.scenery.holds import hold_mesh
from climber.sim.stick_rates import BODY_SPEED
from climber.wall.catalog import shipped_walls
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF, HOLD_KINDS, Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route
from climber.wall.placed import Placed

KEYS = {*DEFAULT_KEYS.values(), "SPACE", "UP"}
STILL = (0.0, 0.0, 0.0)


@pytest.fixture(scope="module")
def attempt():
    return Attempt(load_wall("ladder"), Settings())


def facing(panel, *holds):
    wall = Wall("test", (panel,), {hold.id: hold for hold in holds}, Route({}, ()))
    return HoldPicker(wall), View(panel.point(1, 2, 4), panel.point(0, 2), 1280, 720)


@pytest.mark.parametrize("kind", HOLD_KINDS)
def test_a_cursor_over_any_part_of_a_hold_takes_it(kind):
    panel = Panel("p", (3, 1, 0), (3, 4), overhang=30, heading=140)
    hold = Hold("h", panel, (0.4, 2.5), kind, rotation=70)
    picker, view = facing(panel, hold)
    for x, y, _ in view.project(hold_mesh(hold).positions):
        assert picker.pick(view, x, y).hold is hold


def test_a_foot_chip_steals_no_click_from_the_rim_of_a_larger_hold():
    panel = Panel("p", (0, 0, 0), (3, 4))
    sloper, chip = Hold("s", panel, (0, 2), "sloper"), Hold("c", panel, (0.17, 2), "foot")
    picker, view = facing(panel, sloper, chip)
    rim = panel.point(0.1, 1.975, GRIP_STANDOFF)
    assert picker.pick(view, *view.project(rim)[:2]).hold is sloper


def test_a_cursor_over_bare_wall_aims_just_off_the_face_under_it():
    panel = Panel("p", (0, 0, 0), (3, 4), overhang=-15, heading=-60)
    picker, view = facing(panel)
    for right in (0.5, 1.7):  # the second is beside the panel
        point = panel.point(right, 2.6, GRIP_STANDOFF)
        assert picker.pick(view, *view.project(point)[:2]).point == pytest.approx(point)


def test_a_hold_on_the_far_side_of_a_panel_cannot_be_picked():
    panel = Panel("p", (0, 0, 0), (3, 4))
    hold = Hold("h", panel, (0, 2), "jug")
    picker, _ = facing(panel, hold)
    behind = View(panel.point(0, 2, -4), panel.point(0, 2), 1280, 720)
    assert picker.pick(behind, 640, 360).hold is None


def test_a_climb_is_the_same_at_any_frame_rate(attempt):
    ends = []
    for rate in (7, 60, 144):
        attempt.restart()
        for seconds in [1 / rate] * rate + [TICK / 2]:
            attempt.advance(seconds, lambda _: Command(shift=(0, 0.003, 0)), assisted=False)
        ends.append((attempt.frame.tick, *attempt.frame.com))
    assert ends[0][0] == 60
    assert ends[0] == pytest.approx(ends[1], abs=1e-6)
    assert ends[0] == pytest.approx(ends[2], abs=1e-6)


def test_the_drawn_body_moves_between_ticks(attempt):
    attempt.restart()
    heights = []
    for _ in range(80):
        attempt.advance(TICK / 4, lambda _: Command(shift=(0, 0.005, 0)), assisted=False)
        heights.append(attempt.interpolated_frame().com[2])
    assert (np.diff(heights[40:]) > 0).all()


def test_a_long_stall_is_not_caught_up(attempt):
    attempt.restart()
    attempt.advance(60.0, lambda _: Command(), assisted=False)
    assert attempt.frame.tick <= 15


def test_a_diagonal_is_no_faster(attempt):
    shift = (
        ClimbingInput(attempt.wall).command(attempt.frame, Pick(np.zeros(3)), (1.0, 1.0, 0.0)).shift
    )
    assert np.linalg.norm(shift) == pytest.approx(BODY_SPEED * TICK)


def test_the_last_hand_stays_on_while_the_other_reaches_and_an_old_click_is_forgotten(attempt):
    attempt.restart()
    hold = attempt.wall.holds["r7"]
    pick = Pick(hold.grip_point, hold)
    reaching = replace(
        attempt.frame, holds=(None, "r6", "l1", "r1"), aims=(np.zeros(3), None, None, None)
    )
    climbing_input = ClimbingInput(attempt.wall)
    climbing_input.start_aiming(1)
    climbing_input.place(1, pick)
    assert all(climbing_input.command(reaching, pick, STILL) == Command() for _ in range(90))
    assert climbing_input.command(attempt.frame, pick, STILL) == Command()


def test_chalking_never_takes_the_last_hand_off_nor_lets_a_click_do_so(attempt):
    attempt.restart()
    hold = attempt.wall.holds["r7"]
    pick = Pick(hold.grip_point, hold)
    hanging = replace(attempt.frame, holds=(None, "r6", "l1", "r1"), chalk=np.array([1.0, 0.1]))
    climbing_input = ClimbingInput(attempt.wall)
    climbing_input.chalk(hanging)
    climbing_input.start_aiming(1)
    assert climbing_input.command(hanging, pick, STILL) == Command(chalk=("left_hand",))
    assert climbing_input.command(hanging, pick, STILL) == Command()


def test_the_first_slip_of_a_cascade_stays_until_it_can_have_been_read():
    messages, lines = HudMessages({}), ["The cause, in many words. " * 3, "Second.", "Third."]
    for line in lines:
        messages.update(0.2, [Event("slip", detail=line)], moved=False, fell=False)
    messages.update(reading_time(lines[0]), [], moved=False, fell=False)
    assert messages.slips == lines[:2]
    messages.update(60.0, [], moved=False, fell=True)
    assert messages.slips == lines[:2]
    messages.update(TICK, [], moved=False, fell=False)
    assert messages.slips == []


def test_a_block_is_said_once_and_taken_back_when_the_limb_has_its_hold():
    messages, blocked = HudMessages({}), Event("blocked", "left_hand", "a", "It is too far.")

    def notice_after(seconds, *events):
        messages.update(seconds, events, moved=False, fell=False)
        return messages.notice

    assert notice_after(TICK, blocked) == blocked.detail
    assert notice_after(60.0, blocked) == ""
    assert notice_after(TICK, blocked._replace(hold="b")) == blocked.detail
    assert notice_after(TICK, Event("grab", "left_hand", "b")) == ""


def test_the_cursor_foretells_that_an_undercling_overhead_holds_little(attempt):
    attempt.restart()
    hold = replace(attempt.wall.holds["r8"], rotation=180)
    wall = replace(attempt.wall, holds={**attempt.wall.holds, "r8": hold})
    with Simulation(wall) as simulation:
        frame = simulation.step(Command(aim={"right_hand": tuple(hold.grip_point)}))
    placed = Placed(wall, frame.panel_rotations, frame.panel_shifts)
    foretold = GripPreview(Settings()).capacity(frame, placed, Pick(hold.grip_point, hold), 1, "")
    assert foretold == pytest.approx(frame.aimed_capacities[1], rel=0.1)


def test_the_playlist_visits_every_shipped_wall_once(attempt):
    playlist, names = Playlist.starting_with(attempt.wall), []
    for _ in shipped_walls():
        names.append(playlist.entry.title)
        playlist.step(1)
    assert len(set(names)) == len(names)
    assert playlist.entry.title == names[0] == "Ladder"


def test_live_settings_stop_at_their_ends_and_the_laws_go_round():
    settings, laws = Settings(), set()
    for _ in range(30):
        settings = live_settings.next_law(
            live_settings.stepped_share(live_settings.stepped_budget(settings, -1), 1)
        )
        laws.add(settings.drive.law)
    assert (settings.drive.budget, settings.drive.cancel_share, laws) == (
        0.05,
        1,
        set(known_laws()),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('pasue = "SPACE"', "did you mean 'pause'"),
        ('pause = "SPCAE"', "did you mean 'SPACE'"),
        ('pause = "W"', "both up and pause"),
        ('pause = "UP"', "both up and pause"),
    ],
)
def test_bad_bindings_are_refused_with_the_cause(tmp_path, line, cause):
    (tmp_path / "keys.toml").write_text(line)
    with pytest.raises(InputError, match=cause):
        load_bindings(tmp_path / "keys.toml", KEYS)


def test_a_key_may_serve_on_foot_and_on_the_wall_but_not_twice_on_foot(tmp_path):
    path = tmp_path / "keys.toml"
    path.write_text('jump = "Q"\n')
    actions = load_bindings(path, KEYS).actions
    assert (actions[True]["Q"], actions[False]["Q"]) == ("jump", "hips_in")
    assert "SPACE" not in actions[True]
    path.write_text('jump = "E"\n')
    with pytest.raises(InputError, match="E is the key of both jump and pull_on"):
        load_bindings(path, KEYS)


def test_a_press_between_ticks_is_sent_once_and_the_mouse_is_added_up():
    on_foot_input = OnFootInput()
    on_foot_input.jump()
    on_foot_input.turn(2, 1)
    on_foot_input.turn(3, -4)
    assert on_foot_input.command((0.0, 1.0, 0.0)) == Command(move=(0, 1), turn=(5, -3), jump=True)
    assert on_foot_input.command((0.0, 1.0, 0.0)) == Command()


def test_a_hand_that_finds_the_chalk_bag_empty_does_not_hold_up_the_other(attempt):
    attempt.restart()
    hold = attempt.wall.holds["r7"]
    pick = Pick(hold.grip_point, hold)
    climbing_input = ClimbingInput(attempt.wall)
    climbing_input.chalk(attempt.frame)
    (hand,) = climbing_input.command(attempt.frame, pick, STILL).chalk
    other = 1 - LIMBS.index(hand)
    climbing_input.start_aiming(other)
    refused = replace(attempt.frame, events=(Event("refused", hand),))
    assert LIMBS[other] in climbing_input.command(refused, pick, STILL).aim


def test_a_tapped_deadpoint_finishes_its_sink_and_a_tapped_dyno_does_not(attempt):
    def launches(**dyno):
        frame = replace(attempt.frame, **dyno)
        return ClimbingInput(attempt.wall).command(frame, Pick(np.zeros(3)), STILL).launch

    assert launches(dyno_charge=0.3, awaits_catch=True)
    assert not launches(dyno_charge=0.3)
    assert launches(dyno_charge=1.0)


def test_a_one_handed_climber_may_let_go_and_a_click_for_the_other_hand_says_why_not():
    attempt = Attempt(load_wall("ladder"), Settings().override({"body.missing": "left_hand"}))
    hold = attempt.wall.holds["r7"]
    pick = Pick(hold.grip_point, hold)
    orders = ClimbingInput(attempt.wall)
    said = []
    for hand in (0, 1):
        orders.start_aiming(hand)
        orders.place(hand, pick)
        frame = attempt.simulation.step(orders.command(attempt.frame, pick, STILL))
        said += [(event.kind, event.limb) for event in frame.events]
    assert said == [("refused", "left_hand"), ("release", "right_hand")]
    assert frame.aimed_holds[1] == "r7"
