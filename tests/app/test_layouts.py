"""Keys go by their places on any keyboard, and are shown by their own labels."""

import itertools
import subprocess

import pytest
from app.desktop import LEFT, Seat, x_server

from climber import InputError, Settings
from climber.app.input.bindings import DEFAULT_KEYS, Bindings, load_bindings
from climber.app.window.keyboard_layout import KeyboardLayout

W_CODE, Z_CODE, Q_CODE, T_CODE, M_CODE, ONE_CODE = 25, 52, 24, 28, 58, 10  # X11's, for those places
KEYS = {*DEFAULT_KEYS.values(), "UP", "COMMA", "@W", "@Z"}
FRENCH = {"Q": "A", "W": "Z", "A": "Q", "Z": "W", "SEMICOLON": "M"}
AZERTY = KeyboardLayout(
    {place: cap.lower() for place, cap in FRENCH.items()} | {"M": ","}, FRENCH | {"M": "COMMA"}
)
RUSSIAN = KeyboardLayout({"W": "ц", "Z": "я", "SLASH": "."}, {"SLASH": "PERIOD"})


def set_layout(display, *words):
    subprocess.run(["setxkbmap", "-display", display, *words], check=True)


@pytest.fixture(scope="module")
def french(display, tmp_path_factory):
    with x_server() as private:
        set_layout(private, "fr")
        with Seat(private, "ladder", tmp_path_factory.mktemp("french")) as seat:
            seat.resize(640, 480)
            yield seat


def test_azerty_plays_with_no_key_file(french):
    state = french.press("r")
    assert (state.labels["move"], state.labels["let_go_left"]) == ("Z Q S D", "W")
    with french.holding(W_CODE):
        assert all(french.until(lambda later: later.com[2] > state.com[2] + 0.04).holds[:2])
    assert french.press(ONE_CODE).settings["drive.budget"] < Settings().drive.budget
    french.press(Z_CODE)
    assert french.after_ticks(2).holds[0] is None


def test_a_key_is_rebound_and_saved_by_its_place(french):
    french.press("r", "p")
    for name in ("Settings", "Keys", "Show forces"):
        french.choose(name)
    values = french.press(M_CODE).values
    assert (values["Show forces"], values["Next climber"]) == (",", "O")
    assert 'overlay = "@M"' in (french.folder / "home" / "settings.toml").read_text()
    assert french.press("Escape", "Escape", "Escape", M_CODE).overlay


def test_the_labels_follow_a_change_of_layout(french):
    try:
        set_layout(french.env["DISPLAY"], "de")
        french.press("r")
        labels = french.press("r").labels
        assert [labels[each] for each in ("up", "let_go_left", "zoom_out")] == ["W", "Y", "ß"]
        assert labels["zoom_in"] == "\N{ACUTE ACCENT}", "a dead key has a label too"
    finally:
        set_layout(french.env["DISPLAY"], "fr")


def test_the_editor_names_its_keys_by_their_labels_and_takes_shortcuts_by_letter(display, tmp_path):
    with x_server() as private:
        set_layout(private, "us", "-variant", "dvorak")
        with Seat(private, "ladder", tmp_path, program="watched_editor.py") as seat:
            seat.resize(640, 480)
            seat.reads("Press Y to climb it, or I to ask")
            holds = len(seat.press("1").placed)
            seat.click(LEFT, (0.9, 0, 1.0))
            assert len(seat.state().placed) == holds + 1
            seat.press(f"ctrl+{Q_CODE}")
            assert len(seat.press(f"ctrl+{Z_CODE}").placed) == holds + 1
            assert len(seat.press("ctrl+z").placed) == holds
            seat.press(T_CODE)
            seat.scene("TryOutScene")
            seat.until(lambda state: "Y goes back to the editor" in str(state.advice))


def bindings_with(folder, layout, **keys):
    path = folder / "keys.toml"
    path.write_text("".join(f'{action} = "{name}"\n' for action, name in keys.items()))
    return load_bindings(path, KEYS, layout)


def test_a_file_names_a_key_by_its_cap_or_by_its_place(tmp_path):
    released = {"up": "Z", "left": "Q", "hips_in": "A", "let_go_left": "W"}
    assert bindings_with(tmp_path, AZERTY, **released).keys == DEFAULT_KEYS
    swapped = bindings_with(tmp_path, AZERTY, up="@Z", let_go_left="@W")
    assert (swapped.labels["up"], swapped.labels["let_go_left"]) == ("W", "Z")
    assert bindings_with(tmp_path, RUSSIAN, up="Z", let_go_left="W").labels["up"] == "Я"


def test_a_default_gives_way_to_a_file_that_was_right_when_defaults_went_by_caps(tmp_path):
    labels = bindings_with(tmp_path, AZERTY, up="UP", heel="W", toe="COMMA").labels
    assert [labels[each] for each in ("heel", "let_go_left", "toe", "next_body")] == [*"WZ,M"]


def test_a_newer_key_that_a_file_has_taken_displaces_no_other(tmp_path):
    dvorak = KeyboardLayout({"W": ",", "COMMA": "w"}, {"W": "COMMA", "COMMA": "W"})
    keys = bindings_with(tmp_path, dvorak, chalk="W").keys
    assert (keys["chalk"], keys["up"], keys["left_hip_in"]) == ("COMMA", "W", "")


def test_no_swap_that_was_saved_by_caps_leaves_an_action_without_a_key():
    caps = dict(zip("QWERTYUIOPASDFGHJKLZXCVBNM", "QWFPGJLUYOARSTDHNEIZXCVBKM", strict=True))
    layout, by_caps = (
        KeyboardLayout({p: cap.lower() for p, cap in caps.items()}, caps),
        Bindings(DEFAULT_KEYS),
    )
    for action, cap in itertools.product(DEFAULT_KEYS, caps):
        changes = by_caps.swap(action, cap)
        had = {each for each, name in by_caps.changed(changes).keys.items() if name}
        now = Bindings(DEFAULT_KEYS, layout).changed(changes)
        assert now.labels[action] == cap
        assert all(now.keys[each] for each in had), changes
        in_use = {*now.actions[True].values(), *now.actions[False].values()}
        assert in_use >= had, "no two share a key"


def test_letters_that_share_a_capital_have_labels_of_their_own():
    greek = KeyboardLayout(
        {"W": "\N{GREEK SMALL LETTER FINAL SIGMA}", "S": "\N{GREEK SMALL LETTER SIGMA}"}
    )
    assert (greek.label("W"), greek.label("S")) == ("ς", "Σ")


def test_a_clash_is_told_by_the_keys_own_label(tmp_path):
    with pytest.raises(InputError, match="Z is the key of both up and pause"):
        bindings_with(tmp_path, AZERTY, pause="Z")


def test_a_shortcut_goes_by_its_latin_letter_and_otherwise_by_its_place():
    assert [AZERTY.shortcut_at(place) for place in ("W", "SEMICOLON", "M")] == ["Z", "M", None]
    assert RUSSIAN.shortcut_at("Z") == "Z"
