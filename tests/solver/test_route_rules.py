import json
from dataclasses import replace

import pytest

from climber import Simulation, run
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import parse_script
from climber.solver import grade, solve
from climber.solver.grading.reference import reference_settings
from climber.solver.model.move_graph import MoveGraph, finishing_sites
from climber.solver.model.sites import HAND
from climber.solver.move_descriptions import describe_moves
from climber.solver.search.session import SearchSession
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

ELITE = reference_settings()
PANEL = Panel("main", (0.0, 0.0, 0.0), (3.0, 5.5), 20.0)


def boulder(start, **places):
    """Jugs, of which the last is the finish."""
    holds = {name: Hold(name, PANEL, at, "jug") for name, at in places.items()}
    return Wall("Boulder", (PANEL,), holds, Route(start, (*places,)[-1:]))


def with_rules(wall, **rules):
    return replace(wall, route=replace(wall.route, **rules))


def played(wall, solution):
    """The frames of a solution's script, which must top and break no rule."""
    with Simulation(wall, ELITE) as simulation:
        frames = list(run(simulation, parse_script(solution.script, wall)))
    assert frames[-1].outcome == "topped"
    assert not any(event.kind == "refused" for frame in frames for event in frame.events)
    return frames


def matched(frames):
    return {frame.holds[0] for frame in frames if frame.holds[0] == frame.holds[1]} - {None}


HANDS = {"left_hand": "s", "right_hand": "s"}
CAMPUS = boulder(HANDS, f=(0, 1.3), s=(0, 2.4), a=(-0.15, 2.75), b=(0.15, 3.05), top=(0, 3.35))
FEET = {f"f{i}": (0.3 * i - 0.9, 1.2) for i in range(7)}
TRAVERSE = boulder(
    {"left_hand": "s", "right_hand": "s", "left_foot": "f0", "right_foot": "f1"},
    **FEET,
    s=(-0.8, 2.3),
    a=(0.0, 2.3),
    top=(0.8, 2.3),
)


def test_a_footless_route_is_solved_without_the_feet_that_its_usual_way_takes():
    assert any(any(f.holds[2:]) for f in played(CAMPUS, solve(CAMPUS, ELITE, other_heights=False)))
    footless = with_rules(CAMPUS, footless=True)
    assert not any(
        any(f.holds[2:]) for f in played(footless, solve(footless, ELITE, other_heights=False))
    )


def test_a_footless_route_grades_harder():
    usual, footless = grade(CAMPUS), grade(with_rules(CAMPUS, footless=True))
    assert footless.level > usual.level + 1


def test_a_route_with_no_matching_is_solved_without_the_match_of_its_usual_way():
    assert matched(played(TRAVERSE, solve(TRAVERSE, ELITE, other_heights=False))) == {
        "s",
        "a",
        "top",
    }
    strict = with_rules(TRAVERSE, no_matching=True)
    assert matched(played(strict, solve(strict, ELITE, other_heights=False))) == {"s", "top"}


@pytest.mark.parametrize(("rules", "has_feet"), [({}, True), ({"footless": True}, False)])
def test_the_search_is_offered_no_move_that_a_rule_bars(rules, has_feet):
    wall = with_rules(CAMPUS, no_matching=True, **rules)
    with SearchSession(wall, ELITE, 60) as session:
        session.survey()
        sites = session.model.sites.each
        graph = MoveGraph(
            session.model, finishing_sites(session.model, wall.route), session.root.on[:2]
        )
    hands = [number for number, site in enumerate(sites) if site.use == HAND]
    assert (len(sites) > len(hands)) == has_feet
    assert {sites[i].contact.id for i in hands if i in graph.goals(i)} == {"s", "top"}


@pytest.mark.parametrize(("hold", "kind"), [("s", "match"), ("beside", "reach")])
def test_a_move_is_called_a_match_only_onto_the_other_hands_hold(hold, kind):
    start = {"left_hand": "s", "right_hand": "a", "left_foot": "f3", "right_foot": "f4"}
    wall = boulder(start, **FEET, s=(0, 2.3), beside=(0.1, 2.3), a=(0.4, 2.3), top=(0, 3))
    line = {"t": 0, "reach": "right_hand", "hold": hold}
    with Simulation(wall, ELITE) as simulation:
        steps = list(play(simulation, parse_script(json.dumps(line), wall), seconds=1))
    assert [move.kind for move in describe_moves(steps, wall)] == [kind]
