"""Which limb is on what, and how near each is to slipping."""

import numpy as np

from climber.base.algebra import add, clip, distance, dot, put_row, row, to_axes
from climber.base.compiled import Struct, bools, entry_point, floats
from climber.base.terms import TICK, Array, Flags
from climber.body.grip import GRIP_FACES, Grip
from climber.body.work_meter import TickTotals, WorkMeter
from climber.wall.contact_site import ContactSite

# A grip answers to its load smoothed over this many seconds, as flesh and rubber ride out a jolt.
LOAD_SMOOTHING = 0.12
WARNING_SECONDS = 0.4  # from just past capacity to the slip; a quarter of that at twice the load
REGAINING_SECONDS = 0.5  # to settle again once the load is off
# N. More than this is the skeleton's doing, or a jolt, and not worth planning for.
MOST_UNPLANNED = 60.0
# Where a limb may sit on a hold, in metres from its middle toward that limb's own side.
SEATS = (0.03, 0.09, -0.03, -0.09)
SEAT_WIDTH = 0.045
STOP_LEVER = 0.05  # m, to count an angle past a stop as a gap


class Anchors(Struct):
    """What each limb is anchored to. The ragdoll keeps the engine's pins in step with it."""

    held: Flags = bools(4)
    on_wall: Flags = bools(4)  # and not on the ground
    hooked: Flags = bools(4)  # by a heel or a toe
    bare: Flags = bools(4)  # on a panel's face, and no hold
    points: Array = floats(4, 3)
    faces: Array = floats(4, 3, 3)  # the wall's axes at each
    directions: Array = floats(4, GRIP_FACES, 3)
    fresh_limits: Array = floats(4, GRIP_FACES)  # N
    holding: Array = floats(4)  # N: the most that each limb's own muscles hold there, fresh
    best: Array = floats(4, 3)  # the direction that each is made to be loaded in
    strengths: Array = floats(4)  # the share of those that fatigue and seating have left
    seating: Array = floats(4)  # the share that the way in which each limb sits there has left
    forces: Array = floats(4, 3)  # N on each hold, smoothed
    asked: Array = floats(4, 3)  # N that the muscles meant to put on each hold in this tick
    unplanned: Array = floats(4, 3)  # N more that each got, smoothed: mostly the limb's weight
    loads: Array = floats(4)  # over capacity
    slipping: Array = floats(4)  # how much of the warning has run out

    # As the wall stands at rest.
    rest_points: Array = floats(4, 3)
    rest_faces: Array = floats(4, 3, 3)
    rest_directions: Array = floats(4, GRIP_FACES, 3)
    rest_best: Array = floats(4, 3)

    def __init__(self) -> None:
        self.sites: list[ContactSite | None] = [None] * 4  # each with its point at the limb's tip
        self.strengths[:] = 1.0
        self.clear()

    def clear(self) -> None:
        """Detach every limb. Tired forearms stay tired."""
        strengths = self.strengths.copy()
        self.set_numbers(bytes(len(self.copy_numbers())))
        self.sites[:] = [None] * 4
        self.fresh_limits[:] = self.holding[:] = self.seating[:] = 1.0
        self.strengths[:] = strengths

    @property
    def holds(self) -> list[str | None]:
        return [site.id if site else None for site in self.sites]

    @property
    def limits(self) -> Array:
        return self.fresh_limits * self.strengths[:, None]

    def attach(self, limb: int, site: ContactSite, grip: Grip, weight: float) -> None:
        """Anchor a limb. The site and the grip are as the wall stands at rest."""
        self.sites[limb] = site
        self.held[limb] = True
        self.on_wall[limb] = site.kind != "ground"
        self.hooked[limb] = grip.is_hook
        self.bare[limb] = site.kind == "face"
        self.fresh_limits[limb] = grip.limits * weight
        self.holding[limb] = grip.strength * weight
        self.points[limb] = self.rest_points[limb] = site.point
        self.faces[limb] = self.rest_faces[limb] = site.axes
        self.directions[limb] = self.rest_directions[limb] = grip.directions
        self.best[limb] = self.rest_best[limb] = grip.best

    def detach(self, limb: int) -> None:
        self.sites[limb] = None
        self.held[limb] = False
        self.on_wall[limb] = False
        self.forces[limb] = self.unplanned[limb] = self.loads[limb] = self.slipping[limb] = 0.0


@entry_point
def move_with_panels(anchors: Anchors, meter: WorkMeter) -> None:
    """Bring the anchors on moving panels to where those are."""
    for limb in range(4):
        if meter.carriers[limb] <= 0:
            continue
        rotation = meter.moving_panels.rotations[meter.carriers[limb]]
        shift = row(meter.moving_panels.shifts, meter.carriers[limb])
        put_row(anchors.points, limb, add(to_axes(rotation, row(anchors.rest_points, limb)), shift))
        put_row(anchors.best, limb, to_axes(rotation, row(anchors.rest_best, limb)))
        for j in range(3):
            put_row(anchors.faces[limb], j, to_axes(rotation, row(anchors.rest_faces[limb], j)))
        for j in range(GRIP_FACES):
            put_row(
                anchors.directions[limb],
                j,
                to_axes(rotation, row(anchors.rest_directions[limb], j)),
            )


@entry_point
def update_loads(anchors: Anchors, tick_totals: TickTotals) -> None:
    """Smooth one tick's forces on the holds, and update each limb's load and slipping."""
    forces = anchors.forces
    unplanned = anchors.unplanned
    for limb in range(4):
        for j in range(3):
            force = -tick_totals.impulses[limb, j] / TICK
            forces[limb, j] += (force - forces[limb, j]) * (TICK / LOAD_SMOOTHING)
            surprise = clip(force - anchors.asked[limb, j], -MOST_UNPLANNED, MOST_UNPLANNED)
            unplanned[limb, j] += (surprise - unplanned[limb, j]) * (TICK / LOAD_SMOOTHING)
        load = -np.inf
        for face in range(GRIP_FACES):
            along_face = dot(row(anchors.directions[limb], face), row(forces, limb))
            load = max(load, along_face / anchors.fresh_limits[limb, face])
        anchors.loads[limb] = load = load / anchors.strengths[limb]
        rate = load * load / WARNING_SECONDS if load > 1 else -1 / REGAINING_SECONDS
        anchors.slipping[limb] = max(0.0, anchors.slipping[limb] + rate * TICK)


@entry_point
def joint_gap(anchors: Anchors, meter: WorkMeter) -> float:
    """The most metres by which a pin has been pulled open, or a hinge is past its stop."""
    model = meter.model
    body = meter.body
    gap = 0.0
    for limb in range(4):
        if anchors.held[limb]:
            gap = max(gap, distance(row(body.tips, limb), row(anchors.points, limb)))
    for hinge in range(len(model.stops)):
        angle = body.pose[7 + hinge]
        past = max(model.stops[hinge, 0] - angle, angle - model.stops[hinge, 1])
        gap = max(gap, STOP_LEVER * past)
    return gap


def seat(site: ContactSite, limb: int, taken: list[Array], scale: float) -> Array:
    """The place for a limb's tip, beside the points that other limbs have taken."""
    side = site.sideways * (scale if limb % 2 else -scale)
    offsets = SEATS if site.marked else (0.0, *SEATS)
    places: list[Array] = [site.point + offset * side for offset in offsets]
    for place in places:
        if all(np.linalg.norm(point - place) > SEAT_WIDTH * scale for point in taken):
            return place
    return places[0]
