"""Updates the target pose once a tick: aims, leans, turns and hangs."""

from climber.base.terms import FEET
from climber.body.dynamics import BodyState
from climber.control.targets.hanging import hang, tuck
from climber.control.targets.ik_step import move_limbs
from climber.control.targets.leaning import detect_stuck_limbs, find_leaning_limbs, reseed_limb
from climber.control.targets.posture import adjust, lean, relax
from climber.control.targets.target_pose import TargetPose
from climber.control.whole_body.ik import AIMED, ANCHORED
from climber.control.whole_body.moving_frame import MovingFrame

TUCKS = 0.2  # the sine of the overhang, past which a hanging body cannot lean on the wall


def update_target_pose(
    target: TargetPose, real: BodyState, frame: MovingFrame, flying: bool = False
) -> None:
    """Move it on by one tick. In flight it follows the real body."""
    modes = target.modes.tolist()
    aiming = AIMED in modes
    falling = not flying and ANCHORED not in modes
    flying = flying or falling
    if flying:
        pose = real.pose.copy()
        if falling:  # or the spine would stay wherever a fall or the rope had bent it
            pose[7 + target.model.trunk_hinges] = target.rest.climbing[target.model.trunk_hinges]
        target.adopt(pose, limbs=target.modes == ANCHORED)
    if aiming:
        for limb, mode in enumerate(modes):
            if mode == AIMED:
                reseed_limb(target, limb)
        detect_stuck_limbs(target, real, frame)
    hanging = not flying and target.hanging and not _is_stepping(target)
    if hanging:
        hang(target, real)
    elif (settling := target.settling) or aiming:
        move_limbs(target)
        if settling:
            target.settling = settling - 1
    if flying:
        return
    if aiming and find_leaning_limbs(target, real):
        is_steep = -target.face[2, 2] > TUCKS
        if is_steep and target.hanging and not target.leaning[:2].any():
            tuck(target)
        else:
            lean(target, real)
    elif hanging or target.steered:
        target.posture.ticks = 0
        target.posture.pulling[:] = False
    elif target.posture.ticks:
        adjust(target, real)
    elif any(target.posture.pulling.tolist()) or (target.twist_is_set and target.posture.is_stale):
        relax(target)


def _is_stepping(target: TargetPose) -> bool:
    """Whether a foot is aimed, other than for balance or to keep it off the ground."""
    return any(target.modes[foot] == AIMED and not target.flagging[foot] for foot in FEET)
