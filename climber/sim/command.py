"""What a player, a script or an agent asks of one tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from climber.base.terms import Vector

FREE = "free"  # as a twist


@dataclass(frozen=True, kw_only=True)
class Command:
    """One tick's input. The empty command changes nothing: targets and aims stay as they are.

    The fields take effect in this order: ``assist``, ``limp``, ``release``, ``aim``, ``reach``,
    ``grab``, ``chalk``, ``dyno``, ``launch``, ``catch``, ``twist``, ``shift``, ``push``, ``look``,
    ``turn``, ``move``, ``pull_on``, ``jump``, ``clip``.
    """

    shift: Vector = (0.0, 0.0, 0.0)
    """Metres to move all four targets: right, up the face, and away from the face."""

    release: tuple[str, ...] = ()
    """Limbs that let go and hang."""

    aim: Mapping[str, Vector] = field(default_factory=dict)
    """Limbs that let go and point at a place in the world, until they are told otherwise."""

    reach: Mapping[str, str | Vector] = field(default_factory=dict)
    """Limbs that let go, aim at a hold's id or at a point on a surface, and grab on arrival."""

    hook: Mapping[str, str] = field(default_factory=dict)
    """Feet that take what they aim or reach for in this command with the ``heel`` or ``toe``."""

    dyno: Mapping[str, str | Vector] = field(default_factory=dict)
    """One hand or both: sink, launch, fly and catch this hold or point."""

    chalk: tuple[str, ...] = ()
    """Hands that let go and dip into the chalk bag."""

    grab: tuple[str, ...] = ()
    """Aimed limbs that reach for what is within 8 cm of their aim, or hang if nothing is."""

    limp: bool | None = None
    """True switches the joints' muscles off, and False on. The grips stay closed."""

    push: Vector = (0.0, 0.0, 0.0)
    """An outside impulse on the torso, N·s in world axes."""

    move: tuple[float, float] | None = None
    """The stick, right and forward of the view, each -1 to 1. It stays there until moved again."""

    look: tuple[float, float] | None = None
    """The view's heading and pitch, in degrees. Up is positive."""

    turn: tuple[float, float] = (0.0, 0.0)
    """Degrees to add to the view's heading and pitch, as a mouse does."""

    jump: bool = False
    """Whether the button is down. Down in several ticks running is one press."""

    pull_on: bool = False
    """On foot, in the air or on the rope: take the best holds that come in reach within 1 s."""

    clip: bool | str = False
    """Clip the rope to a bolt in reach, or else place a piece. It may name the hand to do that."""

    assist: bool | None = field(default=None, metadata={"optional": True})
    """True switches the foot assist on, and False off. It starts off."""

    twist: float | str | None = field(default=None, metadata={"optional": True})
    """Degrees from square to keep the hips at. Positive brings the right hip to the wall.

    ``"free"`` leaves them to the body, as at the start. None changes nothing.
    """

    charge: bool = field(default=False, metadata={"optional": True})
    """With ``dyno``: it sinks and waits for ``launch``, and its hands close only on ``catch``.

    A deadpoint's hand closes by itself.
    """

    launch: bool = field(default=False, metadata={"optional": True})
    """Launch a charging dyno, from as low as it has sunk."""

    catch: bool = field(default=False, metadata={"optional": True})
    """Close the hands of a charged dyno, for a quarter of a second. It has one such try."""
