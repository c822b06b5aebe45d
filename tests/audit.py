"""What a list of frames says about the promises of the physics, each as one number."""

import itertools

import numpy as np
from scenes import column

from climber.base.terms import GRAVITY, LIMBS, SEGMENTS, TICK, TICKS_PER_SECOND

HALF_SECOND = TICKS_PER_SECOND // 2
CRASH = 15  # m/s lost in a tick


def _over_half_seconds(totals):
    return totals[HALF_SECOND:] - totals[:-HALF_SECOND]


def residual_share(frames):
    """The ledger's residual at the end, over the gross work of the muscles, or else the motor."""
    last = frames[-1].energy
    motor = np.abs(np.diff([frame.energy.motor_work for frame in frames])).sum()
    return abs(last.residual) / (last.gross_muscle_work or motor)


def overspending(frames, share):
    """The most joules by which cancelling, or both steps together, passed their limit."""
    budget, cancel, pursue = (column(frames, name) for name in ("budget", "cancel", "pursue"))
    return max((cancel - share * budget).max(), (cancel + pursue - budget).max())


def work_over_budget(frames):
    """The most work that a limb did in a tick, over its keyjoint's budget."""
    return (column(frames, "work") / np.maximum(column(frames, "budget"), 1e-9)).max()


def work_over_spending(frames):
    """The most work that the keyjoints did in half a second, over what they spent in it."""
    work = _over_half_seconds(column(frames, "work").sum(axis=1).cumsum())
    spent = _over_half_seconds(
        (column(frames, "cancel") + column(frames, "pursue")).sum(1).cumsum()
    )
    return (work / np.maximum(spent, 1e-9)).max()


def torque_times_turn(frames):
    """The muscles' work, by a sum that shares no code with the ledger."""
    turns = np.diff([frame.joint_angles for frame in frames], axis=0)
    return (turns * [frame.joint_torques for frame in frames[1:]]).sum()


def ghost_force(frames, mass):
    """The largest mean force over half a second that nothing explains, in body weights."""
    forces = column(frames, "hold_forces").sum(axis=1) + column(frames, "contact_force")
    forces += column(frames, "drag") + column(frames, "motor_force") - (0, 0, mass * GRAVITY)
    forces += [frame.rope.force if frame.rope else (0, 0, 0) for frame in frames]
    unexplained = _over_half_seconds(
        forces.cumsum(0) * TICK - mass * column(frames, "com_velocity")
    )
    return np.linalg.norm(unexplained, axis=1).max() / 0.5 / (mass * GRAVITY)


def degrees_past_range(frames, model):
    angles, (lower, upper) = column(frames, "joint_angles"), model.ranges[model.frame_hinges].T
    return np.degrees(np.maximum(angles - upper, lower - angles).max())


def joint_positions(frames):
    """The segments' origins, but for the chest's, which is not a point of the body."""
    chest = slice(len(SEGMENTS), len(SEGMENTS) + 1)
    return np.delete(column(frames, "segment_positions"), chest, axis=1)


def least_clearance(frames, panel):
    """Metres from a panel's face to the nearest joint or tip over it; negative is inside."""
    points = np.concatenate([column(frames, "tips"), joint_positions(frames)], axis=1)
    right, up, out = np.moveaxis((points - panel.origin) @ panel.axes.T, -1, 0)
    over = (np.abs(right) < panel.size[0] / 2 - 0.3) & (up > 0.3) & (up < panel.size[1] - 0.3)
    return np.where(over, out, np.inf).min()


def jolts(frames):
    """At the worst change of state: metres that the centre of mass moved and that its velocity
    does not explain, then the degrees that the trunk and the view turned."""
    worst = np.zeros(3)
    for before, after in itertools.pairwise(frames):
        if before.state != after.state:
            speeds = np.array([before.com_velocity, after.com_velocity]) * TICK
            # Whichever way a wall faces, to slide along it and then stop stays within the ball
            # that has the two velocities at its poles.
            off_middle = np.linalg.norm(after.com - before.com - speeds.mean(axis=0))
            trace = np.trace(after.segment_rotations[0] @ before.segment_rotations[0].T)
            turn = np.degrees(np.arccos(np.clip((trace - 1) / 2, -1, 1)))
            crashed = np.linalg.norm(speeds[1] - speeds[0]) > CRASH * TICK  # and so really spins
            worst = np.maximum(
                worst,
                (
                    off_middle - np.linalg.norm(speeds[1] - speeds[0]) / 2,
                    0.0 if crashed else turn,
                    abs((after.look[0] - before.look[0] + 180) % 360 - 180),
                ),
            )
    return worst


def deepest(frames, wall):
    """The metres by which the centre of mass, or its path in a tick, got inside a still solid."""
    ends = column(frames, "com")
    path = np.linspace(ends[:-1], ends[1:], 12).reshape(-1, 3)
    depths = [
        (panel.extent / 2 - np.abs((path - panel.centre) @ panel.axes.T)).min(axis=1).max()
        for panel in wall.panels
        if panel.motion is None
    ]
    return max([-path[:, 2].min(), *depths])


def is_steep(frame):
    """Whether the climber is on a face that overhangs by more than 15°."""
    return frame.state == "climb" and -frame.face[2, 2] > np.sin(np.radians(15.5))


def straight_arm_share(frames):
    """Of the time that each hand holds a steep face, the share with its elbow within 30°."""
    frames = list(filter(is_steep, frames))
    holding = np.array([[hold is not None for hold in frame.holds[:2]] for frame in frames])
    return (column(frames, "joint_angles")[:, [3, 7]][holding] < np.radians(30)).mean()


def hand_moves(frames):
    """The metres and the frames of each hand move, from letting go to the grab."""
    left_at = {}
    for i, frame in enumerate(frames):
        for event in frame.events:
            if event.limb in LIMBS[:2] and event.kind == "release":
                left_at[event.limb] = i
            elif event.kind == "grab" and event.limb in left_at:
                move, hand = frames[left_at.pop(event.limb) : i + 1], LIMBS.index(event.limb)
                yield np.linalg.norm(move[-1].tips[hand] - move[0].tips[hand]), move


def long_reach_twists(frames):
    """For each steep hand move of over 0.5 m, the most degrees that the hips were from square."""
    moves = (move for metres, move in hand_moves(frames) if metres > 0.5 and is_steep(move[0]))
    return np.array([np.abs(column(move, "hip_twist")).max() for move in moves])
