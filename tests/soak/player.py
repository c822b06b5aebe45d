"""A player who goes for the changes of state: catches, falls, going limp, getting up and mantles.

Each tactic is a generator of script lines without their time, one for each tick. None is a tick
with no input. It watches the simulation as a player watches the screen.
"""

import math

import numpy as np
from soak.arenas import handholds, heading_to, level, turned

from climber.base.terms import LIMBS
from climber.wall.placed import Placed

ON_FOOT = ("ground", "cover")
ON_EDGE = ("ledge", "muscle_up")
STILL, FORWARD, BACK = [0, 0], [0, 1], [0, -1]
TWISTS = (0.7, 0.1, 0.1, 0.1)  # the chances of any angle, of each limit, and of square


class Player:
    def __init__(self, sim, rng):
        self.sim, self.rng = sim, rng
        self.handholds = handholds(sim.wall)

    @property
    def frame(self):
        return self.sim.frame

    def play(self):
        """Endless."""
        while True:
            tactics, weights = zip(*self._tactics().items(), strict=True)
            yield from tactics[self.rng.choice(len(tactics), p=np.divide(weights, sum(weights)))]()
            yield None

    def _tactics(self):
        frame = self.frame
        if frame.state in ON_FOOT:
            return {self.jump_and_grab: 4, self.run_at_wall: 5, self.pull_on: 1, self.wander: 2}
        if frame.state in ON_EDGE:
            return {self.mantle: 5, self.shimmy: 2, self.drop: 1, self.reach: 1, self.go_limp: 1}
        if frame.state == "climb":
            falling = 6 if frame.rope and frame.rope.clipped else 1
            leaving = {self.let_go: falling, self.drop: 0.3, self.mantle: 1, self.go_limp: 1}
            throws = {self.dyno: 1, self.deadpoint: 1}
            staying = {self.reach: 8, self.shift: 2, self.twist: 1.5, self.chalk: 0.3}
            return staying | throws | leaving
        if frame.rope and frame.rope.hanging:
            return {self.pull_on: 3, self.reach: 3, self.go_limp: 1, self.drop: 1, self.pause: 2}
        if frame.state == "ragdoll":
            return {self.pause: 6, self.reach: 1, self.pull_on: 1, self.steer: 2}
        return {self.pull_on: 2, self.jump: 2, self.steer: 2, self.go_limp: 1, self.pause: 1}

    def wait(self, seconds, until=lambda frame: False):
        for _ in range(round(seconds * 60)):
            if until(self.frame):
                return
            yield None

    def pause(self):
        state = self.frame.state
        yield from self.wait(self.rng.uniform(0.1, 1.5), lambda frame: frame.state != state)

    def run_toward(self, point, until_within):
        way = level(point - self.frame.com)
        yield {"look": [round(heading_to(way)), 0], "move": FORWARD}

        def near(frame):
            return (point - frame.com) @ way < until_within or frame.state not in ON_FOOT

        yield from self.wait(3, near)

    def jump_and_grab(self):
        """Run at a hold, jump, and ask for it a little before or after the jump."""
        com = self.frame.com
        near = [point for point, _ in self.handholds if 0 < point[2] - com[2] < 2.2]
        near = [point for point in near if math.dist(point, com) < 8]
        if not near:
            return
        point = near[self.rng.integers(len(near))]
        yield from self.run_toward(point + self.rng.normal(0, 0.2, 3), self.rng.uniform(0.3, 2.2))
        grab = self.pull_on if self.rng.random() < 0.75 else self.reach
        if self.rng.random() < 0.5:
            yield next(grab(), None)
            yield from self.wait(self.rng.uniform(0, 0.3))
            yield {"jump": True}
        else:
            yield {"jump": True}
            yield from self.wait(self.rng.uniform(0, 0.4))
            yield next(grab(), None)
        yield from self.wait(1.2, lambda frame: frame.state == "climb")
        if self.rng.random() < 0.7:
            yield {"move": STILL}
        yield from self.wait(self.rng.uniform(0.3, 1.0))

    def run_at_wall(self):
        """Head-on for a wall climb, an edge or cover, or at a glancing angle for a wall run."""
        com, panels = self.frame.com, self.sim.wall.panels
        faces = []
        for panel in panels:
            half = panel.extent / 2
            point = (
                panel.centre + np.clip(panel.axes @ (com - panel.centre), -half, half) @ panel.axes
            )
            if point[2] > com[2] - 0.8:
                faces.append(point)
        faces = sorted(faces, key=lambda point: math.dist(point, com))[:4]
        faces += [rock.closest(com) for rock in self.sim.wall.rocks]
        if not faces:
            return
        point = faces[self.rng.integers(len(faces))]
        aside = self.rng.choice([self.rng.normal(0, 15), self.rng.uniform(-75, 75)])
        way = turned(level(point - com), aside)
        slant = max(0.25, math.cos(math.radians(aside)))
        gap = math.dist(point[:2], com[:2])
        yield from self.run_toward(com + way * gap / slant, self.rng.uniform(0.3, 1.2) / slant)
        if self.rng.random() < 0.85:
            yield {"jump": True}
        yield from self.wait(self.rng.uniform(0.1, 0.8))
        if self.rng.random() < 0.2:
            yield from self.go_limp()

    def wander(self):
        yield from self.steer()
        yield from self.rng.choice([self.go_limp, self.jump, self.pause, self.aim])()

    def steer(self):
        look = [int(self.rng.integers(-180, 180)), int(self.rng.integers(-60, 40))]
        yield {"look": look, "move": self.rng.uniform(-1, 1, 2).round(1).tolist()}
        yield from self.pause()

    def jump(self):
        yield {"jump": True}
        yield from self.pause()

    def pull_on(self):
        yield {"pull_on": True}
        if self.frame.state in ON_FOOT:
            yield {"move": STILL}
        yield from self.pause()

    def go_limp(self):
        yield {"limp": True}
        if self.rng.random() < 0.4:
            yield from self._release(LIMBS)
        yield from self.wait(self.rng.uniform(0.05, 1.5))
        yield {"limp": False}

    def mantle(self):
        yield {"jump": True} if self.rng.random() < 0.5 else {"move": FORWARD}
        yield from self.wait(self.rng.uniform(0.3, 4), lambda frame: frame.state in ON_FOOT)
        yield from self.wait(self.rng.uniform(0, 0.6))

    def shimmy(self):
        yield {"move": [int(self.rng.choice([-1, 1])), 0]}
        yield from self.pause()

    def drop(self):
        yield {"move": BACK}
        yield from self.pause()
        yield {"move": STILL}

    def let_go(self):
        yield from self._release(LIMBS if self.rng.random() < 0.6 else LIMBS[:2])
        yield from self.pause()

    def shift(self):
        yield {"shift": self.rng.normal((0, 0.15, 0), (0.2, 0.25, 0.1)).round(2).tolist()}
        yield from self.wait(self.rng.uniform(0.1, 0.6))

    def twist(self):
        """Mostly as far as a climber would, and sometimes further than any body can."""
        degrees = int(self.rng.choice([self.rng.integers(-70, 71), -180, 180, 0], p=TWISTS))
        yield {"twist": degrees if self.rng.random() < 0.75 else None}
        yield from self.wait(self.rng.uniform(0.1, 0.8))

    def chalk(self):
        yield {"chalk": LIMBS[self.rng.integers(2)]}
        yield from self.pause()

    def aim(self):
        limb = self.rng.integers(4)
        point = self.frame.keyjoints[limb] + self.rng.normal(0, 0.5, 3)
        yield {"aim": LIMBS[limb], "at": point.round(2).tolist()}
        yield from self.pause()
        yield {"grab": LIMBS[limb]}

    def reach(self):
        """Mostly with a free limb, and upward."""
        free = [limb for limb in range(4) if self.frame.holds[limb] is None]
        limb = self.rng.choice(free) if free and self.rng.random() < 0.85 else self.rng.integers(4)
        if self.rng.random() < 0.1:
            yield from self.aim()
        elif goal := self._goal(limb, 0.4 if limb < 2 else -0.5):
            hooks = limb >= 2 and self.rng.random() < 0.15
            hook = {"hook": str(self.rng.choice(["heel", "toe"]))} if hooks else {}
            yield {"reach": LIMBS[limb], **goal, **hook}
            yield from self.wait(self.rng.uniform(0.2, 0.9), lambda frame: frame.holds[limb])

    def dyno(self):
        if goal := self._goal(0, 0.9):
            yield {"dyno": str(self.rng.choice(["both", *LIMBS[:2]])), **goal}
            yield from self.wait(self.rng.uniform(0.3, 1.5))

    def deadpoint(self):
        """One hand, to a hold that is near enough for the feet to stay on."""
        hand = self.rng.integers(2)
        if goal := self._goal(hand, 0.6):
            yield {"dyno": LIMBS[hand], **goal}
            yield from self.wait(self.rng.uniform(0.3, 1.2))

    def _goal(self, limb, rise):
        frame, wall = self.frame, self.sim.wall
        point = frame.keyjoints[limb] + self.rng.normal((0, 0, rise), 0.25)
        placed = Placed(wall, frame.panel_rotations, frame.panel_shifts)
        holds = [hold for hold in placed.holds_near(point, 1.0) if limb >= 2 or hold.is_handhold]
        if holds:
            return {"hold": holds[0].id}
        return {"at": wall.rocks[0].closest(point).round(3).tolist()} if wall.rocks else None

    @staticmethod
    def _release(limbs):
        yield [{"release": limb} for limb in limbs]
