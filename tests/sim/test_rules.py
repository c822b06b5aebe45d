import re
from dataclasses import replace

import numpy as np
import pytest

from climber import Command, InputError, Settings, Simulation
from climber.app.hud.grip_preview import ruled_out
from climber.app.hud.messages import HudMessages
from climber.app.input.climbing import ClimbingInput
from climber.app.input.cursor import Pick
from climber.base.vectors import vector
from climber.boards.geometry.grips import HoldGrip
from climber.boards.geometry.moonboard import moonboard
from climber.boards.problem import Problem
from climber.boards.rules import Rules
from climber.env.places import POINT, PlaceFinder
from climber.jobs.fingerprint import fingerprint
from climber.sim.scripts.reader import parse_script
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.placed import Placed

ELITE = Settings().override({"body.profile": "elite_male"})
PLACES = {
    "kick": ("low", -0.2, 0.6),
    "step": ("main", 0.2, 0.1),
    "start": ("main", 0.0, 1.7),
    "middle": ("main", 0.0, 1.95),
    "top": ("main", 0.3, 1.95),
}
TEXT = """
panels = [
    { id = "low", origin = [0, 0, 0], size = [3, 0.8] },
    { id = "main", origin = [0, 0, 0.8], size = [3, 3] },
]
"""
for name, (panel, right, up) in PLACES.items():
    TEXT += f'[[holds]]\nid = "{name}"\npanel = "{panel}"\nat = [{right}, {up}]\nkind = "jug"\n'
TEXT += '[route]\nfinish = ["top"]\nstart = { left_hand = "start", right_hand = "start" }\n'
FOOTLESS, KICKBOARD = "footless = true", 'footless = true\nfeet_on = ["low"]'
NO_MATCHING = "no_matching = true"
BARE = (0.4, -0.045, 0.9)  # on the main panel


def wall_with(rules=""):
    return parse_wall(f"{TEXT}{rules}\n")


def after(simulation, command, ticks=60):
    """The holds in the end, and what was said to be refused."""
    frames = [simulation.step(command), *(simulation.step() for _ in range(ticks))]
    events = [event for frame in frames for event in frame.events]
    return frames[-1].holds, [event.detail for event in events if event.kind == "refused"]


def point(wall, name):
    return vector(wall.holds[name].grip_point)


@pytest.mark.parametrize("rules", [FOOTLESS, KICKBOARD, NO_MATCHING, 'feet_on = ["main"]'])
def test_rules_are_written_as_they_were_read(rules):
    assert rules in wall_text(wall_with(rules))
    assert parse_wall(wall_text(wall_with(rules))) == wall_with(rules) != wall_with()


def test_a_wall_with_no_rule_is_written_with_none():
    wall = wall_with("footless = false\nno_matching = false")
    assert not any(key in wall_text(wall) for key in ("footless", "feet_on", "no_matching"))


def test_each_rule_has_its_own_digest():
    walls = [wall_with(rules) for rules in ("", FOOTLESS, KICKBOARD, NO_MATCHING)]
    assert len({fingerprint(wall) for wall in walls}) == len(walls)


@pytest.mark.parametrize(
    ("rules", "foot", "message"),
    [
        ('feet_on = ["lwo"]', "", "feet_on.*panel 'lwo'"),
        ("feet_on = []", "", "footless = true"),
        (FOOTLESS, ', left_foot = "kick"', "footless, so a foot cannot take hold 'kick'"),
        (KICKBOARD, f", left_foot = {list(BARE)}", "feet on 'low', so the left_foot cannot start"),
    ],
)
def test_a_route_that_breaks_its_own_rules_is_refused(rules, foot, message):
    with pytest.raises(InputError, match=message):
        Simulation(parse_wall(TEXT.replace('"start" }', f'"start"{foot} }}') + rules))


