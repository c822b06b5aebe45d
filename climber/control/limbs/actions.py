"""What each of the four limbs is doing: holding, aiming, chalking or flying for a catch."""

from dataclasses import dataclass, field

from climber.base.algebra import put_row, row
from climber.base.compiled import entry_point
from climber.base.terms import FEET, HANDS, LIMBS, Array, Event
from climber.body.anchors import Anchors
from climber.body.forearms import CHALK_PER_GRAB, Forearm, rub
from climber.body.grip import HOOKS, Grip, foot_grip, hand_grip
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.aims import Aim
from climber.control.limbs.dyno import FLY, LOAD, Dyno
from climber.control.limbs.footless import lift_feet
from climber.control.limbs.grip_fatigue import COMES_OFF, STARTS_SLIPPING, take_toll, tire
from climber.control.limbs.slip_messages import explain_slip
from climber.control.targets.rest_poses import CHALK_TICKS
from climber.control.targets.target_pose import Stance
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING
from climber.wall.contact_site import ContactSite
from climber.wall.rules import foot_refusal, match_refusal

LEDGE = 0.5  # the upward part of a bare face's normal, from which a hand's `grab` presses on it


@dataclass
class Doings:
    """Plain data, so that a snapshot can copy it."""

    forearms: list[Forearm]
    aims: list[Aim | None] = field(default_factory=lambda: [None] * 4)
    uses: list[str] = field(default_factory=lambda: ["", "", "edge", "edge"])  # of each foot
    chalking: list[int] = field(default_factory=lambda: [0, 0])  # ticks left
    dyno: Dyno | None = None


