"""Shapes whose grip is known, each drawn as a profile and pulled out into a wall facing -Y."""

import math

import numpy as np
import pytest

from climber.body.grip import foot_grip, hand_grip
from climber.wall.contact_site import on_face, on_hold, on_rock
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.parts.panels import Panel
from climber.wall.rock.mesh import TriangleMesh
from climber.wall.rock.solid import Rock

PANEL = Panel("p", (0, 0, -2), (4, 4))
DOWN, UP, RIGHT, OUT = np.array([(0, 0, -1.0), (0, 0, 1.0), (1.0, 0, 0), (0, -1.0, 0)])
TURNED = np.array([[0, 0, -1.0], [0, 1, 0], [1, 0, 0]])  # what was up is now to the right


def rock_of(*profile, turn=None):
    """A profile is (out, up) pairs, from the bottom."""
    points = [(0, -2), *profile, (0, 2)]
    vertices = np.array([(x, -out, up) for out, up in points for x in (-2.0, 2.0)])
    pairs = range(0, len(vertices) - 2, 2)
    faces = np.array([f for i in pairs for f in ((i, i + 1, i + 3), (i, i + 3, i + 2))])
    mesh = TriangleMesh(vertices if turn is None else vertices @ turn, faces)
    return Rock("r", mesh, mesh, 0.9 if turn is not None else 1.0)


def ledge(depth, incut=0, turn=None):
    back = -depth * math.tan(math.radians(incut))
    return rock_of((0, -0.5), (depth, 0), (0, back), turn=turn)


def at(rock, up=0.0, out=0.06, foot=False):
    return on_rock(rock, np.array([0.0, -out, up]), foot)


def holds(site, direction):
    return hand_grip(site, 0.6).capacity(direction / np.linalg.norm(direction))


def marked(kind):
    return on_hold(Hold("h", PANEL, (0, 2), kind))


@pytest.mark.parametrize(
    ("kind", "depth", "incut"), [("crimp", 0.01, 15), ("edge", 0.02, 12), ("jug", 0.06, 40)]
)
def test_a_ledge_holds_like_the_marked_hold_of_its_shape(kind, depth, incut):
    found = at(ledge(depth, incut))
    assert (found.id, found.kind) == ("r", "rock")
    assert found.bearings[0].depth == pytest.approx(depth, rel=0.25)
    assert holds(found, DOWN) == pytest.approx(holds(marked(kind), DOWN), rel=0.2)
    assert holds(found, UP) < holds(found, DOWN) / 3


def test_the_top_of_a_bulge_holds_from_below_and_fails_leaning_out():
    turns = np.radians(np.linspace(-75, 75, 31))
    bulge = rock_of(
        *zip(0.15 * (np.cos(turns) - np.cos(turns[0])), 0.15 * np.sin(turns), strict=True)
    )
    found, leaning = at(bulge, 0.14), DOWN + 0.7 * OUT
    assert 0.2 < found.bearings[0].normal @ OUT < 0.7
    assert holds(found, DOWN) > 0.4
    assert holds(found, leaning) < holds(found, DOWN) / 3
    assert holds(at(ledge(0.06, 40)), leaning) > 5 * holds(found, leaning)


@pytest.mark.parametrize("out", [-0.08, 0.04], ids=["crack", "rib"])
def test_a_crack_or_a_rib_gives_opposed_surfaces(out):
    rock = rock_of((0, -0.02), (out, -0.02), (out, 0.02), (0, 0.02), turn=TURNED)
    found = at(rock, out=0.05)
    assert sorted(b.normal[0] for b in found.bearings) == pytest.approx([-1, 1], abs=0.05)
    assert found.friction == 0.9
    assert min(holds(found, RIGHT), holds(found, -RIGHT)) > 0.5
    assert holds(found, DOWN) > 4 * holds(at(rock_of()), DOWN)


RIPPLES = [(0.002 * (i % 2), 0.004 * i) for i in range(-50, 51)]
HAIRLINE = [(0, -0.002), (-0.08, -0.002), (-0.08, 0.002), (0, 0.002)]


@pytest.mark.parametrize("profile", [[], RIPPLES, HAIRLINE], ids=["flat", "ripples", "hairline"])
def test_rock_with_no_room_for_a_finger_is_a_bare_face(profile):
    found, face = at(rock_of(*profile)), on_face(PANEL, np.zeros(3))
    (bearing,) = found.bearings
    assert bearing.normal == pytest.approx(OUT, abs=0.05)
    assert found.axes == pytest.approx(PANEL.axes, abs=0.02)
    assert holds(found, DOWN) == pytest.approx(holds(face, DOWN), rel=0.1)


def test_a_ledge_upside_down_is_an_undercling():
    found = at(ledge(0.03, 20, np.diag([-1.0, 1, -1])))
    assert holds(found, UP) > 5 * holds(found, DOWN)


def test_a_shoe_stands_on_a_ledge_but_not_on_a_vertical_face():
    on_ledge, on_blank = (foot_grip(at(rock, foot=True)) for rock in (ledge(0.015), rock_of()))
    assert on_ledge.capacity(DOWN) > 1 > 5 * on_blank.capacity(DOWN)


def test_a_hand_settles_onto_a_ledge_close_by_but_not_one_further_off():
    rock = ledge(0.03)
    assert at(rock, -0.05).point == pytest.approx(at(rock, 0.05).point, abs=0.01)
    assert at(rock, -0.05).bearings[0].normal @ UP > 0.95
    assert at(rock, 0.2).bearings[0].normal @ OUT > 0.95


@pytest.mark.parametrize("depth", [0.01, 0.06, 0.3])
def test_the_point_has_room_for_a_knuckle_and_gives_the_same_site_again(depth):
    rock = ledge(depth, 10)
    found = at(rock, out=depth + 0.02)
    (distance,) = rock.near(found.point[None], 0.3)[1]
    assert distance == pytest.approx(GRIP_STANDOFF, abs=0.006)
    assert on_rock(rock, found.point, False).point == pytest.approx(found.point, abs=0.015)


def test_there_is_nothing_to_take_past_8_cm():
    assert at(rock_of(), out=0.079) is not None
    assert at(rock_of(), out=0.081) is None


@pytest.mark.parametrize("sign", [1, -1], ids=["roof", "floor"])
def test_level_rock_still_has_right_handed_axes(sign):
    rock = rock_of(turn=np.array([[1, 0, 0], [0, 0, sign], [0, -sign, 0]], float))
    axes = on_rock(rock, np.zeros(3), False).axes
    assert axes[2] == pytest.approx(sign * DOWN)
    assert np.linalg.det(axes) == pytest.approx(1)
