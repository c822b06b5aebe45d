"""Tracks which keys and buttons are held in a climb, and passes on presses as actions."""

from collections.abc import Callable
from typing import Protocol

from pyglet.window import key, mouse

from climber.app.input.button_map import PAD_ACTIONS, PAD_CHORDS, PAD_LIMBS, PAD_USES
from climber.app.input.mouse import (
    LOOK_PER_PIXEL,
    ORBIT_PER_NOTCH,
    ORBIT_PER_PIXEL,
    ZOOM_PER_NOTCH,
    wheel_notches,
)
from climber.app.shell import Shell
from climber.app.window.window import key_name
from climber.base.terms import FEET, HANDS
from climber.body.grip import HOOKS

SIDES = {mouse.LEFT: 0, mouse.RIGHT: 1}
USES = (*HOOKS, "palm")  # actions whose keys are held to change what a button does
CURSOR_SPEED = 0.9  # heights of the window a second, by gamepad


class InputListener(Protocol):
    """Receives the input that aims limbs and moves the camera."""

    def start_aiming(self, limb: int, use: str) -> None:
        """A limb's button went down, perhaps with the key of a hook or a palm held."""

    def likely_limb(self) -> int:
        """The limb that one-button play should send to what is under the cursor."""

    def place(self, limb: int) -> None:
        """A limb's button came up."""

    def look(self, left: float, up: float) -> None:
        """The captured mouse moved, by these degrees."""

    def move_camera(self, right: float, up: float, zoom: float) -> None:
        """Orbit by these radians, and come closer by this factor."""


class InputState:
    """Handles the window's and the gamepad's events. ``act`` gets each pressed key's action."""

    def __init__(self, shell: Shell, listener: InputListener, act: Callable[[str], None]) -> None:
        self._act = act
        self._shell = shell
        self._listener = listener
        self._keys: dict[str, str] = {}  # each key that is down, and its action
        self._limbs: dict[int | str, int] = {}  # each button that is down, and its limb
        self.mouse = shell.window.width / 2, shell.window.height / 2
        self.on_foot = False  # then the keys mean other things, and the mouse looks around

    def set_on_foot(self, on_foot: bool) -> None:
        """Switch between the bindings on foot and on the wall, dropping keys that differ."""
        self.on_foot = on_foot
        actions = self._shell.bindings.actions[on_foot]
        self._keys = {name: a for name, a in self._keys.items() if actions.get(name) == a}
        self._limbs.clear()

    def action(self, symbol: int, modifiers: int) -> str | None:
        """What a key does just now."""
        # The desktop's shortcuts are not ours, and macOS never reports their keys coming up.
        if modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND):
            return None
        return self._shell.bindings.actions[self.on_foot].get(key_name(symbol))

    @property
    def stick(self) -> tuple[float, float, float]:
        """Right, up and out, from the keys or the left stick."""
        right, up = self._shell.left_stick
        right, up = self.axis("left", "right") or right, self.axis("down", "up") or up
        return right, up, self.axis("hips_in", "hips_out")

    @property
    def hip(self) -> float:
        """Which hip is being turned to the wall: -1 for the left, 1 for the right, or 0."""
        return self.axis("left_hip_in", "right_hip_in")

    def steer(self, seconds: float) -> tuple[float, float]:
        """The rates at which to turn the view. On the wall, the right stick moves the cursor."""
        right, up = self.axis("orbit_left", "orbit_right"), self.axis("orbit_down", "orbit_up")
        across, along = self._shell.right_stick
        if not (across or along):
            return right, up
        # Squared, so that a small push is fine enough for a small hold.
        gain = self._shell.options.sensitivity * (across**2 + along**2) ** 0.5
        if self.on_foot or self.holding("orbit"):
            return across * gain, along * gain
        x, y = self.mouse
        width, height = self._shell.window.get_size()
        step = gain * CURSOR_SPEED * height * min(seconds, 0.1)
        self.mouse = min(max(x + across * step, 0), width), min(max(y + along * step, 0), height)
        return right, up

    def holding(self, action: str) -> bool:
        """Whether a key of an action is down."""
        return action in self._keys.values()

    @property
    def use(self) -> str:
        """The hook or the palm whose key went down last and is still down, or nothing."""
        return next((action for action in reversed(self._keys.values()) if action in USES), "")

    @property
    def feet(self) -> bool:
        """Whether the buttons now stand for the feet."""
        return self.use in HOOKS if self.use else self.holding("feet")

    def axis(self, less: str, more: str) -> float:
        """-1, 0 or 1, from the keys of two opposed actions."""
        return float(self.holding(more) - self.holding(less))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if action := self.action(symbol, modifiers):
            self._keys[key_name(symbol)] = action
            self._act(action)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._keys.pop(key_name(symbol), None)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        if self.on_foot:
            gain = LOOK_PER_PIXEL * self._shell.options.sensitivity
            self._listener.look(-dx * gain, dy * gain)
        else:
            self.mouse = x, y

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if buttons & mouse.MIDDLE or (modifiers & key.MOD_ALT and not self._limbs):
            gain = ORBIT_PER_PIXEL * self._shell.options.sensitivity
            self._listener.move_camera(-dx * gain, -dy * gain, 1.0)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.mouse = x, y
        if button not in SIDES or modifiers & key.MOD_ALT:
            return
        if self.on_foot:
            self._keys[f"button {button}"] = "pull_on"
            self._act("pull_on")
        elif self._shell.options.one_button:
            self._start_aiming(button, self._listener.likely_limb() ^ SIDES[button])
        else:
            feet = self.use in HOOKS if self.use else modifiers & key.MOD_SHIFT
            self._start_aiming(button, (FEET if feet else HANDS)[SIDES[button]])

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.mouse = x, y
        self._keys.pop(f"button {button}", None)
        if button in self._limbs:
            self._listener.place(self._limbs.pop(button))

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        across, along = (wheel_notches(n) for n in (scroll_x, scroll_y))
        self._listener.move_camera(across * ORBIT_PER_NOTCH, 0.0, ZOOM_PER_NOTCH**along)

    def on_pad_press(self, button: str) -> None:
        aimed = next(reversed(self._limbs.values()), None)
        chord = PAD_CHORDS.get(button) if self.holding("orbit") else None
        if aimed is not None and (use := PAD_USES[aimed in FEET].get(button)):
            self._act(use)
        elif action := chord or PAD_ACTIONS[self.on_foot].get(button):
            self._keys[f"pad {button}"] = action
            self._act(action)
        elif button in PAD_LIMBS and not self.on_foot:
            self._start_aiming(button, PAD_LIMBS[button])

    def on_pad_release(self, button: str) -> None:
        self._keys.pop(f"pad {button}", None)
        if button in self._limbs:
            self._listener.place(self._limbs.pop(button))

    def _start_aiming(self, button: int | str, limb: int) -> None:
        self._limbs[button] = limb
        self._listener.start_aiming(limb, self.use)

    def on_deactivate(self) -> None:
        """Release everything, as no key or button is reported up while the focus is elsewhere."""
        self._keys.clear()
        while self._limbs:
            self._listener.place(self._limbs.popitem()[1])
