"""What each of the four limbs is doing: holding, aiming, chalking or flying for a catch."""

import copy
import math
from dataclasses import dataclass, field

from climber.base.algebra import put_row, row
from climber.base.compiled import entry_point
from climber.base.terms import FEET, HANDS, LIMBS, Array, Event
from climber.body.anchors import Anchors
from climber.body.forearms import CHALK_PER_GRAB, Forearm, wear_chalk
from climber.body.grip import HOOKS, Grip
from climber.body.grip_model import Grips
from climber.body.ragdoll import Ragdoll
from climber.body.reserves import tire_muscles
from climber.control.limbs.aims import Aim
from climber.control.limbs.block_messages import explain_block
from climber.control.limbs.deadpoint import plan_deadpoint
from climber.control.limbs.dyno import FLY, LOAD, Dyno, give_with_catch
from climber.control.limbs.flagging import flag_place
from climber.control.limbs.grip_fatigue import (
    COMES_OFF,
    STARTS_SLIPPING,
    tire_forearm,
    update_grips,
)
from climber.control.limbs.lifted_feet import has_no_orders, lift_feet
from climber.control.limbs.slip_messages import explain_slip
from climber.control.rest_poses import CHALK_TICKS
from climber.control.targets.target_pose import TargetPose
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING
from climber.physics.world import World
from climber.wall.contact_site import ContactSite
from climber.wall.hold_names import HoldNames
from climber.wall.placed import Placed
from climber.wall.rules import foot_refusal, match_refusal

LEDGE = 0.5  # the upward part of a bare face's normal, from which a hand's `grab` presses on it
TUCKS_FEET = 0.3  # the sine of the overhang, past which free feet would swing into the ground
FLAG_PAUSE = 15  # ticks after a flagged toe has skidded off


@dataclass
class LimbState:
    """The limbs' aims, forearms and dyno. Plain data, so that a snapshot can copy it."""

    forearms: list[Forearm]
    aims: list[Aim | None] = field(default_factory=lambda: [None] * 4)
    uses: list[str] = field(default_factory=lambda: ["", "", "edge", "edge"])  # of each foot
    chalking: list[int] = field(default_factory=lambda: [0, 0])  # ticks left
    chalk_dips: int | None = None  # left in the bag, if they are limited
    dyno: Dyno | None = None
    flag: int | None = None  # the foot that flags, which nobody has ordered
    flag_pause: float = 0  # ticks until a foot may flag again


