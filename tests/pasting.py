"""Guessing a start on rock and pasting in the places that the refusal offers, as a user would."""

from climber import InputError, Simulation, load_wall
from climber.base.terms import LIMBS, TICKS_PER_SECOND

OFFER = "places that hold are "


def write_wall(path, crag, start):
    path.write_text(
        f'[[meshes]]\nid = "crag"\ngenerate = {{ {crag} }}\n'
        f"[route]\nfinish_height = 3.5\nstart = {{ {start} }}\n",
        "utf-8",
    )
    return path


def guess(x, feet):
    """In the air, in front of a generated crag."""
    heights = (1.9, 1.9, 0.6, 0.6)[: 4 if feet else 2]
    return ", ".join(
        f"{limb} = [{x + (0.2 if 'right' in limb else -0.2):.2f}, -2, {z}]"
        for limb, z in zip(LIMBS, heights, strict=False)
    )


def offer(path):
    """The places in a wall's refusal, or an empty text if it has none that hold."""
    try:
        load_wall(path)
    except InputError as refusal:
        return str(refusal).partition(OFFER)[2]
    raise AssertionError(f"{path} was not refused")


def holds(path, seconds):
    """Whether every limb of a wall's start stays on."""
    wall = load_wall(path)
    limbs = [LIMBS.index(limb) for limb in wall.route.start]
    with Simulation(wall) as simulation:
        frames = (simulation.step() for _ in range(seconds * TICKS_PER_SECOND))
        return all(frame.holds[limb] for frame in frames for limb in limbs)
