"""Limbs that have a volume in their way."""

import pytest

from climber import Command, Simulation
from climber.body.anchors import seat
from climber.wall.contact_site import on_hold
from climber.wall.format.reader import parse_wall

HOLDS = {"l": (-0.2, 1.9), "r": (0.2, 1.9), "step": (-0.3, 0.6), "top": (0.0, 3.5)}


def wall_with(shape, at, size, rotation, face, kind, right_foot):
    """An upright wall with a volume, which has the hold "x" in the middle of one face."""
    holds = "".join(
        f'[[holds]]\nid = "{id}"\npanel = "main"\nat = {list(place)}\nkind = "jug"\n'
        for id, place in (HOLDS | {"other": (0.3, 0.3 if right_foot == "x" else 0.7)}).items()
    )
    return parse_wall(
        'format = 2\n[[panels]]\nid = "main"\norigin = [0, 0, 0]\nsize = [4, 4]\n'
        f'[[volumes]]\nid = "v"\npanel = "main"\nat = {at}\nshape = "{shape}"\nsize = {size}\n'
        f"rotation = {rotation}\n{holds}"
        f'[[holds]]\nid = "x"\nvolume = "v"\nface = "{face}"\nat = [0, 0]\nkind = "{kind}"\n'
        '[route]\nfinish = ["top"]\n[route.start]\nleft_hand = "l"\nright_hand = "r"\n'
        f'left_foot = "step"\nright_foot = "{right_foot}"\n'
    )


@pytest.mark.parametrize(("shape", "face"), [("wedge", "front"), ("prism", "bottom")])
def test_a_start_has_a_foot_on_a_volumes_underside(shape, face):
    wall = wall_with(shape, [0.35, 0.8], [0.5, 0.5, 0.3], 0, face, "foot", "x")
    with Simulation(wall) as sim:
        assert sim.frame.holds[3] == "x"


@pytest.mark.parametrize(("rotation", "face"), [(226, "top"), (143, "left")])
def test_a_hand_goes_over_a_volume_to_its_far_side(rotation, face):
    wall = wall_with("wedge", [0.45, 2.35], [0.65, 0.5, 0.25], rotation, face, "jug", "other")
    with Simulation(wall) as sim:
        sim.step(Command(reach={"right_hand": "x"}))
        assert "x" in {sim.step().holds[1] for _ in range(150)}


@pytest.mark.parametrize("face", ["left", "right", "top", "front"])
@pytest.mark.parametrize("rotation", [0, 50])
def test_two_hands_on_a_volume_are_as_far_from_the_panel_as_their_hold(face, rotation):
    wall = wall_with("wedge", [0.45, 2.35], [0.65, 0.5, 0.25], rotation, face, "jug", "other")
    site = on_hold(wall.holds["x"])
    left = seat(site, 0, [], 1.0)
    right = seat(site, 1, [left], 1.0)
    assert [left[1], right[1]] == pytest.approx([site.point[1]] * 2)
    assert (right - left) @ site.surface_axes[2] == pytest.approx(0)
    assert right[0] >= left[0] - 1e-9