@pytest.mark.parametrize(
    ("rules", "line", "message"),
    [
        (FOOTLESS, '"reach": "left_foot", "hold": "kick"', "footless"),
        (FOOTLESS, '"reach": "left_foot", "at": [0, 0, 1]', "footless"),
        (KICKBOARD, '"reach": "left_foot", "hold": "step", "hook": "heel"', "feet on 'low'"),
        (NO_MATCHING, '"dyno": "both", "hold": "middle"', "no matching"),
    ],
)
def test_a_script_is_told_the_rule_that_it_breaks(rules, line, message):
    parse_script(text := f'{{"t": 0, {line}}}', wall_with())
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        parse_script(text, wall_with(rules))


@pytest.mark.parametrize(
    ("rules", "taken"),
    [("", ["low", "main", "main"]), (KICKBOARD, ["low", None, None]), (FOOTLESS, [None] * 3)],
)
def test_a_foot_takes_only_what_the_rules_allow(rules, taken):
    wall = wall_with(rules)
    with Simulation(wall, ELITE) as simulation:
        for place, panel in zip(
            (point(wall, "kick"), point(wall, "step"), BARE), taken, strict=True
        ):
            aimed = Command(aim={"right_foot": place}, grab=("right_foot",))
            for command in (Command(reach={"right_foot": place}), aimed):
                simulation.reset()
                frames = [simulation.step(command), *(simulation.step() for _ in range(60))]
                kinds = [event.kind for frame in frames for event in frame.events]
                assert kinds[0] == ("grab" if panel else "refused")
                assert ("grab" in kinds) == bool(panel)


def test_the_hands_match_only_on_the_start_and_the_finish():
    wall = wall_with(NO_MATCHING)
    middle = point(wall, "middle")
    with Simulation(wall, ELITE) as simulation:
        after(simulation, Command(reach={"left_foot": "kick", "right_foot": "step"}))
        after(simulation, Command(reach={"left_hand": "middle"}))
        moment = simulation.snapshot()
        for command, left_on in (
            (Command(reach={"right_hand": "middle"}), "start"),
            (Command(dyno={"right_hand": middle}), "start"),
            (Command(dyno={"left_hand": middle, "right_hand": middle}), "start"),
            (Command(aim={"right_hand": middle}, grab=("right_hand",)), None),
        ):
            simulation.restore(moment)
            holds, [why] = after(simulation, command)
            assert holds[:2] == ("middle", left_on)
            assert " m up: the route allows no matching" in why
        for name in ("start", "top"):
            simulation.restore(moment)
            after(simulation, Command(reach={"right_hand": name}))
            assert after(simulation, Command(reach={"left_hand": name}))[0][:2] == (name, name)


@pytest.mark.parametrize("order", [1, -1])
def test_a_hand_takes_the_hold_that_the_other_leaves_in_that_tick(order):
    with Simulation(wall_with(NO_MATCHING), ELITE) as simulation:
        after(simulation, Command(reach={"left_foot": "kick", "right_foot": "step"}))
        after(simulation, Command(reach={"right_hand": "middle"}))
        reaches = dict([("left_hand", "middle"), ("right_hand", "top")][::order])
        assert after(simulation, Command(reach=reaches), 1)[1] == []


def test_a_hold_is_not_matched_while_its_hand_is_loading_a_dyno():
    wall = wall_with(NO_MATCHING)
    with Simulation(wall, ELITE) as simulation:
        after(simulation, Command(reach={"left_foot": "kick", "right_foot": "step"}))
        after(simulation, Command(reach={"right_hand": "middle"}))
        simulation.step(Command(aim={"left_hand": point(wall, "middle")}))
        simulation.step(Command(dyno={"right_hand": "top"}))
        assert len(after(simulation, Command(grab=("left_hand",)), 1)[1]) == 1


def test_a_hold_that_the_other_hand_is_on_its_way_to_is_not_matched():
    with Simulation(wall_with(NO_MATCHING), ELITE) as simulation:
        simulation.step(Command(reach={"left_hand": "middle"}))
        holds, refusals = after(simulation, Command(reach={"right_hand": "middle"}), 1)
    assert (holds[1], len(refusals)) == ("start", 1)


