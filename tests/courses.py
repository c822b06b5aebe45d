"""Small courses at any heading, so that a rule on foot reads as a claim in their own axes."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np
from scenes import climber, column

from climber import Command
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.motions import Sway
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Spawn

HEADINGS = (0, 37, 200)


def box(x, y, z, slope=0, heading=0, **more):
    """From its spans along each axis."""
    spans = np.array([x, y, z], float)
    return spans.mean(axis=1), np.ptp(spans, axis=1), heading, slope, more


class Course:
    """Boxes and a spawn at `at`, all turned by a heading. The climber faces `facing` from +Y."""

    def __init__(self, *boxes, heading=0, at=(0, 0, 0), facing=0, parts=None, **settings):
        self.heading = heading
        cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        self.axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        blocks = tuple(
            replace(Panel.block(f"b{i}", self.world(centre), size, heading + turn, slope), **more)
            for i, (centre, size, turn, slope, more) in enumerate(boxes)
        )
        wall = Wall("Course", blocks, {}, spawn=Spawn(self.world(at), heading + facing))
        self.sim = climber(replace(wall, **parts(blocks)) if parts else wall, **settings)
        self.frames = [self.sim.frame]

    def world(self, point):
        return tuple((np.array(point, float) @ self.axes).tolist())

    def play(self, seconds, until=None, look=None, **command):
        """Give one command, and return the frames until time is up, or a state or test is met."""
        look = look and (self.heading + look[0], look[1])
        frames, command = [], Command(look=look, **command)
        for _ in range(round(seconds * 60)):
            frames.append(self.sim.step(command))
            command = None
            if until and (until(self) if callable(until) else frames[-1].state == until):
                break
        self.frames += frames
        return frames

    @property
    def state(self):
        return self.sim.frame.state

    @property
    def at(self):
        return self.axes @ self.sim.frame.com

    @property
    def velocity(self):
        return self.axes @ self.sim.frame.com_velocity

    @property
    def facing(self):
        return math.remainder(self.sim.frame.heading - self.heading, 360)

    @property
    def view(self):
        return math.remainder(self.sim.frame.look[0] - self.heading, 360)

    def path(self, frames, name="com"):
        return column(frames, name) @ self.axes.T


def playground(**settings):
    """A closed room with thin walls, and one of everything in it."""

    def holds(blocks):
        places = [(x, 0.4 * up) for x in (-0.3, 0.3) for up in range(2, 9)]
        return {
            "holds": {f"h{i}": Hold(f"h{i}", blocks[4], p, "jug") for i, p in enumerate(places)}
        }

    return Course(
        box((-9, 9), (9, 9.05), (0, 40)),
        box((-9, 9), (-9.05, -9), (0, 40), tags=("cling",)),
        box((9, 9.05), (-9, 9), (0, 40), tags=("cling",)),
        box((-9.05, -9), (-9, 9), (0, 40), tags=("cover",)),
        box((-2, 2), (4, 7), (0, 4)),
        box((-9, 9), (-9, 9), (14, 14.05)),
        box((3, 6), (2, 6), (0, 2.4), heading=20),
        box((-7, -4), (-1, -0.7), (0, 1.2), tags=("cover",)),
        box((-6, -4), (2, 8), (0.9, 1.1), slope=22),
        box((-2, 2), (-5, -4.95), (0, 6), heading=37, tags=("cling",)),
        box((4, 7), (-6, -3), (2.3, 2.4)),
        box((2, 3), (-2, -1), (0, 0.4)),
        box((3.3, 4), (-2, -1), (0, 1.8)),
        box((-7, -5), (-7, -5), (0.5, 0.8), motion=Sway((1, 0, 0.2), 5)),
        heading=200,
        parts=holds,
        **settings,
    )


def states(frames):
    """In order, each once for as long as it lasts."""
    return [state for state, _ in groupby(frame.state for frame in frames)]


def seconds_in(frames, state):
    return sum(frame.state == state for frame in frames) / 60
