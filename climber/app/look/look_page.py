"""The screen on which a route is looked over."""

import math
from functools import partial

from pyglet.window import key, mouse

from climber.app.input.cursor import HoldPicker
from climber.app.input.mouse import ORBIT_PER_PIXEL, ZOOM_PER_NOTCH, wheel_notches
from climber.app.look.landmarks import landmarks
from climber.app.look.look_marks import HeightScale, describe_hold, draw_landmarks, draw_note
from climber.app.look.route_camera import RouteCamera
from climber.app.menus.page import MenuPage
from climber.app.shell import Shell
from climber.app.ui.drawing import banner, key_list
from climber.app.ui.layout import MARGIN, corner_column
from climber.app.ui.widget import Widget
from climber.app.window.window import key_name
from climber.render.draw_state import DrawStateBuilder
from climber.render.gl.scene import SceneRenderer
from climber.sim.frame import Frame
from climber.wall.height import climb_height
from climber.wall.model import Wall
from climber.wall.placed import Placed
from climber.wall.queries.geometry import WallGeometry

PAN_SPEED = 0.9  # heights of the picture a second, by key
ORBIT_SPEED = 1.2  # radians a second
ZOOM_SPEED = 3.0  # factor a second
LONGEST_FRAME = 0.1  # s
KEYS = (
    ("{move}", "or drag: move"),
    ("Wheel", "Closer, further"),
    ("RMB", "Drag to look round"),
)
PAD_KEYS = (("L-stick", "Move"), ("LT RT", "Further, closer"), ("R-stick", "Look round"))
PAD_ZOOMS = {"lefttrigger": "zoom_out", "righttrigger": "zoom_in"}


