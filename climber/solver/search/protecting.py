"""When the search stops to clip a bolt or to place a piece, and how it does that."""

from climber.base.terms import LIMBS
from climber.sim.frame import Frame
from climber.solver.model.sites import OFF
from climber.solver.search.rollout import MoveFailedError, Rollout
from climber.solver.search.technique import await_grab, settle, take_rest_position
from climber.wall.model import Wall

RUN_OUT = 3.2  # m from the last clip up to the harness, at which a piece is due
BOLT_AHEAD = 2.0  # m over the harness, within which a bolt is waited for instead
MOST_CLIP_TICKS = 420


def wants_clip(wall: Wall, frame: Frame) -> bool:
    """Whether a clip by hand can be made now, and is worth its time."""
    if (rope := frame.rope) is None or not wall.rope.by_hand:
        return False
    if rope.in_reach or not rope.can_place:
        return bool(rope.in_reach)
    x, _, z = rope.harness
    last = rope.clip_point(rope.clipped[-1], wall.bolts)[2] if rope.clipped else 0.0
    points = (bolt.point for bolt in wall.bolts)
    ahead = (0 < at[2] - z < BOLT_AHEAD and abs(at[0] - x) < 1 for at in points)
    return z - last > RUN_OUT and not any(ahead)


def clip_with(rollout: Rollout, hand: int) -> None:
    """Hang from the other hand, clip, and take the hold again."""
    site = rollout.on[hand]
    before = rollout.frame.rope
    take_rest_position(rollout, hand)
    rollout.add_line(clip=LIMBS[hand])
    for _ in range(MOST_CLIP_TICKS):
        if (rope := rollout.step().rope) is None or not rope.clipping:
            break
    if rope is None or before is None or rope.clipped == before.clipped:
        raise MoveFailedError("The clip could not be made.")
    if site != OFF:
        await_grab(rollout, hand, site)
    settle(rollout)
