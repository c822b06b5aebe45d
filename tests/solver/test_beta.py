import re

import pytest
from scenes import stance

from climber import Simulation, load_wall
from climber.boards.fitting.hold_quality import grip_for
from climber.boards.geometry.moonboard import moonboard
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.boards.problem import Problem
from climber.sim.scripts.playback import play
from climber.solver import solve
from climber.solver.grading.reference import reference_settings
from climber.solver.move_descriptions import describe_moves
from climber.solver.scripts.writer import script_of
from climber.solver.search.second_way import differs
from climber.solver.search.session import SearchSession
from climber.wall.hold_names import HoldNames, grid_labels, grid_positions

ELITE = reference_settings()
ZIGZAG = Problem("Zigzag", ("F5",), ("E8", "G10", "E12"), ("F14",))


def board_wall(problem=ZIGZAG, angle=25):
    return moonboard(dict.fromkeys(shipped_grips(), grip_for(0.5))).wall(problem, angle)


def hand_moves(solution):
    return [(move.limb[0], move.hold) for move in solution.moves if "hand" in move.limb]


def words_for(wall, *lines):
    with Simulation(wall) as simulation:
        [move] = describe_moves(list(play(simulation, script_of(lines, wall), seconds=3)), wall)
    return move.kind, move.words


@pytest.fixture(scope="module")
def zigzag():
    return solve(board_wall(), ELITE, other_heights=False)


def test_a_zigzag_goes_hand_over_hand_with_no_match_before_the_finish(zigzag):
    moves = hand_moves(zigzag)
    assert moves[:3] == [("l", "E8"), ("r", "G10"), ("l", "E12")]
    assert sorted(moves[3:]) == [("l", "F14"), ("r", "F14")]


def test_a_move_that_goes_static_is_not_jumped_for():
    solution = solve(load_wall("vertical"), other_heights=False)
    assert solution.solved
    assert not {"dyno", "deadpoint"} & {move.kind for move in solution.moves}


def test_it_takes_no_more_steps_than_hand_moves(zigzag):
    assert len(zigzag.moves) <= 2 * len(hand_moves(zigzag))


def test_a_second_way_is_offered_where_one_really_differs():
    two_lines = Problem("Two lines", ("F5",), ("D8", "H8", "E10", "G10"), ("F13",))
    first = solve(board_wall(two_lines, 10), ELITE, other_heights=False, second_way=True)
    ways = [{hold for _, hold in hand_moves(way)} for way in (first, first.second_way)]
    assert first.second_way.solved
    assert ways[0] != ways[1]


def test_there_is_no_second_way_up_one_move():
    wall = board_wall(Problem("One move", ("F5",), (), ("F8",)), 10)
    assert solve(wall, ELITE, other_heights=False, second_way=True).second_way is None


def test_a_match_more_is_not_another_way():
    assert not differs([(0, 1, 2), (1, 2, 3)], [(0, 1, 2), (1, 2, 2), (1, 2, 3)])
    assert differs([(0, 1, 2), (1, 2, 3)], [(1, 1, 2), (0, 2, 3)])


def test_no_words_have_an_id_that_only_the_file_shows():
    wall = load_wall("ladder")
    words = " ".join(move.words for move in solve(wall, other_heights=False).moves)
    assert not {*re.findall(r"\w+", words)} & {*wall.holds}


@pytest.mark.parametrize(
    ("feet", "technique"),
    [
        (((-0.3, 1.3), (0.1, 1.3)), "Turn the right hip in"),
        (((-0.45, 1.25), (0.45, 0.85)), "Drop the right knee"),
    ],
)
def test_a_turn_and_a_drop_knee_are_named(feet, technique):
    lines = {"t": 0, "twist": 70}, {"t": 0.9, "reach": "right_hand", "hold": "top"}
    _, words = words_for(stance(55, 0.85, feet), *lines)
    assert words == f"{technique}, then right hand to the jug 2.1 m up."


def test_a_throw_with_the_feet_on_is_called_a_deadpoint():
    assert (
        words_for(stance(30, 0.6), {"t": 0, "dyno": "right_hand", "hold": "top"})[0] == "deadpoint"
    )


def test_a_boards_holds_go_by_their_letters_and_numbers():
    wall = moonboard().wall(Problem("", ("G2",), (), ("G18",)))
    names = [HoldNames(wall).of(id, wall.holds[id].kind, (0, 0, 0)) for id in ("G2", "D0", "J-1")]
    assert names == ["undercling G2", "the kickboard under D, high", "the kickboard under J, low"]


def test_a_bare_place_goes_by_its_surface_and_height():
    names = HoldNames(board_wall())
    assert names.of(None, "rock", (0, 0, 2.04)) == "the rock 2.0 m up"
    assert names.of("board", "face", (0, 0, 1.5)) == "the wall 1.5 m up"
    assert names.of(None, "ground", (0, 0, 0)) == "the ground"


def test_a_boards_labels_line_up_with_its_holds():
    wall = board_wall()
    labels = grid_labels(wall)
    assert [text for text, _ in labels][:11] == [*"ABCDEFGHIJK"]
    assert labels[-1][0] == "18"
    right, up, _ = wall.panels[0].axes
    point = wall.holds["G10"].grip_point
    assert (dict(labels)["G"] - point) @ right == pytest.approx(0, abs=1e-9)
    assert (dict(labels)["10"] - point) @ up == pytest.approx(0, abs=1e-9)
    assert not grid_positions(load_wall("ladder"))


def test_a_search_forgets_the_nodes_that_follow_one_that_is_dropped():
    with SearchSession(board_wall(), ELITE, 60) as session:
        session.survey()
        start, first, second, *_ = session.climb(seed=0).path()
        search = session.highest_search()
        search.drop(second)
        assert {start, first} <= {*search.nodes}
        assert not any(second in node.path() for node in search.nodes)
        assert search.metres_left > 0
        assert search.run(lambda: True)


def test_a_long_throw_on_a_steep_board_is_found():
    problem = Problem("Throw", ("F5",), ("F9",), ("F14",))
    wall = moonboard(dict.fromkeys(shipped_grips(), grip_for(0.2))).wall(problem)
    solution = solve(wall, ELITE, other_heights=False)
    assert solution.solved
    assert {"deadpoint", "dyno"} & {move.kind for move in solution.moves}
