"""Interpolation between the frames of two ticks."""

from dataclasses import replace

from climber.base.terms import Array
from climber.sim.frame import Frame


def blend(before: Frame, after: Frame, share: float) -> Frame:
    """The frame a ``share`` of the way from one tick to the next. Other fields are the later's."""

    def between(first: Array, second: Array) -> Array:
        return first + share * (second - first)

    turns = between(before.segment_rotations, after.segment_rotations)
    # One Newton step toward the nearest rotation is ample for a tick's worth of turning.
    turns = 1.5 * turns - 0.5 * turns @ turns.transpose(0, 2, 1) @ turns
    return replace(
        after,
        t=before.t + share * (after.t - before.t),
        segment_positions=between(before.segment_positions, after.segment_positions),
        segment_rotations=turns,
        com=between(before.com, after.com),
        keyjoints=between(before.keyjoints, after.keyjoints),
        targets=between(before.targets, after.targets),
        tips=between(before.tips, after.tips),
        panel_rotations=between(before.panel_rotations, after.panel_rotations),
        panel_shifts=between(before.panel_shifts, after.panel_shifts),
        look=_turned(before.look, after.look, share, 0),
        sentries=_turned(before.sentries, after.sentries, share, 3),
    )


def _turned(first: Array, second: Array, share: float, heading: int) -> Array:
    """Interpolate two arrays whose column ``heading`` is degrees, which go the short way round."""
    if not second.size:
        return second
    change = second - first
    change[..., heading] = (change[..., heading] + 180) % 360 - 180
    return first + share * change
