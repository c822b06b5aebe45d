"""``app/watched_game.py`` for Windows, where only a socket can be polled: ``WALL PORT``."""

import socket
import sys

from app.watched_game import Watcher

from climber import load_wall
from climber.app.game import open_game

BUTTONS = {"dpup": 0x1, "dpdown": 0x2, "start": 0x10, "back": 0x20, "a": 0x1000, "b": 0x2000}
AXES = {
    "leftx": ("sThumbLX", 32767),
    "lefty": ("sThumbLY", 32767),  # up, as XInput has it
    "lefttrigger": ("bLeftTrigger", 255),
}


class XInputPad:
    """Stands in for the one call to the driver, and is plugged in when it is first moved.

    pyglet's own thread finds it, polls it, and posts its events to the event loop.
    """

    def __init__(self):
        self._values, self._packet = {}, 0

    def move(self, name, value):
        from pyglet.input.win32 import xinput

        self._values = self._values | {name: value}
        self._packet += 1
        xinput.XInputGetState = self._get_state

    def _get_state(self, index, reference):
        from pyglet.input.win32 import xinput

        if index:
            return xinput.ERROR_DEVICE_NOT_CONNECTED
        state = reference._obj
        state.dwPacketNumber = self._packet
        values = self._values
        state.Gamepad.wButtons = sum(bit for name, bit in BUTTONS.items() if values.get(name))
        for name, (field, full) in AXES.items():
            setattr(state.Gamepad, field, round(full * values.get(name, 0)))
        return xinput.ERROR_SUCCESS


def main():
    connection = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sys.stdin = connection.makefile("r", encoding="utf-8")
    answers = connection.makefile("w", encoding="utf-8")
    answers.reconfigure(line_buffering=True)
    wall = None if sys.argv[1] == "-" else load_wall(sys.argv[1])
    with open_game(wall, {}, quality="low") as shell:
        shell.window._window = None  # X11's number for it, which the watcher reports
        watcher = Watcher(shell, answers)
        watcher.pad = XInputPad()
        shell.run(watcher.after_frame)


if __name__ == "__main__":
    main()
