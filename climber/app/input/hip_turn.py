"""Turns the keys for a hip into ``Command.twist``, and frees the hips after the move."""

import math

from climber.base.terms import HANDS, LIMBS, TICK, Array
from climber.sim.command import FREE
from climber.sim.frame import Frame
from climber.sim.stick_rates import TURN_SPEED

MOST_TURN = 90.0  # degrees from square
NEARLY_SQUARE = 15.0  # degrees, within which hips that are turned back are left to the body
SAME_PLACE = 0.1  # m


class HipTurn:
    """A turn grows while its key is down, and stays until a hand has taken its next hold."""

    def __init__(self) -> None:
        self.direction = 0.0  # of the key that is down: -1 for the left hip, and 1 for the right
        self._last_direction = 0.0
        self._degrees = 0.0  # as last asked for
        self._turning_back = False  # whether this press began toward square
        self._move_made = False  # whether a hand has taken a hold since this press began
        self._squaring = False  # whether freed hips are on their way back
        self._places: dict[int, Array] = {}  # where each hand last held on

    def twist(self, frame: Frame) -> float | str | None:
        """The ``twist`` for the tick after a frame. Call it once a tick."""
        direction = self.direction if frame.state == "climb" else 0.0
        previous = self._last_direction
        self._last_direction = direction
        self._notice_moves(frame)
        if direction:
            if direction != previous:
                self._begin(frame, direction)
            before = self._degrees
            self._degrees = min(max(before + direction * TURN_SPEED * TICK, -MOST_TURN), MOST_TURN)
            return None if self._degrees == before and frame.twist is not None else self._degrees
        if frame.twist is None:
            return FREE if self._resumes_squaring(frame) else None
        # If the key comes up while a hand is already on its next move, the turn lasts that move.
        moving_on = previous and any(frame.aims[hand] is not None for hand in HANDS)
        least = min(abs(frame.twist), abs(frame.hip_twist))
        squared = previous and self._turning_back and least < NEARLY_SQUARE
        self._squaring = bool((self._move_made and not moving_on) or squared)
        self._move_made = False
        return FREE if self._squaring or frame.state != "climb" else None

    def _resumes_squaring(self, frame: Frame) -> bool:
        """Freed hips come back to square, but a step stops them. So free them again after it."""
        self._move_made = False
        if abs(frame.hip_twist) < NEARLY_SQUARE or not all(frame.holds[hand] for hand in HANDS):
            self._squaring = False
        return self._squaring and any(event.kind == "grab" for event in frame.events)

    def _begin(self, frame: Frame, direction: float) -> None:
        """Start from where the hips are, or from an earlier turn that they are still following."""
        self._degrees = frame.hip_twist
        if frame.twist is not None and direction * (frame.twist - frame.hip_twist) > 0:
            self._degrees = frame.twist
        self._turning_back = direction * self._degrees < 0 and frame.twist is not None
        self._move_made = False

    def _notice_moves(self, frame: Frame) -> None:
        """A hand that goes back to where it was, as after chalking, has made no move."""
        for hand in HANDS:
            if frame.holds[hand]:
                place = frame.tips[hand]
                grabbed = any(e.kind == "grab" and e.limb == LIMBS[hand] for e in frame.events)
                before = self._places.get(hand)
                if grabbed and (before is None or math.dist(before, place) > SAME_PLACE):
                    self._move_made = True
                self._places[hand] = place
