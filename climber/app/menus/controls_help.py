"""The pages that list the controls: the few that a new player needs, and then all of them."""

from collections.abc import Mapping, Sequence

from climber.app.input.button_map import labels_for
from climber.app.menus.keys import KeysPage
from climber.app.menus.overlay import Climb, OverlayMenu
from climber.app.menus.page import SHEET_WIDTH
from climber.app.shell import Shell
from climber.app.ui.drawing import key_caps
from climber.app.ui.layout import Box
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import NORMAL, Sketch
from climber.render.materials.palette import MUTED, WARNING

_GAME = (
    ("{restart} {checkpoint}", "Restart, back to the last clip"),
    ("{rewind}", "Rewind (practice)"),
    ("{hint} {finish}", "Hint, finish for me (practice)"),
    ("{look_over} {slow_motion}", "Look over the route, slow motion"),
    ("{pause} Esc", "Pause, and the menu"),
    ("{next_wall} {previous_wall}", "Next wall, previous wall"),
    ("{next_body}", "Next climber (Shift: previous)"),
)
_WASD = "{move}"
_IJKL = "{orbit_up} {orbit_left} {orbit_down} {orbit_right}"
_ZOOM = ("{zoom_out} {zoom_in}", "Zoom (or the wheel)")
MOUSE_BASICS = {"hands": "LMB RMB", "feet": "Shift LMB RMB"}
PAD_BASICS = {"hands": "LT RT", "feet": "LB RB"}
BASIC_CONTROLS = (
    ("{hands}", "Send the left or the right hand to the hold under the cursor"),
    ("{feet}", "The same for a foot. Left alone, the feet follow by themselves"),
    (_WASD, "Move the body"),
    ("{turn}", "Turn the left or the right hip to the wall, for a long reach"),
    ("{dyno}", "Dyno: hold to sink, let go to jump, press again to catch"),
    ("{chalk}", "Chalk a hand"),
    ("{clip}", "Clip the rope"),
    (_IJKL, "Look from another side"),
    ("{hint}", "Show the next move"),
    ("{restart}", "Start again"),
)
CLIMBING_CONTROLS = (
    {
        "Climb": (
            ("LMB RMB", "Aim a hand; let go to grab"),
            ("Shift LMB RMB", "A foot; on bare wall, a smear"),
            ("{heel} LMB RMB", "Hook that foot's heel"),
            ("{toe} LMB RMB", "Hook its toe"),
            ("{palm} LMB RMB", "Press a palm on bare wall"),
            (_WASD, "Move the body (or arrows)"),
            ("{hips_in} {hips_out}", "Hips in, hips out"),
            ("{turn}", "Left, right hip in, for one move"),
            ("{let_go_left} {let_go_right}", "Shake out a hand (Shift: a foot)"),
            ("{let_go_all}", "Let go of everything"),
            ("{assist}", "Foot assist"),
        ),
        "Jump, rest and clip": (
            ("{dyno}", "Dyno: hold, let go, press"),
            ("Shift {dyno}", "Dyno with one hand"),
            ("{up}", "Under a top edge: mantle"),
            ("{jump_off}", "Jump off the wall"),
            ("{chalk}", "Chalk a hand"),
            ("{clip}", "Clip a bolt, or place a piece"),
        ),
    },
    {
        "Game": _GAME,
        "Camera": (
            (_IJKL, "Orbit (or drag MMB)"),
            _ZOOM,
            ("{recentre}", "Back behind the climber"),
        ),
        "Energy": (
            ("{figures} {overlay}", "Show figures, show forces"),
            ("{less_budget} {more_budget}", "Less or more budget"),
            ("{less_share} {more_share}", "Less or more cancel share"),
            ("{preset}", "The preset: 500 J at 20%"),
            ("{next_law}", "Next drive law"),
            ("{first_settings}", "Back to the first settings"),
        ),
    },
)
FOOT_CONTROLS = (
    {
        "On foot": (
            (_WASD, "Run (or arrows)"),
            ("{jump}", "Jump"),
            ("{pull_on} LMB", "Pull on, or catch a hold"),
            ("{next_motor}", "Human or arcade motor"),
        ),
        "Walls": (
            ("{jump}", "Along a wall: run on it"),
            ("{jump}", "Straight at it: run up it"),
            ("{jump}", "At chevrons: cling, then leap"),
            ("{up}", "Into sandbags: take cover"),
        ),
        "On a ledge": (
            ("{up} {jump}", "Muscle up"),
            ("{left} {right}", "Shimmy"),
            ("{down}", "Drop"),
        ),
    },
    {
        "Game": _GAME,
        "Camera": (
            ("Mouse", "Look around"),
            (_IJKL, "The same, by key"),
            _ZOOM,
            ("{first_person}", "First or third person"),
        ),
    },
)
PAD_CONTROLS = (
    {
        "Climb": (
            ("R-stick", "Move the cursor"),
            ("LT RT", "Aim a hand; let go to grab"),
            ("LB RB", "The same for a foot"),
            ("X Y", "Aiming a foot: heel, toe hook"),
            ("X", "Aiming a hand: a palm"),
            ("L-stick", "Move the body"),
            ("D-up D-down", "Hips in, hips out"),
            ("B LB RB", "Left, right hip in, for one move"),
            ("A", "Dyno: hold, let go, press"),
            ("B LT RT", "Dyno with one hand"),
            ("X", "Chalk a hand"),
            ("L3 R3", "Let go a hand, to shake out"),
            ("B A", "Jump off the wall"),
            ("B L3", "Let go of everything"),
            ("B X", "Clip a bolt, or place a piece"),
            ("Y", "Hint (practice)"),
        ),
    },
    {
        "On foot": (
            ("L-stick", "Run"),
            ("R-stick", "Look around"),
            ("A", "Jump"),
            ("X", "Pull on, or catch a hold"),
            ("Y", "First or third person"),
        ),
        "Game": (
            ("Start", "Pause, and the menu"),
            ("Back", "Restart"),
            ("D-left", "Rewind (practice)"),
            ("D-right", "Back to the last clip"),
        ),
        "Camera, with B held": (
            ("R-stick", "Orbit"),
            ("D-up", "Zoom in"),
            ("D-down", "Zoom out"),
            ("R3", "Back behind the climber"),
        ),
    },
)
CONTROLS: Mapping[str, Sequence[Mapping[str, Sequence[tuple[str, str]]]]] = {
    "Climbing": CLIMBING_CONTROLS,
    "On foot": FOOT_CONTROLS,
    "Gamepad": PAD_CONTROLS,
}
LEGEND = (
    ("dot by a hold", "The limb of that colour reaches it. If the dot is hollow, it must lean"),
    ("good, 700 N", "How well a place holds, from where the body is. 700 newtons is 70 kg"),
    ("load", "How near that limb is to slipping. It slips when the bar is full"),
    ("joules", "The effort that it has to spare. With none left, the body moves slowly"),
    ("pump", "A tired forearm holds less. Let the hand hang to rest it"),
    ("chalk", "Less chalk is less friction"),
    ("shoulder, hip", "Tired ones have fewer joules. Keep the arms straight, and stand"),
    ("Trunk", "It tires on steep walls. Rest where the feet bear the weight"),
    ("Turn", "Which hip is to the wall. Square is facing it"),
    ("Run-out", "How far you are above your last clip"),
    ("onsight, flash", "A clean top at the first try: unseen, or after you have seen a way up"),
    ("redpoint", "A clean top at a later try"),
)
TABS = ("Basics", "On screen", *CONTROLS)
TAB_WIDTH = 124  # units


