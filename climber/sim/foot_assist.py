"""Places the feet for a player who is busy with the hands."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from climber.base.algebra import ZERO, clip, dot
from climber.base.compiled import Sizes
from climber.base.terms import FEET, HANDS, LIMBS, Array, Vector
from climber.base.vectors import interpolate, vector
from climber.body.forearms import strength_at
from climber.body.grip import Grip
from climber.control.balance import BALANCED, unbalanced_load
from climber.control.drive.grip_budget import expected_capacity
from climber.control.targets.posture import OVER_FEET
from climber.sim.command import Command
from climber.sim.foot_places import Foothold, OnFace, best_place, face_coordinates, step_costs
from climber.sim.frame import Frame
from climber.sim.limb_commands import site_at
from climber.sim.settings import Settings
from climber.wall.contact_site import ContactSite, on_rock
from climber.wall.model import Wall
from climber.wall.placed import Placed
from climber.wall.rules import foot_refusal

# Lengths are in metres for the reference body, and scale with it.
HIGHEST_STEP = 0.12  # below the hip
FURTHEST_STEP = 1.0  # of the leg's reach
WORTH_A_STEP = 0.12  # nearer to the best place
TRIED_NEAR = 0.1  # a place this near to one that a foot could not get to is not tried
# Where it feels for footholds on rock, right and up from the best place.
PROBES = tuple((right, up) for right in (-0.12, 0.0, 0.12) for up in (-0.15, -0.05, 0.05, 0.15))
# And further afield, for a foot that hangs or is left this far behind.
WIDE_PROBES = (
    *((right, up) for right in (-0.24, 0.24) for up in (-0.15, -0.05, 0.05)),
    *((right, up) for right in (-0.24, -0.12, 0.0, 0.12, 0.24) for up in (-0.35, -0.25)),
)
LEFT_BEHIND = 0.45
FARTHEST_ROCK = 5.0  # m that such a probe goes
PROBE_CELL = 0.08  # the rock is felt once in each cube of this size
MOST_PROBES = 2  # new places for each foot in one tick
MOST_FOOTHOLDS = 1000  # that are remembered, as each snapshot copies them
SOUND = 0.5  # body weights that a place on rock must promise

GRIP_TRUSTED = 0.6  # the other limbs must bear the body on this share of their grip
# Body weights that may be unbalanced in a step on one jug, with the other hand at full stretch.
QUICK_STEP = 0.15
# Shifts that may free a foot: the share of the way to over the other, and metres toward the wall.
WEIGHT_SHIFTS = ((0.5, 0.05), (0.5, 0.12), (1.0, 0.12))
LEAST_SHIFT = 0.06  # m
MOST_SHIFT = 0.3
SHIFT_TICKS = 12  # for the body to follow one
HURRIED_TICKS = 60  # between the hands' grabs, under which a foot steps with no needless shift
PAUSE_TICKS = 6  # after any grab or step, before the next step
PATIENCE_TICKS = 70  # for a foot to arrive

_NO_COMMAND = Command()


@dataclass
class AssistState:
    """What the assist remembers between ticks."""

    ready: int = 0  # the tick from which it may step again
    step: tuple[int, int] | None = None  # the foot that is stepping, and the tick to give up at
    origin: str | Vector | None = None  # the place that it left, to go back to
    shifted: bool = False  # whether it has shifted the weight since the last grab
    stretched: bool = False  # whether a hand has stopped short of its hold since one last grabbed
    hand_grab: int = -HURRIED_TICKS  # the tick of the latest
    hurried: bool = False  # whether that came soon after the one before
    players: set[int] = field(default_factory=set)  # feet left to the player until a hand grabs
    failed: list[Array] = field(default_factory=list)  # places that a foot could not get to
    footholds: dict[tuple[object, ...], tuple[ContactSite, Grip] | None] = field(
        default_factory=dict
    )  # on rock, by the rock's id and a cell


class FootAssist:
    """It gives only commands that a player could, and leaves alone a foot the player has freed."""

    def __init__(self, wall: Wall, settings: Settings, sizes: Sizes, state: AssistState) -> None:
        self._wall = wall
        self._settings = settings
        self._sizes = sizes
        self._state = state

    def add_step(self, frame: Frame, command: Command | None) -> Command | None:
        """The player's command for the next tick, with a step added if one is safe and useful."""
        state = self._state
        for event in frame.events:
            if event.kind == "grab":
                state.ready = frame.tick + PAUSE_TICKS
                state.shifted = False
                if state.origin or LIMBS.index(event.limb) in HANDS:
                    state.failed.clear()  # the body is somewhere else now
                if LIMBS.index(event.limb) in HANDS:
                    state.players.clear()
                    state.stretched = False
                    state.hurried = frame.tick - state.hand_grab < HURRIED_TICKS
                    state.hand_grab = frame.tick
            elif event.kind == "blocked" and LIMBS.index(event.limb) in HANDS:
                state.stretched = True
        given = command or _NO_COMMAND
        orders = (*given.release, *given.aim, *given.reach, *given.chalk)
        moved = set(map(LIMBS.index, orders))
        state.players |= moved & set(FEET)
        if state.step is not None:
            foot, deadline = state.step
            if (aim := frame.aims[foot]) is None or foot in moved:
                state.step = None
            elif frame.tick > deadline:
                state.failed.append(aim)
                origin, state.origin = state.origin, None
                state.step = (foot, frame.tick + PATIENCE_TICKS) if origin else None
                if origin:
                    return replace(given, reach={**given.reach, LIMBS[foot]: origin})
                return replace(given, release=(*given.release, LIMBS[foot]))
            return command
        if frame.state != "climb" or frame.outcome != "unfinished" or frame.tick < state.ready:
            return command
        if frame.dyno or given.dyno or not any(frame.holds[hand] for hand in HANDS):
            return command
        state.ready = frame.tick + PAUSE_TICKS
        placed = Placed(self._wall, frame.panel_rotations, frame.panel_shifts)
        for _, foot, place in sorted(self._useful_steps(frame, placed), reverse=True):
            if frame.holds[foot] is not None:
                if moved:
                    continue
                may_shift = not (state.shifted or any(given.shift))
                may_shift &= not (state.hurried and self._can_spare(frame, placed, foot))
                if may_shift and (shift := self._weight_shift(frame, placed, foot)):
                    state.shifted = True
                    state.ready = frame.tick + SHIFT_TICKS
                    return replace(given, shift=shift)
                if not self._can_spare(frame, placed, foot):
                    continue
            state.step = foot, frame.tick + PATIENCE_TICKS
            state.origin = frame.place_of(foot)
            return replace(given, reach={**given.reach, LIMBS[foot]: place})
        return command

    def _weight_shift(self, frame: Frame, placed: Placed, foot: int) -> Vector | None:
        """A shift that takes the weight off a foot before it steps, if one is called for."""
        if LIMBS[sum(FEET) - foot] in frame.missing:
            return None
        across = float((frame.tips[sum(FEET) - foot] - frame.com) @ frame.face[0])
        usual = interpolate(-frame.face[2, 2], *OVER_FEET)
        for share, inward in ((usual, 0.0), *WEIGHT_SHIFTS):
            shift = clip(share * across, -MOST_SHIFT, MOST_SHIFT), 0.0, -inward * frame.scale
            if self._can_spare(frame, placed, foot, shift):
                return shift if math.hypot(*shift) > LEAST_SHIFT else None
        return None

    def _useful_steps(self, frame: Frame, placed: Placed) -> list[tuple[float, int, str | Vector]]:
        """What each foot would gain by its best step, and where that is.

        If only one has a step to take, the other may join it on its hold, so that it can be spared.
        """
        steps = [step for foot in FEET if (step := self._best_step(frame, placed, foot))]
        if len(steps) == 1 and (place := frame.place_of(leading := steps[0][1])):
            trailing = sum(FEET) - leading
            best = best_place(frame, trailing)
            now, joined = np.abs(frame.tips[[trailing, leading]] @ frame.face[0] - best[0])
            if self._may_move(frame, trailing) and now - joined > WORTH_A_STEP * frame.scale:
                steps.append((0.0, trailing, place))
        return steps

    def _may_move(self, frame: Frame, foot: int) -> bool:
        is_busy = frame.aims[foot] is not None or frame.hooks[foot]
        return not (is_busy or foot in self._state.players or LIMBS[foot] in frame.missing)

    def _best_step(
        self, frame: Frame, placed: Placed, foot: int
    ) -> tuple[float, int, str | Vector] | None:
        if not self._may_move(frame, foot):
            return None
        best = best_place(frame, foot)
        is_held = frame.holds[foot] is not None
        gap = math.dist(face_coordinates(frame, frame.tips[foot]), best)
        if is_held and gap < WORTH_A_STEP * frame.scale:
            return None
        if not (choices := self._choices(frame, placed, foot, best)):
            return None
        costs = step_costs(frame, foot, choices, best)
        gain = math.inf
        if now := self._holding(frame, placed, foot):
            gain = step_costs(frame, foot, [Foothold.of(now, frame)], best)[0] - min(costs)
        if gain <= WORTH_A_STEP * frame.scale:
            return None
        return gain, foot, choices[costs.index(min(costs))].place

    def _choices(self, frame: Frame, placed: Placed, foot: int, best: OnFace) -> list[Foothold]:
        hip = vector(frame.keyjoints[foot])
        up = vector(frame.face[1])
        reach = FURTHEST_STEP * frame.reach.item(foot)
        route = self._wall.route
        found = [
            Foothold(hold.id, vector(placed.carried(hold.grip_point, hold.panel.id)))
            for hold in placed.holds_near(frame.keyjoints[foot], reach)
            if hold.id not in frame.holds[:2] and not foot_refusal(route, hold.panel.id)
        ]
        if self._wall.rocks and not foot_refusal(route, ""):
            found += [Foothold.of(site, frame) for site in self._rock_footholds(frame, foot, best)]
        highest = dot(hip, up) - HIGHEST_STEP * frame.scale
        return [
            each
            for each in found
            if dot(each.point, up) < highest
            and math.dist(hip, each.point) <= reach
            and all(math.dist(point, each.point) > TRIED_NEAR for point in self._state.failed)
        ]

    def _rock_footholds(self, frame: Frame, foot: int, best: OnFace) -> list[ContactSite]:
        """Footholds on rock round the best place. Each takes a millisecond, so they are kept."""
        out = frame.face[2]
        hip = frame.keyjoints[foot]
        found = []
        fresh = MOST_PROBES
        if len(self._state.footholds) > MOST_FOOTHOLDS:
            self._state.footholds.clear()
        gap = math.dist(face_coordinates(frame, frame.tips[foot]), best)
        is_near = frame.holds[foot] and gap < LEFT_BEHIND * frame.scale
        probes = np.add(best, PROBES if is_near else PROBES + WIDE_PROBES)
        origins = probes @ frame.face[:2] + (hip @ out) * out
        for rock in self._wall.rocks:
            for origin in origins:
                if not (hit := rock.cast(origin, -out, FARTHEST_ROCK)):
                    continue
                cell = (rock.id, *np.round((origin - hit[0] * out) / PROBE_CELL).tolist())
                if cell not in self._state.footholds and fresh:
                    fresh -= 1
                    site = on_rock(rock, origin - hit[0] * out, foot=True)
                    grips = self._settings.grips
                    self._state.footholds[cell] = (site, grips.on(foot, site)) if site else None
                foothold = self._state.footholds.get(cell)
                if (
                    foothold
                    and expected_capacity(foothold[1], hip - foothold[0].point, pulling=False)
                    > SOUND
                ):
                    found.append(foothold[0])
        return found

    @staticmethod
    def _holding(frame: Frame, placed: Placed, limb: int) -> ContactSite | None:
        if (place := frame.place_of(limb)) is None:
            return None
        site = site_at(placed, place, limb, frame.hooks[limb] or "edge")
        return site and placed.now(site)

    def _can_spare(self, frame: Frame, placed: Placed, foot: int, shift: Vector = ZERO) -> bool:
        """Whether the other limbs would bear the body without a foot, after a shift."""
        if frame.hold_kinds[sum(FEET) - foot] == "ground":
            return True
        on_jug = self._state.stretched and "jug" in frame.hold_kinds[:2]
        reaching = [hand for hand in HANDS if on_jug and frame.aims[hand] is not None]
        rest = [limb for limb in frame.present(range(4)) if limb not in (foot, *reaching)]
        fresh = self._settings.grips
        grips = []
        for limb in rest:
            if (site := self._holding(frame, placed, limb)) is None:
                return False
            if limb in FEET:
                grips.append(fresh.on(limb, site, frame.hooks[limb] or "edge"))
            else:
                tired = fresh._replace(fingers=fresh.fingers * strength_at(frame.reserves[limb]))
                grips.append(tired.on(limb, site, chalk=frame.chalk[limb]))
        com = frame.com + shift @ frame.face
        body = self._settings.body
        trusted = GRIP_TRUSTED * (body.mass / body.loaded_mass)
        load = unbalanced_load(self._sizes, com, frame.tips[rest], grips, trusted)
        return load < (QUICK_STEP if reaching else BALANCED)