class Limbs:
    """Carries out each limb's orders, and notices when it arrives or slips."""

    def __init__(
        self,
        world: World,
        ragdoll: Ragdoll,
        target: TargetPose,
        state: LimbState,
        grips: Grips,
        events: list[Event],
    ) -> None:
        self.state = state
        self._panels = world.moving_panels
        self._ragdoll = ragdoll
        self._target = target
        self._grips = grips
        self.missing = tuple(map(LIMBS.index, ragdoll.model.missing))
        self._events = events
        self._names = HoldNames(world.wall)
        self._footless = world.wall.route.footless

    @property
    def placed(self) -> Placed:
        """The wall as it stands now."""
        return self._panels.placed

    def save(self) -> LimbState:
        return copy.deepcopy(self.state)

    def restore(self, state: LimbState) -> None:
        self.state = copy.deepcopy(state)

    def grip_on(self, limb: int, site: ContactSite) -> Grip:
        if limb in FEET:
            return self._grips.on(limb, site, self.state.uses[limb])
        return self._grips.on(limb, site, chalk=self.state.forearms[limb].chalk)

    def change_fingers(self, fingers: float) -> None:
        """Give the hands another strength, also on what they hold or aim for just now."""
        self._grips = self._grips._replace(fingers=fingers)
        anchors = self._ragdoll.anchors
        weight = self._ragdoll.model.own_weight
        for hand in HANDS:
            if site := anchors.sites[hand]:
                grip = self.grip_on(hand, site)
                anchors.fresh_limits[hand] = grip.limits * weight
                anchors.holding[hand] = grip.strength * weight
            elif (aim := self.state.aims[hand]) and aim.site:
                aim.grip = self.grip_on(hand, aim.site)

    def release(self, limb: int, use: str = "edge", why: str = "release", detail: str = "") -> None:
        """Let go and hang. A foot gets ready for its next use."""
        limb_state = self.state
        ragdoll = self._ragdoll
        limb_state.aims[limb] = None
        if limb == limb_state.flag:
            limb_state.flag = None
        if site := ragdoll.anchors.sites[limb]:
            ragdoll.let_go(limb)
            self._events.append(Event(why, LIMBS[limb], site.id, detail))
        if limb in HANDS:
            limb_state.chalking[limb] = 0
        elif use != limb_state.uses[limb]:
            limb_state.uses[limb] = use
            self._target.hooked[limb] = use in HOOKS
            ragdoll.set_foot_tip(limb, use == "heel")
            self._target.body.on_heel[limb] = use == "heel"
            self._target.refit()

    def drop(self, limb: int) -> None:
        """Let go by the player's order. A foot that was flagging hangs until a hand next grabs."""
        if limb == self.state.flag:
            self.state.flag_pause = math.inf
        self.release(limb)

    def refusal(self, limb: int, site: ContactSite) -> str:
        """What keeps a limb from a contact site just now, such as a rule; or "" if nothing does."""
        wall = self.placed.wall
        limb_state = self.state
        if limb in self.missing:
            return "the climber has none"
        if limb in FEET:
            return foot_refusal(wall.route, site.panel)
        other = 1 - limb
        aim = limb_state.aims[other]
        taken = [aim.site if aim and aim.closing else self._ragdoll.anchors.sites[other]]
        if limb_state.dyno and not self.flying:  # it may yet be called off, so both holds are taken
            taken.append(limb_state.dyno.catches.get(other))
        is_match = site.marked and any(t and t.marked and t.id == site.id for t in taken)
        return match_refusal(wall, site.id) if is_match else ""

    def refuse(self, limb: int, site: ContactSite, why: str) -> None:
        """Report an order that breaks a rule. A limb that was only pointing there hangs."""
        who = LIMBS[limb].replace("_", " ")
        what = self._names.of_site(site)
        detail = f"The {who} may not take {what}: {why}."
        self._events.append(Event("refused", LIMBS[limb], site.id, detail))
        if (aim := self.state.aims[limb]) and not (aim.closing or aim.idle):
            self.release(limb)

    def aim(self, limb: int, point: Array, use: str) -> None:
        """Let go, and point a limb at a place until further orders."""
        if limb in self.missing:
            return
        self.release(limb, use)
        placed = self.placed
        site = placed.site_near(point, limb in FEET, hooked=use != "edge")
        # A hand let go over bare wall has missed, unless the wall there is a ledge.
        bare = site and site.kind == "face" and limb in HANDS
        if site and bare and placed.now(site).surface_axes[2, 2] < LEDGE:
            site = None
        grip = self.grip_on(limb, site) if site else None
        self.state.aims[limb] = Aim(point, site, grip)

    def reach(self, limb: int, site: ContactSite, use: str) -> None:
        """Let go, and send a limb to take a site, unless it is on it or on its way there."""
        if limb in self.missing:
            return
        aim = self.state.aims[limb]
        held = self._ragdoll.anchors.sites[limb]
        present = aim.site if aim and aim.closing else held
        same_use = limb in HANDS or use == self.state.uses[limb]
        if present and site.marked and present.marked and present.id == site.id and same_use:
            return
        self.release(limb, use)
        self.state.aims[limb] = Aim(site.point, site, self.grip_on(limb, site))
        self.grab(limb)

    def grab(self, limb: int) -> None:
        """Have an aimed limb take what it is aimed at, or hang if that is nothing."""
        aims = self.state.aims
        ragdoll = self._ragdoll
        if (aim := aims[limb]) is None or aim.closing:
            return
        if aim.site is None:
            self.release(limb)
            return
        taken = [*ragdoll.anchors.points[ragdoll.anchors.held]]
        taken += [other.point for other in aims if other and other.closing]
        aim.close(limb, self.placed, taken, ragdoll.model.scale)

    def refuse_missing(self, limb: int) -> None:
        detail = f"The climber has no {LIMBS[limb].replace('_', ' ')}."
        self._events.append(Event("refused", LIMBS[limb], "", detail))

    def chalk(self, hand: int) -> None:
        dips = self.state.chalk_dips
        if dips is not None and dips <= bool(self.state.chalking[1 - hand]):
            self._events.append(Event("refused", LIMBS[hand], "", "The chalk bag is empty."))
            return
        self.release(hand)
        self.state.chalking[hand] = CHALK_TICKS

    def start_dyno(self, catches: dict[int, ContactSite], timed: bool = False) -> None:
        if self.state.dyno is None and self._ragdoll.anchors.held.any():
            self.update_targets()
            dyno = plan_deadpoint(self._ragdoll, self._target, self.placed, catches) or Dyno(
                catches
            )
            dyno.load(self._ragdoll, self._target, self.placed)
            if timed:
                dyno.ask_for_timing()
            self.state.dyno = dyno

    def relax(self) -> None:
        """Cancel every aim, chalking, flag and dyno. The anchors stay."""
        if self.state.flag is not None:
            self.release(self.state.flag)
        self.state.aims[:] = [None] * 4
        self.state.chalking[:] = [0, 0]
        self.state.dyno = None

    def update_targets(self) -> None:
        """Give the target pose each limb's present mode and goal."""
        anchors = self._ragdoll.anchors
        target = self._target
        aims = self.state.aims
        aimed = 0
        for limb, aim in enumerate(aims) if any(aims) else ():
            if aim:
                target.goals[limb] = aim.point
                target.snatching[limb] = aim.snatching
                target.flagging[limb] = aim.flagging
                aimed = aimed | 1 << limb
        if _set_goals(target, anchors, aimed):
            for limb, aim in enumerate(aims):
                mode = ANCHORED if anchors.held[limb] else AIMED if aim else HANGING
                target.set_limb(limb, mode, target.goals[limb], self._ragdoll.body.pose)

    def before_tick(self) -> None:
        """Move a dyno on, keep free feet off the ground, and update the target pose's goals."""
        if dyno := self.state.dyno:
            phase = dyno.phase
            for limb in dyno.advance(self._ragdoll, self._target, self.placed):
                self.release(limb)
            if dyno.phase == FLY and phase != FLY:
                self._events.append(Event("launch"))
                for hand, site in dyno.catches.items():
                    self.reach(hand, site, "")
                    if aim := self.state.aims[hand]:
                        aim.snatching = True
            if dyno.over:
                self._end_dyno(dyno)
        if not self._footless:
            self._update_flag()
        if self._footless or -self._target.face[2, 2] > TUCKS_FEET:
            lift_feet(self._ragdoll, self._target, self.state.aims, not self._footless)
        self.update_targets()

    def _end_dyno(self, dyno: Dyno) -> None:
        """End one that has not been caught. Open hands give up their hold."""
        self.state.dyno = None
        if dyno.phase == FLY and (dyno.is_open_handed or dyno.passed_at is not None):
            for hand in dyno.catches:
                if self.state.aims[hand]:
                    self.release(hand)
            if why := dyno.mistiming():
                self._events.append(Event("mistimed", detail=why))

    @property
    def flying(self) -> bool:
        """Whether a dyno is past its load, and steers the trunk."""
        return self.state.dyno is not None and self.state.dyno.steers

    def after_tick(self, tiring: bool) -> None:
        """Tire the forearms, drop the limbs that slip, and close those that have arrived."""
        ragdoll = self._ragdoll
        limb_state = self.state
        anchors = self._ragdoll.anchors
        left, right = limb_state.forearms
        if tiring:
            tire_muscles(ragdoll.reserves, ragdoll.model, ragdoll.tick_totals)
        flags = update_grips(anchors, ragdoll.meter, left, right, tiring)
        if any(limb_state.chalking):
            self._go_on_chalking()
        for limb, aim in enumerate(limb_state.aims) if flags or any(limb_state.aims) else ():
            if site := anchors.sites[limb]:
                if flags & COMES_OFF << limb and limb == limb_state.flag:
                    self.release(limb)
                    limb_state.flag_pause = FLAG_PAUSE
                elif flags & COMES_OFF << limb:
                    detail = explain_slip(anchors, limb, limb_state.uses[limb], self._names)
                    self.release(limb, why="slip", detail=detail)
                elif flags & STARTS_SLIPPING << limb and limb != limb_state.flag:
                    self._events.append(Event("slipping", LIMBS[limb], site.id))
            elif aim and aim.site and aim.grip:
                aim.track(self.placed)
                tip = ragdoll.body.tips[limb].tolist()
                passing = limb in HANDS or not any(anchors.sites[2:])
                if aim.arrived(tip, not any(anchors.sites), passing):
                    dyno = limb_state.dyno
                    if dyno and dyno.is_open_handed and limb in dyno.catches:
                        dyno.passed_at = dyno.ticks
                    else:
                        self.take(limb, aim.site, aim.grip)
                elif aim.has_just_stalled and not aim.idle:
                    detail = explain_block(ragdoll, self._target, limb, aim, self._names)
                    self._events.append(Event("blocked", LIMBS[limb], aim.site.id, detail))

    def rest(self, tiring: bool) -> None:
        """A tick on foot, in which the forearms recover and the aims keep up with their holds."""
        if tiring:
            tire_muscles(self._ragdoll.reserves, self._ragdoll.model, self._ragdoll.tick_totals)
        for hand, forearm in enumerate(self.state.forearms):
            tire_forearm(self._ragdoll.anchors, self._ragdoll.meter, forearm, hand, tiring)
        self._go_on_chalking()
        for aim in filter(None, self.state.aims):
            aim.track(self.placed)

    def take(self, limb: int, site: ContactSite, grip: Grip) -> None:
        """Anchor a limb where its tip is."""
        if limb in self.missing:
            return
        limb_state = self.state
        ragdoll = self._ragdoll
        caught = limb in HANDS and limb_state.dyno and limb_state.dyno.phase != LOAD
        thrown = limb in HANDS and (aim := limb_state.aims[limb]) and aim.snatching
        ragdoll.grab(limb, site, grip)
        limb_state.aims[limb] = None
        if limb in HANDS:
            wear_chalk(limb_state.forearms[limb], CHALK_PER_GRAB)
            limb_state.flag_pause = 0
        if caught:
            limb_state.dyno = None
        self._target.face_holds(ragdoll.anchors)
        if thrown and not ragdoll.anchors.held[2:].any():
            self.update_targets()
            give_with_catch(ragdoll, self._target)
        self._events.append(Event("grab", LIMBS[limb], site.id))

    def _update_flag(self) -> None:
        """Flag a foot with no orders while one hand and the other foot are on, and no longer."""
        state = self.state
        left, right, *feet = self._ragdoll.anchors.held.tolist()
        one_handed = left != right and not state.dyno and not self._target.steered
        if state.flag_pause:
            state.flag_pause -= 1
        elif state.flag is not None:
            if not (one_handed and feet[3 - state.flag]):
                self.release(state.flag)
        elif one_handed and feet[0] != feet[1] and has_no_orders(state.aims[free := 2 + feet[0]]):
            place = flag_place(self._ragdoll, self._target, int(right), free)
            site = None if place is None else self.placed.site_near(place, foot=True)
            if site and not self.refusal(free, site):
                self.reach(free, site, "edge")
                state.flag = free
                if aim := state.aims[free]:
                    aim.idle = aim.flagging = aim.snatching = True

    def _go_on_chalking(self) -> None:
        for hand in HANDS:
            if self.state.chalking[hand]:
                self.state.chalking[hand] -= 1
                if not self.state.chalking[hand]:
                    self.state.forearms[hand].chalk = 1.0
                    if self.state.chalk_dips:
                        self.state.chalk_dips -= 1
                    self._events.append(Event("chalked", LIMBS[hand]))


@entry_point
def _set_goals(target: TargetPose, anchors: Anchors, aimed: int) -> bool:
    """Set each limb's goal to its anchor, unless its bit of ``aimed`` is set.

    It returns whether any limb has a new mode.
    """
    changed = False
    for limb in range(4):
        aiming = aimed >> limb & 1
        if not aiming:
            put_row(target.goals, limb, row(anchors.points, limb))
        mode = ANCHORED if anchors.held[limb] else AIMED if aiming else HANGING
        changed |= mode != target.modes[limb]
    return changed