class ControlsHelp(OverlayMenu):
    """It opens at the basics, or on a course at the controls for running."""

    def __init__(self, shell: Shell, climb: Climb, *, on_foot: bool) -> None:
        super().__init__(shell, climb)
        shell.speaker.stop_ambience()
        self._tab = "Basics" if not on_foot else "Gamepad" if shell.using_pad else "On foot"
        self.focus = self._tab

    def widgets(self) -> list[Widget]:
        shell = self.shell
        if self.focus in TABS:
            self._tab = self.focus
        tabs = []
        for index, name in enumerate(TABS):
            x = self.left + SHEET_WIDTH - (TAB_WIDTH + 8) * (len(TABS) - index) + 8
            box = Box(x, shell.sketch.height - 68, TAB_WIDTH, 40)
            tabs.append(Widget(name, box, selected=name == self._tab))
        box = Box(self.left + 148, 20, 180, 44)
        change_keys = Widget("Change keys", box, lambda: shell.push(KeysPage(shell)))
        return [*tabs, self.back_button(), change_keys]

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self.paint_sheet("Controls")
        if self._tab == "Basics":
            _draw_basics(self.shell, self.left, sketch.height - 130)
        elif self._tab == "On screen":
            _draw_legend(sketch, self.left, sketch.height - 130)
        else:
            labels = labels_for(self.shell.bindings, pad=False, one_button=False)
            _draw_table(sketch, labels, self._tab, self.left, sketch.height - 108)

    def on_action(self, action: str) -> None:
        if action in ("pause", "help"):
            self.back()
        else:
            super().on_action(action)


def _draw_basics(shell: Shell, left: float, top: float) -> None:
    """For the device that is in use."""
    sketch = shell.sketch
    labels = {**shell.labels, **(PAD_BASICS if shell.using_pad else MOUSE_BASICS)}
    pad_keys = {_IJKL: "B R-stick"} if shell.using_pad else {}
    meanings = {"{dyno}": "Dyno to the hold under the cursor"} if shell.options.dyno_assist else {}
    for row, (keys, meaning) in enumerate(BASIC_CONTROLS):
        y = top - row * 44
        key_caps(sketch, pad_keys.get(keys, keys).format_map(labels), left, y)
        sketch.text(meanings.get(keys, meaning), left + 170, y, NORMAL)
    y = top - len(BASIC_CONTROLS) * 44 - 16
    sketch.text("Hooks, palms and all the rest are on the other tabs.", left, y, NORMAL, MUTED)


def _draw_legend(sketch: Sketch, left: float, top: float) -> None:
    for row, (mark, meaning) in enumerate(LEGEND):
        sketch.text(mark, left, top - row * 40, NORMAL, WARNING)
        sketch.text(meaning, left + 170, top - row * 40, NORMAL)


def _draw_table(
    sketch: Sketch, labels: Mapping[str, str], kind: str, left: float, top: float
) -> None:
    """One kind of controls, in two columns."""
    for (x, indent), groups in zip(((left, 150), (left + 428, 105)), CONTROLS[kind], strict=True):
        y = top
        for heading, rows in groups.items():
            sketch.text(heading, x, y, NORMAL, WARNING)
            for keys, meaning in rows:
                y -= 28
                key_caps(sketch, keys.format_map(labels), x, y)
                sketch.text(meaning, x + indent, y, NORMAL)
            y -= 40
