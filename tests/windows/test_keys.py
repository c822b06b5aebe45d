"""Keys by their places, and their labels, under real layouts."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from app.desktop import PATIENCE
from windows.seat import SMALL, WindowsSeat, wait_for
from windows.user32 import UNDER_WINE

pytestmark = pytest.mark.skipif(not UNDER_WINE, reason="the layout is set through Wine's X server")

Q_PLACE, W_PLACE, A_PLACE, Z_PLACE = 0x10, 0x11, 0x1E, 0x2C  # scan codes
START = ["l6", "r6"]
# A new process, as one with no window does not hear of a change.
TYPED_AT_Z_PLACE = (
    "import ctypes; user32 = ctypes.windll.user32; text = ctypes.create_unicode_buffer(8);"
    "user32.ToUnicode(user32.MapVirtualKeyW(0x2C, 1), 0x2C, bytes(256), text, 8, 4);"
    "print(ord(text.value))"
)
AT_Z_PLACE = {"us": "z", "fr": "w", "de": "y"}


def start_on_linux(program, *arguments):
    """Wine cannot wait for it."""
    subprocess.run(["start.exe", "/unix", f"/usr/bin/{program}", *arguments], check=True)


def set_layout(name):
    start_on_linux("setxkbmap", name)
    probe = [sys.executable, "-c", TYPED_AT_Z_PLACE]
    wait_for(lambda: chr(int(subprocess.check_output(probe))) == AT_Z_PLACE[name.split(",")[0]])


@contextmanager
def seat_with(layout, folder):
    try:
        set_layout(layout)
        with WindowsSeat("ladder", folder) as seat:
            seat.resize(*SMALL)
            yield seat
    finally:
        set_layout("us")


def assert_pulls_up(seat, key):
    low = seat.state().com[2]
    with seat.holding(key):
        state = seat.until(lambda state: state.com[2] > low + 0.04 or state.holds[:2] != START)
    assert state.holds[:2] == START


def test_on_azerty_keys_act_by_place_and_shortcuts_by_letter(tmp_path):
    with seat_with("fr", tmp_path) as seat:
        labels = seat.state().labels
        assert (labels["move"], labels["let_go_left"], labels["hips_in"]) == ("Z Q S D", "W", "A")
        assert_pulls_up(seat, (W_PLACE, ord("Z")))
        seat.press((Z_PLACE, ord("W")))
        assert seat.after_ticks(2).holds[:2] == [None, "r6"]
        with seat.holding("ctrl"):
            seat.press((Q_PLACE, ord("A")))
            seat.after_ticks(5)
            with seat.holding((A_PLACE, ord("Q"))):
                assert seat.process.wait(PATIENCE) == 0


def test_after_a_switch_to_russian_the_same_keys_work_and_have_its_labels(tmp_path):
    with seat_with("us,ru", tmp_path) as seat:  # Wine 8 knows Russian only as a second layout
        assert seat.state().labels["move"] == "W A S D"
        # X gives a key to the window under the pointer, and Wine takes up that key's layout.
        pointer = map(str, seat.window.on_screen(100, 100))
        start_on_linux("xdotool", "mousemove", *pointer, "key", "Cyrillic_sha")

        def labels_changed():
            seat.window.announce_layout()
            return seat.state().labels["up"] == "Ц"

        wait_for(labels_changed)
        seat.press("F1")
        seat.reads("Ц")
        seat.press("F1")
        assert_pulls_up(seat, (W_PLACE, ord("W")))


def test_altgr_and_q_which_type_an_at_sign_in_german_do_not_quit(tmp_path):
    with seat_with("de", tmp_path) as seat:
        assert seat.state().labels["let_go_left"] == "Y"
        with seat.holding("ctrl"), seat.holding("altgr"):  # Windows sends a Ctrl before AltGr
            seat.press("q")
        seat.after_ticks(10)
        with seat.holding("alt"), seat.holding("F4"):
            assert seat.process.wait(PATIENCE) == 0
