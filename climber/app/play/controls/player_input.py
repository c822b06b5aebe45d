"""What the player's keys and buttons do to the climber and to the camera."""

from collections.abc import Callable

from climber.app.hud.messages import LIMB_NAMES
from climber.app.input.climbing import likely_limb
from climber.app.input.cursor import Pick
from climber.app.play.controls.input_state import USES, InputState
from climber.app.play.session import PlaySession
from climber.app.shell import Shell
from climber.base.terms import FEET, HANDS
from climber.sim.frame import Frame

ORBIT_SPEED = 1.6  # radians a second, by key
LOOK_SPEED = 130.0  # degrees a second, by key
ZOOM_SPEED = 2.5  # factor a second, by key
THROWN_HANDS = {"throw_left": 0, "throw_right": 1}
DYNOS = ("dyno", *THROWN_HANDS)
MOVES = frozenset(
    {"up", "down", "left", "right", "hips_in", "hips_out", "let_go_left", "let_go_right"}
    | {"let_go_all", "jump", "jump_off", "pull_on", "chalk", "dyno", "clip"}
    | {"left_hip_in", "right_hip_in", "throw_left", "throw_right"}
)


class PlayerInput:
    """Applies input to the present session. ``act`` is given each action whose key goes down."""

    def __init__(self, shell: Shell, act: Callable[[str], None]) -> None:
        self._shell = shell
        self.state = InputState(shell, self, act)
        self.session: PlaySession | None = None  # None until the first wall has loaded

    def apply_held_keys(self, session: PlaySession, seconds: float) -> None:
        """Turn and zoom the view by the keys and sticks that are held, for one frame."""
        right, up = self.state.steer(seconds)
        if any(self.state.stick):
            session.take_over()
        session.commands.climbing.dyno_key_down = any(map(self.state.holding, DYNOS))
        if session.lesson:
            session.lesson.note_input(self.state.stick, session.view.camera.player_offset)
        if session.view.camera.on_foot and (right or up):
            self.look(-right * LOOK_SPEED * seconds, up * LOOK_SPEED * seconds)
        zoom = ZOOM_SPEED ** (self.state.axis("zoom_out", "zoom_in") * min(seconds, 1.0))
        self.move_camera(right * ORBIT_SPEED * seconds, up * ORBIT_SPEED * seconds, zoom)

    def move_climber(self, session: PlaySession, action: str) -> None:
        """Do an action that moves the climber. Any other is ignored."""
        climbing = session.commands.climbing
        on_foot = session.commands.on_foot
        if action in USES:
            climbing.switch_use(action)
        if action not in MOVES:
            return
        session.take_over()
        frame = session.attempt.frame
        shifted = self.state.holding("feet")
        if action.startswith("let_go") or action in ("chalk", "clip"):
            session.solver_help.hints = []
            session.messages.dismiss()
        match action:
            case "let_go_left" | "let_go_right":
                climbing.let_go((FEET if shifted else HANDS)[action == "let_go_right"])
            case "let_go_all":
                climbing.let_go(*HANDS, *FEET)
            case "jump" | "jump_off":
                on_foot.jump()
            case "left" | "right" | "up" | "down":
                on_foot.push(int(action in ("up", "down")))
            case "pull_on":
                on_foot.pull_on()
            case "dyno" if frame.rope and frame.rope.hanging:
                on_foot.pull_on()
            case "chalk":
                climbing.chalk(frame)
            case "clip" if frame.rope:
                climbing.clip()
            case "clip":
                session.messages.notify("This climb has no rope.")
            case _ if action in DYNOS and _is_open_handed(frame):
                climbing.catch()
            case _ if action in DYNOS and not frame.dyno:
                self._dyno(session, THROWN_HANDS.get(action), one_handed=shifted)

    def _dyno(self, session: PlaySession, hand: int | None, *, one_handed: bool) -> None:
        frame = session.attempt.frame
        goal = self.cursor(session)
        charged = not self._shell.options.dyno_assist
        climbing = session.commands.climbing
        if climbing.dyno(frame, goal, one_handed=one_handed, hand=hand, charged=charged):
            session.messages.dismiss()
        elif frame.can_mantle and hand is None:
            session.commands.on_foot.jump()
        else:
            session.messages.notify("Point at a hold or at rock, to jump for it.")

    def cursor(self, session: PlaySession) -> Pick:
        """What is under the mouse, or under the gamepad's crosshair."""
        return session.view.pick(self.state.mouse)

    def start_aiming(self, limb: int, use: str) -> None:
        if (session := self.session) is None:
            return
        session.take_over()
        if limb in HANDS and _is_open_handed(session.attempt.frame):
            session.commands.climbing.catch()
            return
        session.messages.dismiss()
        session.solver_help.drop_hints_unless_for(limb)
        session.commands.climbing.start_aiming(limb, use)

    def likely_limb(self) -> int:
        if (session := self.session) is None:
            return 0
        limbs = FEET if self.state.feet else HANDS if self.state.use else None
        return likely_limb(session.attempt.frame, self.cursor(session), limbs)

    def place(self, limb: int) -> None:
        if (session := self.session) is None:
            return
        climbing = session.commands.climbing
        pick = self.cursor(session)
        frame = session.attempt.frame
        is_miss = not (pick.hold or pick.surface == "rock" or climbing.use_of(limb))
        if is_miss and limb in HANDS and limb in climbing.aiming and not frame.aimed_holds[limb]:
            session.messages.notify(f"No hold there for the {LIMB_NAMES[limb]}.")
            climbing.call_back(frame, limb)
        else:
            climbing.place(limb, pick)

    def look(self, left: float, up: float) -> None:
        session = self.session
        if session and self._shell.window.captured and not session.attempt.scripted:
            session.waiting = False
            session.commands.on_foot.turn(left, up)

    def move_camera(self, right: float, up: float, zoom: float) -> None:
        if session := self.session:
            session.view.camera.orbit(right, up)
            session.view.camera.zoom(zoom)
            if session.lesson and (right or up or zoom != 1):
                session.waiting = False  # a step may be waiting for this


def _is_open_handed(frame: Frame) -> bool:
    """Whether a dyno has been launched, and waits to be told to catch."""
    return frame.awaits_catch and frame.dyno_charge is None
