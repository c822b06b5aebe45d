"""The gait. A foot is either planted on a surface or swinging to its next place on one."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, clamp, interpolate, length, smoothstep
from climber.movement.headings import turn_to
from climber.movement.sensing.probes import Probes

# By the speed in m/s: the seconds of two steps, and the metres that a foot is lifted.
SPEEDS = (0.0, 1.3, 2.5, 4.0, 6.0, 12.0)
PERIODS = (0.6, 0.9, 0.76, 0.68, 0.6, 0.45)
LIFTS = (0.05, 0.08, 0.18, 0.3, 0.42, 0.42)
MOST_DUTY = 0.58  # of the time that a foot is down
LONGEST_STRIDE = 2.2  # of two steps at a walk, over a planted foot's travel
AHEAD = 0.24  # of its travel under the body, that a foot lands in front of its home
FOLLOW_THROUGH = 0.9  # of that travel: how a swing's ends curve with the passing ground
SOLE = 0.025  # m from a surface to the tip of a foot that stands on it
AT_HOME = 0.1  # m, and radians below, within which a standing foot stays put
TURNED = 0.6
STRETCHED = 0.95  # of the leg's reach
SHORTEST_SWING = 0.12  # s
SETTING_DOWN = 0.03  # m from a surface, within which a foot is already on it
FEELING = 0.55  # m above and below the floor that a step feels for its own
TOE_DOWN = 1.2  # radians at the top of a full-height swing


class WalkingSurface(NamedTuple):
    """What the feet walk on in this tick."""

    homes: Array  # (2, 3) the places on it where the toes would stand
    normal: Array
    velocity: Array  # of the body over it
    carrier: int
    travel: float  # m that a planted foot may pass under the body
    floor: bool = True  # and not a wall


@dataclass
class Foot:
    place: Array  # planted: as its carrier stands at rest. Swinging: its start, from the body
    planted: bool = False
    carrier: int = 0
    heading: float = 0.0
    swung: float = 0.0  # 0 to 1
    pitch: float = 0.0  # radians that its toe is lifted from level
    rise: float = 0.0  # m from the body's floor to the one that it is making for


@dataclass
class Gait:
    phase: float = 0.0  # the left foot lands at 0, and the right at a half
    feet: list[Foot] = field(default_factory=list)

    def begin(
        self, probes: Probes, surface: WalkingSurface, centre: Array, tips: Array, facing: float
    ) -> None:
        """Start from where the toes are."""
        heights = (tips - surface.homes) @ surface.normal - SOLE
        self.feet = [
            Foot(
                probes.at_rest(surface.carrier, tip - height * surface.normal),
                True,
                surface.carrier,
            )
            if abs(height) < SETTING_DOWN
            else Foot(tip - centre)
            for tip, height in zip(tips.copy(), heights.tolist(), strict=True)
        ]
        for foot in self.feet:
            foot.heading = facing
        leading = int(np.argmax((tips - centre) @ surface.velocity - heights))
        self.phase = (leading / 2 - 0.15 * (not self.feet[leading].planted)) % 1

    def step(
        self,
        probes: Probes,
        surface: WalkingSurface,
        centre: Array,
        hips: Array,
        reach: float,
        facing: float,
    ) -> Array:
        """Move on by a tick, and return the toes' places. ``centre`` is the centre of mass."""
        speed = length(surface.velocity)
        period = interpolate(speed, SPEEDS, PERIODS)
        period = (
            min(period, LONGEST_STRIDE * surface.travel / max(speed, 1e-6))
            if speed < SPEEDS[2]
            else period
        )
        duty = min(MOST_DUTY, surface.travel / max(speed * period, 1e-6))
        stands = [probes.now(foot.carrier, foot.place) for foot in self.feet]
        if speed < AT_HOME and all(foot.planted for foot in self.feet):
            strays = [
                length(stand - home - SOLE * surface.normal - foot.rise * UP) / AT_HOME
                + abs(turn_to(foot.heading, facing)) / TURNED
                for foot, stand, home in zip(self.feet, stands, surface.homes, strict=True)
            ]
            if max(strays) < 1:
                self.phase = (duty + int(np.argmax(strays)) / 2) % 1
                return np.array(stands)
        before = self.phase
        self.phase = (self.phase + TICK / period) % 1
        places = []
        for side, (foot, stand) in enumerate(zip(self.feet, stands, strict=True)):
            was = (before - side / 2) % 1
            now = (self.phase - side / 2) % 1
            if foot.planted:
                due = now > duty and now > was and (1 - now) * period > SHORTEST_SWING
                if not due and math.dist(stand, hips[side]) < STRETCHED * reach:
                    places.append(stand)
                    continue
                self.lift(side, stand - centre + surface.velocity * TICK)
            left = 0.0 if now < was else (1 - now) * period
            left = max(left, (1 - foot.swung) * SHORTEST_SWING - TICK)
            foot.swung += (1 - foot.swung) * TICK / (left + TICK)
            travel = surface.velocity * duty * period
            landing = surface.homes[side] + AHEAD * travel + SOLE * surface.normal
            places.append(self._swing(probes, surface, foot, centre, landing, travel, left))
            foot.heading += turn_to(foot.heading, facing) * foot.swung
        return np.array(places)

    def lift(self, side: int, from_centre: Array) -> None:
        foot = self.feet[side]
        foot.place = from_centre
        foot.planted = False
        foot.swung = 0.0

    @staticmethod
    def _swing(
        probes: Probes,
        surface: WalkingSurface,
        foot: Foot,
        centre: Array,
        landing: Array,
        travel: Array,
        left: float,
    ) -> Array:
        carrier = surface.carrier
        share = foot.swung
        if surface.floor:
            ahead = landing + surface.velocity * left
            under = probes.floor_under(ahead + FEELING * UP, 2 * FEELING)
            if under is None:  # over an edge, the foot stays short of it
                landing = landing - AHEAD * travel
            else:
                carrier = under.carrier
                rise = under.point[2] + SOLE - landing[2]
                foot.rise += (rise - foot.rise) * (1.0 if left < TICK else 0.4)
            landing = landing + foot.rise * UP
        if share >= 1:
            foot.place = probes.at_rest(carrier, landing)
            foot.carrier = carrier
            foot.planted = True
            foot.pitch = 0.0
            return landing
        lift = interpolate(length(surface.velocity), SPEEDS, LIFTS)
        # The heel is kicked up early, and the foot comes forward low.
        arc = math.sin(math.pi * share**0.65)
        foot.pitch = -TOE_DOWN * arc * (1 - share) * clamp(lift / LIFTS[2], 0, 2)
        along = smoothstep(share**1.2)
        upward = UP if surface.floor else (surface.normal + UP) / 2
        start = centre + foot.place
        curve = FOLLOW_THROUGH * share * (1 - share) * (1 - 2 * share) * 2
        return np.asarray(start + along * (landing - start) - curve * travel + arc * lift * upward)