class Limbs:
    def __init__(self, ragdoll: Ragdoll, stance: Stance, doings: Doings, fingers: float) -> None:
        self._ragdoll, self._stance, self._fingers = ragdoll, stance, fingers
        self.doings = doings
        self.events: list[Event] = []
        self._footless = ragdoll.structures.placed.wall.route.footless

    def resume(self, doings: Doings) -> None:
        """Start from a state."""
        self.doings = doings
        for foot in FEET:
            self._ragdoll.lead_with(foot, doings.uses[foot] == "heel")

    def grip_on(self, limb: int, site: ContactSite) -> Grip:
        if limb in FEET:
            return foot_grip(site, self.doings.uses[limb])
        return hand_grip(site, self._fingers, self.doings.forearms[limb].chalk)

    def change_fingers(self, fingers: float) -> None:
        """Give the hands another strength, also on what they hold or aim for just now."""
        self._fingers, anchors, weight = fingers, self._ragdoll.anchors, self._ragdoll.weight
        for hand in HANDS:
            if site := anchors.sites[hand]:
                grip = self.grip_on(hand, site)
                anchors.fresh_limits[hand] = grip.limits * weight
                anchors.holding[hand] = grip.strength * weight
            elif (aim := self.doings.aims[hand]) and aim.site:
                aim.grip = self.grip_on(hand, aim.site)

    def release(self, limb: int, use: str = "edge", why: str = "release", detail: str = "") -> None:
        """Let go and hang. A foot gets ready for its next use."""
        doings, ragdoll = self.doings, self._ragdoll
        doings.aims[limb] = None
        if site := ragdoll.anchors.sites[limb]:
            ragdoll.let_go(limb)
            self.events.append(Event(why, LIMBS[limb], site.id, detail))
        if limb in HANDS:
            doings.chalking[limb] = 0
        elif use != doings.uses[limb]:
            doings.uses[limb], self._stance.hooked[limb] = use, use in HOOKS
            ragdoll.lead_with(limb, use == "heel")
            self._stance.refit()

    def refusal(self, limb: int, site: ContactSite) -> str:
        """Why the route's rules keep a limb from a contact site just now, or "" if they do not."""
        wall, doings = self._ragdoll.structures.placed.wall, self.doings
        if limb in FEET:
            return foot_refusal(wall.route, site.panel)
        other = 1 - limb
        aim = doings.aims[other]
        taken = [aim.site if aim and aim.closing else self._ragdoll.anchors.sites[other]]
        if doings.dyno and not self.flying:  # it may yet be called off, so both holds are taken
            taken.append(doings.dyno.catches.get(other))
        is_match = site.marked and any(t and t.marked and t.id == site.id for t in taken)
        return match_refusal(wall, site.id) if is_match else ""

    def refuse(self, limb: int, site: ContactSite, why: str) -> None:
        """Report an order that breaks a rule. A limb that was only pointing there hangs."""
        who = LIMBS[limb].replace("_", " ")
        what = f"hold {site.id!r}" if site.marked else f"the {site.kind}"
        detail = f"The {who} may not take {what}: {why}."
        self.events.append(Event("refused", LIMBS[limb], site.id, detail))
        if (aim := self.doings.aims[limb]) and not (aim.closing or aim.idle):
            self.release(limb)

    def aim(self, limb: int, point: Array, use: str) -> None:
        self.release(limb, use)
        placed = self._ragdoll.structures.placed
        site = placed.site_near(point, limb in FEET, hooked=use != "edge")
        # A hand let go over bare wall has missed, unless the wall there is a ledge.
        bare = site and site.kind == "face" and limb in HANDS
        if site and bare and placed.now(site).axes[2, 2] < LEDGE:
            site = None
        grip = self.grip_on(limb, site) if site else None
        self.doings.aims[limb] = Aim(point, site, grip)

    def reach(self, limb: int, site: ContactSite, use: str) -> None:
        aim, held = self.doings.aims[limb], self._ragdoll.anchors.sites[limb]
        present = aim.site if aim and aim.closing else held
        same_use = limb in HANDS or use == self.doings.uses[limb]
        if present and site.marked and present.marked and present.id == site.id and same_use:
            return
        self.release(limb, use)
        self.doings.aims[limb] = Aim(site.point, site, self.grip_on(limb, site))
        self.grab(limb)

    def grab(self, limb: int) -> None:
        """Have an aimed limb take what it is aimed at, or hang if that is nothing."""
        aims, ragdoll = self.doings.aims, self._ragdoll
        if (aim := aims[limb]) is None or aim.closing:
            return
        if aim.site is None:
            self.release(limb)
            return
        taken = [*ragdoll.anchors.points[ragdoll.anchors.held]]
        taken += [other.point for other in aims if other and other.closing]
        aim.close(limb, ragdoll.structures.placed, taken, ragdoll.skeleton.scale)

    def chalk(self, hand: int) -> None:
        self.release(hand)
        self.doings.chalking[hand] = CHALK_TICKS

    def start_dyno(self, catches: dict[int, ContactSite]) -> None:
        if self.doings.dyno is None and self._ragdoll.anchors.held.any():
            self.doings.dyno = Dyno(catches)
            self.tell_stance()
            self.doings.dyno.load(self._ragdoll, self._stance)

    def relax(self) -> None:
        """Give up everything but the anchors."""
        self.doings.aims[:], self.doings.chalking[:], self.doings.dyno = [None] * 4, [0, 0], None

    def tell_stance(self) -> None:
        anchors, stance, aims, aimed = self._ragdoll.anchors, self._stance, self.doings.aims, 0
        for limb, aim in enumerate(aims) if any(aims) else ():
            if aim:
                stance.goals[limb], aimed = aim.point, aimed | 1 << limb
        if _set_goals(stance, anchors, aimed):
            for limb, aim in enumerate(aims):
                mode = ANCHORED if anchors.held[limb] else AIMED if aim else HANGING
                stance.set_limb(limb, mode, stance.goals[limb], self._ragdoll.body.pose)

    def before_tick(self) -> None:
        if dyno := self.doings.dyno:
            phase = dyno.phase
            for limb in dyno.advance(self._ragdoll, self._stance):
                self.release(limb)
            if dyno.phase == FLY and phase != FLY:
                self.events.append(Event("launch"))
                for hand, site in dyno.catches.items():
                    self.reach(hand, site, "")
                    if aim := self.doings.aims[hand]:
                        aim.snatching = True
            if dyno.over:
                self.doings.dyno = None
        if self._footless:
            lift_feet(self._ragdoll, self._stance.face, self.doings.aims)
        self.tell_stance()

    @property
    def flying(self) -> bool:
        """Whether a dyno has the trunk."""
        return self.doings.dyno is not None and self.doings.dyno.phase != LOAD

    def after_tick(self, tiring: bool) -> None:
        """Tire the forearms, drop the limbs that slip, and close those that have arrived."""
        ragdoll, doings, anchors = self._ragdoll, self.doings, self._ragdoll.anchors
        left, right = doings.forearms
        news = take_toll(anchors, ragdoll.meter, left, right, tiring)
        if any(doings.chalking):
            self._go_on_chalking()
        for limb, aim in enumerate(doings.aims) if news or any(doings.aims) else ():
            if site := anchors.sites[limb]:
                if news & COMES_OFF << limb:
                    detail = explain_slip(anchors, limb, doings.uses[limb])
                    self.release(limb, why="slip", detail=detail)
                elif news & STARTS_SLIPPING << limb:
                    self.events.append(Event("slipping", LIMBS[limb], site.id))
            elif aim and aim.site and aim.grip:
                aim.track(ragdoll.structures.placed)
                tip = ragdoll.body.tips[limb].tolist()
                if aim.arrived(tip, not any(anchors.sites), limb in HANDS):
                    self.take(limb, aim.site, aim.grip)

    def rest(self, tiring: bool) -> None:
        """A tick on foot, in which the forearms recover and the aims keep up with their holds."""
        for hand, forearm in enumerate(self.doings.forearms):
            tire(self._ragdoll.anchors, self._ragdoll.body, forearm, hand, tiring)
        self._go_on_chalking()
        for aim in filter(None, self.doings.aims):
            aim.track(self._ragdoll.structures.placed)

    def take(self, limb: int, site: ContactSite, grip: Grip) -> None:
        """Anchor a limb where its tip is."""
        doings, ragdoll = self.doings, self._ragdoll
        caught = self.flying and limb in HANDS
        ragdoll.grab(limb, site, grip)
        doings.aims[limb] = None
        if limb in HANDS:
            rub(doings.forearms[limb], CHALK_PER_GRAB)
        if caught:
            doings.dyno = None
        self._stance.face_holds(ragdoll.anchors)
        self.events.append(Event("grab", LIMBS[limb], site.id))

    def _go_on_chalking(self) -> None:
        for hand in HANDS:
            if self.doings.chalking[hand]:
                self.doings.chalking[hand] -= 1
                if not self.doings.chalking[hand]:
                    self.doings.forearms[hand].chalk = 1.0
                    self.events.append(Event("chalked", LIMBS[hand]))


@entry_point
def _set_goals(stance: Stance, anchors: Anchors, aimed: int) -> bool:
    """Those of the limbs whose bits are not set. It says whether any limb has a new mode."""
    changed = False
    for limb in range(4):
        aiming = aimed >> limb & 1
        if not aiming:
            put_row(stance.goals, limb, row(anchors.points, limb))
        mode = ANCHORED if anchors.held[limb] else AIMED if aiming else HANGING
        changed |= mode != stance.modes[limb]
    return changed
