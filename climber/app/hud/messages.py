"""The HUD's text: the wall's description, beginners' prompts, notices, and why a limb slipped."""

import math
from collections.abc import Collection, Iterable, Mapping

from climber.app.ui.reading_time import reading_time
from climber.base.terms import LIMBS
from climber.sim.frame import Event

NOTICE_SECONDS = 2.5
TIP_SECONDS = 8.0  # for a line that asks the player to do nothing
MOST_SLIPS = 2  # shown at once. The first is the cause; the rest mostly follow from it.
PULLING_ON = 1.0  # s after leaving the ground in which a grab is not the player's own
SAME_FALL = 1.5  # s within which slips belong together

LIMB_NAMES = tuple(limb.replace("_", " ") for limb in LIMBS)
# Each prompt, under the name of what the player must do to dismiss it.
CLIMBING_PROMPTS = {
    "left_hand": "Hold {left_hand} to aim the left hand. Let go over a hold to grab it.",
    "right_hand": "Now {right_hand} for the right hand. A quick click on a hold works too.",
    "move": "Pull up with {up}. {move} move the body.",
}
ON_FOOT_PROMPTS = {
    "move": "Run with {move}, and look around with {look}. Keep going to sprint.",
    "jump": "{jump} jumps. Jump along a wall, a little toward it, to run on it.",
}
# What to say the first time that the climber is in a state.
FIRST_TIME_HINTS = {
    "wall_cling": "Look along the wall, then {jump} leaps off on that side.",
    "ledge": "{up} or {jump} muscles up. {left} and {right} shimmy, and {down} drops.",
    "cover": "Keep pushing to stay in cover. Move to an end to peek round it.",
}
TIPS = (
    "Get both hands to the chequered finish. Shift and a button moves a foot yourself.",
    "{dyno} is for a dyno to the hold under the cursor. {chalk} chalks up. {help} shows the rest.",
    'Hold "{left_hip_in}" or "{right_hip_in}" to turn that hip in, for a long reach on that side.',
)


class HudMessages:
    """Decides which lines are shown, and for how long. A prompt stays until it is obeyed."""

    def __init__(self, labels: Mapping[str, str], taught: Collection[str] = ()) -> None:
        """``taught`` names the tutorial's lessons that need not be given again."""
        self.labels = labels
        self._climbing_prompts = {} if "hands" in taught else dict(CLIMBING_PROMPTS)
        self._tips = [] if "dyno" in taught else list(TIPS)
        self._on_foot_prompts = {} if "foot" in taught else dict(ON_FOOT_PROMPTS)
        self._first_time_hints = dict(FIRST_TIME_HINTS)
        self._tip_left = self._jump_left = TIP_SECONDS
        self._state = "climb"
        self._first_time_hint = ""
        self._on_foot = False
        self.begin("")

    @property
    def notice(self) -> str:
        return self._notice if self._notice_left > 0 else ""

    @property
    def line(self) -> str:
        """The advice to show now; it may be nothing."""
        if self._notice_left > 0:
            return self._notice
        if self._on_foot:
            prompts = {} if self._on_mountain else self._on_foot_prompts
            line = self._first_time_hint or next(iter(prompts.values()), "")
        else:
            line = next(iter([*self._climbing_prompts.values(), *self._tips]), "")
        return line.format_map(self.labels)

    @property
    def description(self) -> str:
        """The wall's description, or nothing once there has been time to read it."""
        return self._description if self._description_left > 0 else ""

    def begin(self, description: str, *, on_mountain: bool = False) -> None:
        """Clear the notice and the slips, and show a wall's description."""
        self._on_mountain = on_mountain  # whose ledges are no place to learn to sprint and jump
        self._description = description
        self._description_left = reading_time(description)
        self._notice = ""
        self._notice_left = 0.0
        self.slips: list[str] = []
        self._since_slip = 0.0
        self._on_the_wall_for = math.inf
        self._blocks: dict[str, Event] = {}  # each limb's last block shown, until it has a hold

    def notify(self, notice: str, seconds: float = NOTICE_SECONDS) -> None:
        """Show a line for a moment."""
        self._notice = notice
        self._notice_left = seconds

    def dismiss(self) -> None:
        """Take down the notice and the slips, as the player has begun another move."""
        self.slips = []
        self._notice_left = 0.0

    def update(
        self,
        seconds: float,
        events: Iterable[Event],
        *,
        moved: bool,
        fell: bool,
        state: str = "climb",
    ) -> None:
        """Advance the timers, and react to events. The slips that led to a fall stay up."""
        self._notice_left -= seconds
        self._description_left -= seconds
        self._since_slip += seconds
        self._on_foot = state != "climb"
        self._on_the_wall_for = 0.0 if self._on_foot else self._on_the_wall_for + seconds
        if state != self._state:
            self._state = state
            self._first_time_hint = self._first_time_hints.pop(state, "")
        for event in events:
            self._tell_of_block(event)
            if event.kind == "jump":
                self._on_foot_prompts.pop("jump", None)
            elif event.kind == "grab" and self._on_the_wall_for > PULLING_ON:
                self._climbing_prompts.pop(event.limb, None)
            elif event.kind == "clip":
                self.notify("Clipped.")
            elif event.kind in ("refused", "mistimed"):
                self.notify(event.detail, reading_time(event.detail))
            elif event.kind == "slip":
                earlier = self.slips if self._since_slip < SAME_FALL else []
                self.slips = [*earlier, event.detail][:MOST_SLIPS]
                self._since_slip = 0.0
        if not fell and self._since_slip > reading_time(" ".join(self.slips)):
            self.slips = []
        if moved:
            (self._on_foot_prompts if self._on_foot else self._climbing_prompts).pop("move", None)
        if self._on_foot and "move" not in self._on_foot_prompts:
            self._jump_left -= seconds
            if self._jump_left < 0:  # some courses need no jump
                self._on_foot_prompts.clear()
        if not self._climbing_prompts and not self._on_foot:
            self._tip_left -= seconds
            if self._tip_left < 0:
                self._tips = self._tips[1:]
                self._tip_left = TIP_SECONDS

    def _tell_of_block(self, event: Event) -> None:
        """Say once what keeps a limb from a hold, and take that back when it has one."""
        told = self._blocks.get(event.limb)
        if event.kind == "blocked" and not (told and told.hold == event.hold):
            self._blocks[event.limb] = event
            self.notify(event.detail, reading_time(event.detail))
        elif event.kind == "grab" and told:
            del self._blocks[event.limb]
            if self._notice == told.detail:
                self._notice_left = 0.0
