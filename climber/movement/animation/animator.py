"""Poses the body around its centre of mass while the motor carries it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from climber.base.terms import FEET, HANDS, TICK, Array
from climber.base.vectors import (
    LEVEL,
    UP,
    at_most,
    clamp,
    length,
    quaternion,
    rotation_matrix,
    rotation_vector,
)
from climber.body.dynamics import BodyState, forward_kinematics, totals
from climber.body.model import BodyModel
from climber.movement.animation.collision import Collider
from climber.movement.animation.gait import SOLE, Gait, WalkingSurface
from climber.movement.animation.limb_ik import TWIST, LimbIkTargets, solve_limb_ik
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.animation.spine import Spine
from climber.movement.headings import axes, leaning, turn_to
from climber.movement.sensing.probes import WALKABLE, Probes
from climber.wall.queries.solids import Solids

MOST_TURN = math.radians(11)  # in a tick, about the vertical
MOST_TIP = math.radians(3.5)  # and about level axes
TIPPING = 0.16  # of the way to the wanted lean that a tick takes
EASING = 0.24  # of the way to a new place that a limb's tip goes in a tick
SNATCHING = 0.4  # the same, for a hand that goes for an edge which its shoulder has passed
PASSED = 0.15  # m, for the reference body
FASTEST_EASE = 6.0 * TICK  # m
CLEARANCES = (0.035, 0.035, SOLE - 0.005, SOLE - 0.005)  # m from each tip to any solid
SLID = 0.001  # m by which a leg may miss a planted foot before it has to step
PUSHED_OFF = 0.01  # m by which a solid may move a planted foot before it has to step
WEDGED = 0.006  # m of overlap that stops a crawl
# A knee that comes this near to a wall turns outward, and its foot drops if it is free to.
KNEE_ROOM = 0.08  # m
SHYING = 4.0  # of all the way in a tick, for each metre too near
SPLAY = 0.8  # radians
DROP, HANGING = 0.7, 0.88  # of the way to a place under the hip, at that share of the leg's reach


class Rig(NamedTuple):
    """The body that is animated, and the tools that pose it."""

    model: BodyModel
    body: BodyState
    solids: Solids
    probes: Probes
    limb_ik: LimbIkTargets
    collider: Collider
    spine: Spine


@dataclass
class Animator:
    """The animation's state, as plain data for a snapshot. The pose itself is the body's."""

    heading: float
    tilt: Array  # the trunk's rotation before it is turned to its heading
    centre: Array  # of mass, when it was last posed
    names: list[str] = field(default_factory=lambda: [""] * 4)  # of each limb's place
    lags: Array = field(default_factory=lambda: np.zeros((4, 3)))  # from each place to its tip
    knee_splay: list[float] = field(default_factory=lambda: [0.0] * 4)  # 0 to 1, of each knee
    gait: Gait = field(default_factory=Gait)
    blocked: Array = field(default_factory=lambda: np.zeros(3))  # as the collider last had it
    snagged: int = 0  # ticks running in which a caught limb has held the body back

    @classmethod
    def of(cls, rig: Rig) -> Self:
        """Take over the body as it is, at the heading of the nearest upright pose."""
        trunk = rig.body.rotations[0]
        heading = math.atan2(trunk[1, 0] - trunk[0, 1], trunk[0, 0] + trunk[1, 1])
        return cls(heading, axes(heading) @ trunk, np.array(totals(rig.model, rig.body).com))

    @property
    def planted(self) -> tuple[bool, bool]:
        left, right = self.gait.feet if self.names[2] == "tread" else (None, None)
        return bool(left and left.planted), bool(right and right.planted)

    def turn(self, heading: float, share: float = 1.0) -> None:
        """Go some of the way toward a heading."""
        turn = clamp(share * turn_to(self.heading, heading), -MOST_TURN, MOST_TURN)
        self.heading = math.remainder(self.heading + turn, math.tau)

    def pose(self, rig: Rig, wanted_pose: AnimationPose, centre: Array) -> None:
        """Move the pose on by a tick, so that its centre of mass is at a point."""
        probes = rig.probes
        wanted = rig.limb_ik
        collider = rig.collider
        body = rig.body
        level = axes(self.heading)
        wanted.spine = rig.spine.angles(wanted_pose.pitch, wanted_pose.twist)
        lean = leaning(wanted_pose.pitch - rig.spine.pitch(wanted.spine), wanted_pose.roll)
        turn = wanted_pose.pace * at_most(TIPPING * rotation_vector(lean @ self.tilt.T), MOST_TIP)
        self.tilt = rotation_matrix(turn) @ self.tilt
        trunk = level.T @ self.tilt
        moved = centre - self.centre
        origin = body.pose[:3] + moved
        roots = origin + (body.keyjoints - body.pose[:3]) @ body.rotations[0] @ trunk.T
        rounded = leaning(rig.spine.pitch(body.pose[7:]), 0.0)
        places = [*wanted_pose.hands, *self._feet(rig, wanted_pose, centre, roots)]
        tips = self._tips(rig, places, roots, ((trunk @ rounded).T, level), moved, wanted_pose.pace)
        fixed = [False, False, *self.planted]
        self._splay_knees(rig, moved)
        for foot in FEET:
            if shy := self.knee_splay[foot]:
                places[foot] = places[foot]._replace(twist=places[foot].twist + SPLAY * shy)
                hanging = roots[foot] - HANGING * rig.model.reach[foot] * UP
                free = not fixed[foot] and places[foot].name != "high step"
                tips[foot] += (hanging - tips[foot]) * shy * DROP * free
        for limb, place in enumerate(places):
            if not fixed[limb] and (place.name == "tread" or isinstance(place.point, tuple)):
                _keep_this_side(probes, roots[limb], tips[limb], CLEARANCES[limb])
        _keep_clear(rig, tips, fixed)

        last_pose = body.pose.copy()
        body.pose[:3] = origin
        body.pose[3:7] = quaternion(trunk)
        self.centre = centre
        wanted.centre = centre
        wanted.tips = tips
        wanted.before = body.pose[7:]
        wanted.fixed[:] = fixed
        wanted.twists[:] = [place.twist for place in places]
        if wanted_pose.pace < 1:
            twists = body.pose[7 + TWIST + rig.model.first_hinges[:4]]
            wanted.twists[:] = twists + wanted_pose.pace * (wanted.twists - twists)
        wanted.toes[2:] = np.array([self._toe(places[foot], foot) for foot in FEET]) @ level
        solve_limb_ik(rig.model, body, wanted)
        for side, foot in enumerate(FEET):
            if fixed[foot] and (miss := length(body.tips[foot] - tips[foot])) > SLID:
                wanted.tips[foot, 2] += min(2 * miss, SOLE) + SLID
                solve_limb_ik(rig.model, body, wanted)
                self.gait.lift(side, body.tips[foot] - centre)
        if self._slide(collider, last_pose):
            for side, foot in enumerate(FEET):
                if self.planted[side] and math.dist(body.tips[foot], tips[foot]) > PUSHED_OFF:
                    self.gait.lift(side, body.tips[foot] - self.centre)

    def hold(self, rig: Rig, angles: Array, centre: Array) -> None:
        """Set the hinges, and move the body without turning it to have its centre at a point.

        If that would wedge it, it tries the level part of the move with its limbs still, and then
        stays where it was. If a moving solid wedges it, it is snagged.
        """
        model = rig.model
        body = rig.body
        collider = rig.collider
        last_pose = body.pose.copy()
        last_centre = self.centre
        allowed = max(WEDGED, collider.overlap())
        body.pose[7:] = angles
        forward_kinematics(model, body)
        body.pose[:3] += centre - totals(model, body).com
        forward_kinematics(model, body)
        self.centre = centre
        snagged = self.snagged
        self._slide(collider, last_pose)
        for shift in ((centre - last_centre) * LEVEL, np.zeros(3)):
            if collider.overlap() > allowed:
                body.pose = last_pose
                self.centre = last_centre + shift
                body.pose[:3] += shift
                forward_kinematics(model, body)
                self.tilt = axes(self.heading) @ body.rotations[0]
        self.snagged = snagged + 1 if collider.overlap() > WEDGED else 0

    def _slide(self, collider: Collider, last_pose: Array) -> bool:
        """Keep the new pose out of solids, and say whether that changed it."""
        slide = collider.slide_from(last_pose, [False, False, *self.planted])
        self.blocked = slide.blocked if slide else np.zeros(3)
        self.snagged = self.snagged + 1 if slide and slide.snagged else 0
        if self.snagged:
            self.centre = self.centre + self.blocked
        if slide:
            self.tilt = axes(self.heading) @ collider.body.rotations[0]
        return slide is not None

    def _splay_knees(self, rig: Rig, moved: Array) -> None:
        knees = rig.body.origins[rig.model.bend_hinges[2:] + 1] + 2 * moved
        near = rig.solids.near(knees, 2 * KNEE_ROOM)
        gaps = [2 * KNEE_ROOM] * 2
        for knee, gap, (_, _, up) in zip(*(part.tolist() for part in near), strict=True):
            gaps[knee] = min(gaps[knee], gap) if up < WALKABLE else gaps[knee]
        for foot, gap in zip(FEET, gaps, strict=True):
            change = clamp(SHYING * (KNEE_ROOM - gap), -SHYING * KNEE_ROOM / 4, SHYING * KNEE_ROOM)
            self.knee_splay[foot] = clamp(self.knee_splay[foot] + change, 0, 1)

    @staticmethod
    def _toe(place: LimbTarget, limb: int) -> list[float]:
        """The direction of a toe, in level axes at the body's heading."""
        outward = place.twist * (1 if limb % 2 else -1)
        level = math.cos(place.pitch)
        return [level * math.sin(outward), level * math.cos(outward), math.sin(place.pitch)]

    def _feet(
        self,
        rig: Rig,
        wanted_pose: AnimationPose,
        centre: Array,
        roots: Array,
    ) -> list[LimbTarget]:
        if not isinstance(surface := wanted_pose.feet, WalkingSurface):
            return list(surface)
        gait = self.gait
        reach = float(rig.model.reach[2])
        if self.names[2] != "tread":
            carried = (centre - self.centre) * (1 - UP * surface.floor)
            gait.begin(rig.probes, surface, centre, rig.body.tips[2:] + carried, self.heading)
        toes = gait.step(rig.probes, surface, centre, roots[2:], reach, self.heading)
        slope = -float(surface.normal @ axes(self.heading)[1])
        slope = math.asin(clamp(slope, -1, 1)) * (1.0 if surface.floor else 0.4)
        return [
            LimbTarget(
                "tread", toe, 0.1 + way * turn_to(self.heading, foot.heading), foot.pitch + slope
            )
            for way, toe, foot in zip((1, -1), toes, gait.feet, strict=True)
        ]

    def _tips(
        self,
        rig: Rig,
        places: list[LimbTarget],
        roots: Array,
        frames: tuple[Array, Array],
        moved: Array,
        pace: float,
    ) -> Array:
        tips = np.empty((4, 3))
        scale = rig.model.scale
        for limb, (name, point, _, _) in enumerate(places):
            if isinstance(point, tuple):
                offset = point[0] * (1 if limb % 2 else -1), point[1], point[2]
                size = rig.model.reach[limb] if limb in HANDS else scale
                point = roots[limb] + size * np.array(offset) @ frames[limb not in HANDS]
            if name != self.names[limb]:
                self.names[limb] = name
                self.lags[limb] = (rig.body.tips[limb] + moved - point) * (name != "tread")
            if lag := length(self.lags[limb]):
                late = name == "edge" and roots[limb, 2] - point[2] > PASSED * scale
                share = SNATCHING if late else EASING * pace
                self.lags[limb] *= max(0.0, 1 - clamp(share * lag, SLID, FASTEST_EASE * pace) / lag)
            tips[limb] = point + self.lags[limb]
        return tips


def _keep_this_side(probes: Probes, root: Array, tip: Array, clearance: float) -> None:
    """Bring back a tip that has gone right through a thin wall."""
    way = tip - root
    span = length(way)
    hit = probes.ray(root, way / span, span) if span > SLID else None
    if hit and hit.normal[2] < WALKABLE:
        tip += hit.normal * (clearance + (hit.point - tip) @ hit.normal)


def _keep_clear(rig: Rig, tips: Array, fixed: list[bool]) -> None:
    near = rig.solids.near(tips, max(CLEARANCES))
    for found, limb in enumerate(near.points.tolist()):
        if not fixed[limb] and (lack := CLEARANCES[limb] - near.distances.item(found)) > 0:
            tips[limb] += near.normals[found] * lack
