"""What the player's keys and buttons do to the climber and to the camera."""

from collections.abc import Callable

from climber.app.input.climbing import likely_limb
from climber.app.input.cursor import Pick
from climber.app.play.controls.input_state import USES, InputState
from climber.app.play.session import PlaySession
from climber.app.shell import Shell
from climber.base.terms import FEET, HANDS

ORBIT_SPEED = 1.6  # radians a second, by key
LOOK_SPEED = 130.0  # degrees a second, by key
ZOOM_SPEED = 2.5  # factor a second, by key
THROWN_HANDS = {"throw_left": 0, "throw_right": 1}
MOVES = frozenset(
    {"up", "down", "left", "right", "hips_in", "hips_out", "let_go_left", "let_go_right"}
    | {"let_go_all", "jump", "jump_off", "pull_on", "chalk", "dyno"}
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
            case "dyno" | "throw_left" | "throw_right" if not frame.dyno:
                hand = THROWN_HANDS.get(action)
                if climbing.dyno(frame, self.cursor(session), one_handed=shifted, hand=hand):
                    return
                if frame.can_mantle and hand is None:
                    on_foot.jump()
                else:
                    session.messages.notify("Point at a hold or at rock, to jump for it.")

    def cursor(self, session: PlaySession) -> Pick:
        """What is under the mouse, or under the gamepad's crosshair."""
        return session.view.pick(self.state.mouse)

    def start_aiming(self, limb: int, use: str) -> None:
        if session := self.session:
            session.take_over()
            session.commands.climbing.start_aiming(limb, use)

    def likely_limb(self) -> int:
        if (session := self.session) is None:
            return 0
        limbs = FEET if self.state.feet else HANDS if self.state.use else None
        return likely_limb(session.attempt.frame, self.cursor(session), limbs)

    def place(self, limb: int) -> None:
        if session := self.session:
            session.commands.climbing.place(limb, self.cursor(session))

    def look(self, left: float, up: float) -> None:
        session = self.session
        if session and self._shell.window.captured and not session.attempt.scripted:
            session.waiting = False
            session.commands.on_foot.turn(left, up)

    def move_camera(self, right: float, up: float, zoom: float) -> None:
        if session := self.session:
            session.view.camera.orbit(right, up)
            session.view.camera.zoom(zoom)
