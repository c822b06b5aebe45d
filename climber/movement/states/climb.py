"""On holds. The player's orders go straight to the limbs, and only the muscles move the body."""

import math
from dataclasses import dataclass

from climber.base.terms import FEET, HANDS
from climber.base.vectors import UP, length, level_direction
from climber.control.limbs.aims import SNATCH
from climber.movement.animation.gait import SOLE
from climber.movement.context import Context
from climber.movement.moves.bail_out import bail_out
from climber.movement.state import State
from climber.movement.states.ground import Ground
from climber.movement.states.ledge import edge_overhead
from climber.wall.contact_site import ContactSite

LOOKING_TICKS = 15  # between two looks for an edge to mantle over
STANDING_STILL = 0.05  # m/s
STANDING_ROOM = 0.4  # m of floor behind a toe on rock, that make it a ledge to stand on


@dataclass(kw_only=True)
class Climb(State):
    name = "climb"
    edge_near: bool = False  # whether a top edge was within reach when it last looked

    def act(self, context: Context) -> None:
        wall = context.wall
        bail_out(context)
        if (wall.spawn or wall.route.top_out) and self.ticks % LOOKING_TICKS == 0:
            self.edge_near = edge_overhead(context) is not None

    @classmethod
    def caught(cls, context: Context, state: State) -> "Climb | None":
        """A hand has come to the hold that it was reaching for. The body keeps its momentum."""
        aims = context.limbs.state.aims
        tips = context.body.tips
        gaps = {h: math.dist(a.point, tips[h]) for h in HANDS if (a := aims[h]) and a.closing}
        arrived = [hand for hand, gap in gaps.items() if gap < SNATCH]
        if not arrived:
            return None
        standing = [foot for foot, down in zip(FEET, context.animator.planted, strict=True) if down]
        # Against rough rock the feet may never come to rest.
        is_pressed = bool(context.wall.rocks) and length(context.velocity) < STANDING_STILL
        if isinstance(state, Ground) and len(standing) < len(FEET) and not is_pressed:
            return None
        context.switch_to_muscles()
        for hand in arrived:
            if (aim := aims[hand]) and aim.site and aim.grip:
                context.limbs.take(hand, aim.site, aim.grip)
        for aim in filter(None, aims):
            aim.snatching = True
        for foot in standing if isinstance(state, Ground) else ():
            if aims[foot] is None and (
                floor := context.probes.floor_under(tips[foot] + SOLE * UP, 4 * SOLE)
            ):
                site = context.probes.site_on(
                    floor, "ground", tips[foot], floor.normal, floor.normal
                )
                if not context.limbs.refusal(foot, site):
                    context.limbs.take(foot, site, context.limbs.grip_on(foot, site))
        return cls()

    @classmethod
    def holding(cls, context: Context, state: State) -> "Climb | None":
        on = context.anchors.held.any() or context.limbs.state.dyno
        return cls() if on and not context.limp else None

    @classmethod
    def when_over(cls, context: Context, state: State) -> "Climb | None":
        if not state.over:
            return None
        context.target.steered = False
        return cls()

    @staticmethod
    def stood(context: Context, state: State) -> Ground | None:
        """Only the ground or a broad ledge of rock is held, and the hands want nothing."""
        sites = context.anchors.sites
        aims = context.limbs.state.aims
        if sites[0] or sites[1] or aims[0] or aims[1]:
            return None
        if not any(on and _is_floor(context, on) for on in sites):
            return None
        if (floor := context.probes.floor(context.position, 2 * context.standing)) is None:
            return None
        context.switch_to_motor()
        return Ground.start(context, floor)


def _is_floor(context: Context, site: ContactSite) -> bool:
    if site.kind != "rock":
        return site.kind == "ground"
    behind = site.point + STANDING_ROOM * level_direction(context.position - site.point)
    return context.probes.floor_under(behind + SOLE * UP, 4 * SOLE) is not None
