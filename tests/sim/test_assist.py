import pytest
from scenes import climber, ladder, slips, wall_of

from climber import Command, Simulation, load_script, load_wall
from climber.base.terms import LIMBS
from climber.wall.catalog import script_beside


def assisted(sim, seconds, **command):
    commands = [Command(assist=True, **command)] + [None] * round(seconds * 60)
    return [sim.step(each) for each in commands]


@pytest.mark.parametrize("name", ["ladder", "traverse", "crag"])
def test_the_hands_alone_top_a_wall_with_the_assist_on_the_feet(name):
    wall = load_wall(name)
    script, sim = load_script(script_beside(wall), wall), Simulation(wall)
    moves = [move for command in script.all_commands() for move in command.reach.items()]
    for hand, hold in (move for move in moves if move[0] in LIMBS[:2]):
        assisted(sim, 2, reach={hand: hold})
        assert sim.frame.holds[LIMBS.index(hand)] in (hold, wall.rocks and wall.rocks[0].id)
    assert sim.frame.outcome == "topped"


def test_it_places_a_free_foot_but_not_one_that_the_player_freed():
    wall = ladder(feet=None, hands=7)
    sim = climber(wall)
    assert all(assisted(sim, 3)[-1].holds)
    assert assisted(sim, 2, release=("left_foot",))[-1].holds[2] is None


def test_it_lifts_no_foot_while_a_hand_is_off():
    wall = ladder(hands=7, feet=1)
    sim = climber(wall)
    assert assisted(sim, 2, release=("left_hand",))[-1].holds[2:] == ("l1", "r1")
    assert assisted(sim, 3, reach={"left_hand": "l7"})[-1].holds[2:] != ("l1", "r1")


@pytest.mark.parametrize("pull", [0, 0.01])
def test_it_brings_the_feet_up_under_hands_that_have_outrun_them(pull):
    sim = climber(ladder(feet=1))
    for hand, hold in ((hand, f"{hand[0]}{rung}") for rung in (7, 8, 9) for hand in LIMBS[:2]):
        sim.step(Command(assist=True, reach={hand: hold}))
        while not all(sim.frame.holds[:2]) and sim.frame.t < 10:
            sim.step(Command(shift=(0, pull, 0)))
    assert sim.frame.holds[:2] == ("l9", "r9")


def test_the_feet_keep_up_with_hands_that_leave_them_a_fifth_of_a_second():
    sim = climber(ladder(feet=1))
    for hand, hold in ((hand, f"{hand[0]}{rung}") for rung in (7, 8) for hand in LIMBS[:2]):
        sim.step(Command(assist=True, reach={hand: hold}))
        while not all(sim.frame.holds[:2]) and sim.frame.t < 10:
            sim.step(Command(shift=(0, 0.01, 0)))
        assisted(sim, 0.2)
    assert not {"l1", "r1"} & set(sim.frame.holds)


@pytest.mark.parametrize(("kind", "stepped"), [("jug", True), ("sloper", False)])
def test_it_lifts_no_foot_that_poor_hand_holds_need(kind, stepped):
    holds = {"l": (-0.2, 3.1, kind), "r": (0.2, 3.1, kind), "up": (0.25, 1.7, "foot")}
    wall = wall_of(holds | {"a": (-0.7, 1.5, "foot"), "b": (0.4, 1.4, "foot")}, "lrab")
    frames = assisted(climber(wall), 2)
    assert any(frame.holds[3] != "b" for frame in frames) == stepped
    assert not slips(frames)
