"""The moves at hand in each state, as the HUD lists them: the keys, and what they do."""

from climber.sim.frame import Frame, RopeState
from climber.wall.model import Wall

_WASD = "{move}"
_IN_THE_AIR = ((_WASD, "Steer"), ("{pull_on}", "Catch a hold"))
_MOVES = {
    "climb": (
        ("{turn}", "Turn a hip in"),
        ("{dyno}", "Dyno"),
        ("{deadpoint}", "One-handed"),
        ("{chalk}", "Chalk"),
        ("{hint}", "Hint (no medal)"),
    ),
    "ground": ((_WASD, "Run"), ("{jump}", "Jump"), ("{pull_on}", "Pull on")),
    "jump": _IN_THE_AIR,
    "fall": _IN_THE_AIR,
    "wall_run": (("{jump}", "Jump off"), ("{pull_on}", "Catch a hold")),
    "wall_climb": (("{pull_on}", "Catch a hold"),),
    "wall_cling": (("Mouse", "Choose a side"), ("{jump}", "Wall jump")),
    "ledge": (("{up} {jump}", "Muscle up"), ("{left} {right}", "Shimmy"), ("{down}", "Drop")),
    "cover": (("{up}", "Hold, to stay"), ("{left} {right}", "Shuffle, peek")),
}
WORTH_A_PIECE = 2.0  # m above the last clip or the ground
_PRACTICE = (("{rewind}", "Rewind"),)
_ALWAYS = (("{restart}", "Restart"), ("{help}", "Controls"))


def moves_at_hand(frame: Frame, *, course: bool, practice: bool) -> tuple[tuple[str, str], ...]:
    """The keys and the name of each move that is open. Keys are actions' names in braces."""
    off = (("{jump_off}", "Jump off"),) if course and frame.state == "climb" else ()
    bolt = (("{checkpoint}", "Back to the last clip"),) if frame.rope and frame.rope.clipped else ()
    moves = [move for move in _MOVES.get(frame.state, ()) if not (course and move[0] == "{hint}")]
    if frame.rope and frame.rope.hanging and frame.state == "ragdoll":
        moves.append(("{down}", "Lower off"))
    return (*moves, *off, *bolt, *(_PRACTICE if practice else ()), *_ALWAYS)


def prompt(frame: Frame, wall: Wall) -> tuple[str, str] | None:
    """The keys and the name of the move to show beside the climber, if there is one."""
    if frame.rope and frame.rope.hanging:
        return "{dyno}", "Caught! Pull back on"
    if frame.can_pull_on and frame.state != "climb":
        return "{pull_on}", "Pull on" if frame.state == "ground" else "Catch the hold"
    if frame.can_mantle and frame.state == "climb":
        return "{up}", "Mantle over the top"
    if (rope := frame.rope) and wall.rope.by_hand and frame.state == "climb" and not rope.clipping:
        if rope.in_reach:
            return "{clip}", "Clip the bolt"
        if rope.can_place and _is_run_out(rope, wall):
            return "{clip}", "Place a piece"
    return None


def _is_run_out(rope: RopeState, wall: Wall) -> bool:
    last = rope.clip_point(rope.clipped[-1], wall.bolts)[2] if rope.clipped else 0.0
    return rope.harness[2] - last > WORTH_A_PIECE