@pytest.mark.parametrize(
    ("rules", "allowed"), [("", {"kick", "step"}), (KICKBOARD, {"kick"}), (FOOTLESS, set())]
)
def test_the_assist_steps_only_where_the_rules_allow(rules, allowed):
    wall = wall_with(rules)
    with Simulation(wall, ELITE) as simulation:
        frames = [simulation.step(Command(assist=True)) for _ in range(150)]
    sent = {hold for frame in frames for hold in frame.aimed_holds[2:] if hold}
    assert sent == allowed


def test_an_agent_is_offered_only_what_the_rules_allow():
    def offered(rules, limb):
        with Simulation(wall := wall_with(rules), ELITE) as simulation:
            frame = replace(simulation.frame, holds=("middle", "start", None, None))
        goals, table = PlaceFinder(wall, 12).find(frame)
        return dict(zip(goals[limb], table[limb, :, POINT][:, 2], strict=False))

    assert "middle" in offered("", 1)
    assert "middle" not in offered(NO_MATCHING, 1)
    assert max(offered("", 2).values()) > 0.8
    assert max(offered(KICKBOARD, 2).values()) <= 0.8
    assert not offered(FOOTLESS, 2)


def test_a_player_is_shown_the_rule_before_a_click_and_after_it():
    wall, coach = wall_with(FOOTLESS), HudMessages({})
    pick, player = Pick(wall.holds["kick"].grip_point, wall.holds["kick"]), ClimbingInput(wall)
    with Simulation(wall, ELITE) as simulation:
        assert "footless" in ruled_out(simulation.frame, Placed.at_rest(wall), pick, 2).text
        player.start_aiming(2)
        player.place(2, pick)
        frame = simulation.step(player.command(simulation.frame, pick, (0.0, 0.0, 0.0)))
    coach.update(0.0, frame.events, moved=False, fell=False)
    assert re.fullmatch("The left foot may not take the .* up: the route is footless.", coach.line)


def test_a_players_dyno_is_one_handed_where_it_may_not_match():
    wall = wall_with(NO_MATCHING)
    with Simulation(wall, ELITE) as simulation:
        for name, hands in (("middle", 1), ("top", 2)):
            pick, player = Pick(wall.holds[name].grip_point, wall.holds[name]), ClimbingInput(wall)
            player.dyno(simulation.frame, pick, one_handed=False)
            assert len(player.command(simulation.frame, pick, (0.0, 0.0, 0.0)).dyno) == hands


def held_footless(start):
    """The frames of two seconds on one edge of a MoonBoard, with both hands."""
    board = moonboard({start: HoldGrip("edge", 0.0, 0.025, 25.0)})
    rules = Rules(no_kickboard=True, footless=True)
    wall = board.wall(Problem("Campus", (start,), (), ("E18",), rules=rules))
    with Simulation(wall, ELITE) as simulation:
        return [simulation.step() for _ in range(120)]


def test_a_footless_start_with_no_room_to_hang_is_taken_sitting():
    last = held_footless("B3")[-1]
    assert last.holds == ("B3", "B3", None, None)
    assert last.tips[2:, 1].max() < 0  # the feet are in front of the kickboard


@pytest.mark.parametrize("start", ["G4", "A5", "F5", "K5", "E8", "E10"])
def test_a_low_footless_start_is_held_with_the_feet_off_the_ground(start):
    frames = held_footless(start)
    assert frames[-1].holds == (start, start, None, None)
    assert abs(frames[-1].com[0] - frames[-1].tips[:2, 0].mean()) < 0.03
    assert min(frame.tips[2:, 2].min() for frame in frames[60:]) > 0.05
    assert np.mean([abs(frame.contact_force[2]) for frame in frames]) < 100
