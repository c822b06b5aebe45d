"""What must hold of any play, judged from its frames alone."""

import itertools
from typing import NamedTuple

import numpy as np

MOST_RESIDUAL = 20.0  # J in one tick
RESIDUAL_SHARE = 0.02  # of what that tick dissipated, if that is more
MOST_DEPTH = 0.03  # m of any part of the body inside a solid
DEEP_TICKS = 3  # for which it may be deeper
SPACING = 0.02  # m between the points that stand for a capsule's axis
# The most seconds in each state that time alone should end.
LONGEST = {"jump": 3, "fall": 6, "wall_run": 1.6, "wall_climb": 1.6, "muscle_up": 8}


class Fault(NamedTuple):
    kind: str  # residual, depth or stuck
    tick: int
    detail: str


def residuals(frames):
    """Each tick's residual in joules, and the most that it may be."""
    residual, dissipated = (
        np.diff([getattr(frame.energy, name) for frame in frames])
        for name in ("residual", "dissipated")
    )
    return residual, np.maximum(MOST_RESIDUAL, RESIDUAL_SHARE * dissipated)


def residual_fault(frames):
    """At the tick that is furthest past its limit."""
    residual, allowed = residuals(frames)
    if (np.abs(residual) <= allowed).all():
        return None
    worst = np.abs(residual / allowed).argmax()
    frame = frames[worst + 1]
    return Fault("residual", frame.tick, f"{residual[worst]:+.0f} J in {frame.state}")


class Depths:
    """How far a body's collision shapes are inside a wall's solids. It shares no code with the
    controller or the animator, but for the search of rock."""

    def __init__(self, wall, model):
        self.wall, model = wall, model
        segments, points, radii = [], [], []
        for shape, link in enumerate(model.shape_links):
            segment = model.segment_links.tolist().index(link)
            ends = model.shape_ends[2 * shape : 2 * shape + 2] - model.segment_offsets[segment]
            count = 1 + int(np.ceil(np.linalg.norm(ends[1] - ends[0]) / SPACING))
            points += list(np.linspace(*ends, count))
            segments += [segment] * count
            radii += [model.shape_radii[shape]] * count
        self.segments, self.points, self.radii = map(np.array, (segments, points, radii))

    def at(self, frame):
        """The metres of the deepest part, and its segment's index."""
        turned = np.einsum("nij,nj->ni", frame.segment_rotations[self.segments], self.points)
        points = frame.segment_positions[self.segments] + turned
        gaps = points[:, 2].copy()
        for i, panel in enumerate(self.wall.panels):
            rotation, shift = frame.panel_rotations[i], frame.panel_shifts[i]
            centre, axes = rotation @ panel.centre + shift, panel.axes @ rotation.T
            if (np.abs(axes @ (frame.com - centre)) < panel.extent / 2 + 2).all():
                beyond = np.abs((points - centre) @ axes.T) - panel.extent / 2
                outside = np.linalg.norm(beyond.clip(0), axis=1)
                gaps = np.minimum(gaps, outside + beyond.max(axis=1).clip(max=0))
        for rock in self.wall.rocks:
            which, distances, _ = rock.near(points, 0.25)
            gaps[which] = np.minimum(gaps[which], distances)
        depths = self.radii - gaps
        return depths.max(), self.segments[depths.argmax()]

    def lasting(self, frames):
        """The greatest depth that lasts over DEEP_TICKS, its last tick and its segment."""
        worst, span = (0.0, 0, 0), DEEP_TICKS + 1
        for middle in range(0, len(frames), span):  # any such run of ticks has one of these
            if self.at(frames[middle])[0] > worst[0]:
                around = frames[max(0, middle - DEEP_TICKS) : middle + span]
                found = [self.at(frame) for frame in around]
                for last in range(DEEP_TICKS, len(found)):
                    depth, segment = min(found[last - DEEP_TICKS : last + 1])
                    worst = max(worst, (depth, around[last].tick, segment))
        return worst


def overlong_state(frames):
    for state, stay in itertools.groupby(frames, lambda frame: frame.state):
        stay = list(stay)
        if len(stay) > 60 * LONGEST.get(state, np.inf):
            return Fault("stuck", stay[-1].tick, f"{len(stay) / 60:.1f} s in {state}")
    return None


def state_changes(frames):
    """Each as `from > to`, with the rope's hang counted as a state."""
    states = [
        "rope" if frame.state == "ragdoll" and frame.rope and frame.rope.hanging else frame.state
        for frame in frames
    ]
    return [f"{a} > {b}" for a, b in itertools.pairwise(states) if a != b]