class LookPage(MenuPage):
    """Lies over a climb, whose time stands still, and draws with that climb's ``scene``."""

    shortest_frame = 1 / 60

    def __init__(
        self, shell: Shell, wall: Wall, frame: Frame, scene: SceneRenderer, history: str
    ) -> None:
        """``history`` is a sentence on the player's tries of this wall."""
        super().__init__(shell)
        self._wall = wall
        self._frame = frame
        self._scene = scene
        self._history = history
        self._draw_state = DrawStateBuilder(wall).build(frame)
        self._picker = HoldPicker(wall)
        self._picker.move(Placed(wall, frame.panel_rotations, frame.panel_shifts))
        geometry = WallGeometry(wall)
        geometry.move(frame.panel_rotations, frame.panel_shifts)
        self._landmarks = landmarks(wall, geometry)
        self.camera = RouteCamera(wall, geometry)
        self._scale = HeightScale(shell.sketch, float(self.camera.bounds[1][2]))
        self._actions: dict[int | str, str] = {}  # of each key and trigger that is down
        self._mouse = (-1.0, -1.0)
        self._on_scale = False  # the mouse went down there
        shell.speaker.stop_ambience()

    def widgets(self) -> list[Widget]:
        sketch = self.shell.sketch
        camera = self.camera
        box = corner_column(sketch)
        finish = next(each.point for each in self._landmarks if each.kind == "finish")
        return [
            Widget(
                "Carry on" if self._frame.tick else "Climb", box(), self.back, value=self.back_key
            ),
            Widget("Whole route", box(), partial(camera.frame, self._wall)),
            Widget("The finish", box(), partial(camera.go_to, finish)),
            Widget("The climber", box(), partial(camera.go_to, self._frame.com)),
        ]

    def paint(self, seconds: float) -> None:
        shell = self.shell
        sketch = shell.sketch
        wall = self._wall
        self._steer(min(seconds, LONGEST_FRAME))
        self.camera.ease(seconds)
        view = self.camera.view(*shell.window.get_size())
        self._scene.quality = shell.quality
        self._scene.draw(view, self._draw_state, sketch.pixels)
        in_units = view.sized(round(sketch.width), round(sketch.height))
        draw_landmarks(sketch, in_units, self._landmarks)
        pointer = (view.width / 2, view.height / 2) if shell.using_pad else self._mouse
        if hold := self._picker.pick(view, *pointer).hold:
            x, y, _ = in_units.pixel(self._picker.middles[self._picker.indices[hold.id]])
            draw_note(sketch, describe_hold(hold), x, y + 24)
        facts = [wall.grade, f"{climb_height(wall):.1f} m" * (not wall.spawn)]
        facts.append(f"{len(wall.bolts)} bolts" * (len(wall.bolts) > 1))
        banner(sketch, wall.name, ", ".join(filter(None, facts)), wall.description, self._history)
        self._scale.draw(self._landmarks, float(self._frame.com[2]), self.camera.height)
        keys = [(names.format_map(shell.labels), meaning) for names, meaning in KEYS]
        key_list(sketch, PAD_KEYS if shell.using_pad else keys, MARGIN, MARGIN)

    def _stick_direction(self) -> str:
        """The left stick moves the camera, and not the focus."""
        return ""

    def _steer(self, seconds: float) -> None:
        """Move the camera by the keys and the sticks that are held."""
        held = self._actions.values()

        def axis(less: str, more: str, stick: float = 0.0) -> float:
            return seconds * (((more in held) - (less in held)) or stick)

        right, up = self.shell.left_stick
        right, up = axis("left", "right", right), axis("down", "up", up)
        if right or up:
            self.camera.pan(right * PAN_SPEED, up * PAN_SPEED)
        right, up = self.shell.right_stick
        right, up = axis("orbit_left", "orbit_right", right), axis("orbit_down", "orbit_up", up)
        if right or up:
            self.camera.turn(right * ORBIT_SPEED, up * ORBIT_SPEED)
        if closer := axis("zoom_out", "zoom_in"):
            self.camera.zoom(math.pow(ZOOM_SPEED, closer))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        action = self.shell.bindings.actions[False].get(key_name(symbol))
        if symbol in (key.ENTER, key.NUM_ENTER, key.ESCAPE):
            super().on_key_press(symbol, modifiers)
        elif action == "look_over":
            self.back()
        elif action == "recentre":
            self.camera.frame(self._wall)
        elif action:
            self._actions[symbol] = action

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._actions.pop(symbol, None)

    def on_pad_press(self, button: str) -> None:
        if button in PAD_ZOOMS:
            self._actions[button] = PAD_ZOOMS[button]
        else:
            super().on_pad_press(button)

    def on_pad_release(self, button: str) -> None:
        self._actions.pop(button, None)
        super().on_pad_release(button)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._mouse = x, y
        super().on_mouse_motion(x, y, dx, dy)
        if not self._under(x, y):
            self.focus = ""  # so that Enter climbs

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        super().on_mouse_press(x, y, button, modifiers)
        self._on_scale = self._scale.box.contains(x * self.shell.units, y * self.shell.units)
        if self._on_scale:
            self.on_mouse_drag(x, y, 0, 0, button, modifiers)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self._mouse = x, y
        if self._on_scale:
            self.camera.go_to_height(self._scale.height_at(y * self.shell.units))
        elif buttons & mouse.LEFT and not modifiers & key.MOD_ALT:
            side = max(min(self.shell.window.get_size()), 1)
            self.camera.pan(-dx / side, -dy / side)
        else:
            gain = ORBIT_PER_PIXEL * self.shell.options.sensitivity
            self.camera.turn(-dx * gain, -dy * gain)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        pick = self._picker.pick(self.camera.view(*self.shell.window.get_size()), x, y)
        toward = pick.point if scroll_y > 0 and (pick.hold or pick.surface) else None
        self.camera.zoom(ZOOM_PER_NOTCH ** (2 * wheel_notches(scroll_y)), toward)

    def on_deactivate(self) -> None:
        super().on_deactivate()
        self._actions.clear()
