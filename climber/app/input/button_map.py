"""What a gamepad's buttons do, and the names that the screen gives each device's controls."""

from climber.app.input.bindings import Bindings

PAD_LIMBS = {"lefttrigger": 0, "righttrigger": 1, "leftshoulder": 2, "rightshoulder": 3}
_ANYWHERE = {"start": "pause", "back": "restart", "left": "rewind", "right": "checkpoint"}
# Under True on foot, and under False on the wall.
PAD_ACTIONS = {
    True: _ANYWHERE
    | {"a": "jump", "x": "pull_on", "y": "first_person"}
    | dict.fromkeys(("lefttrigger", "righttrigger"), "pull_on"),
    False: _ANYWHERE
    | {"a": "dyno", "x": "chalk", "y": "hint", "b": "orbit", "up": "hips_in", "down": "hips_out"}
    | {"leftstick": "let_go_left", "rightstick": "let_go_right"},
}
# On the wall, while B is down.
PAD_CHORDS = {
    "a": "jump_off",
    "x": "clip",
    "up": "zoom_in",
    "down": "zoom_out",
    "leftstick": "let_go_all",
    "rightstick": "recentre",
    "leftshoulder": "left_hip_in",
    "rightshoulder": "right_hip_in",
    "lefttrigger": "throw_left",
    "righttrigger": "throw_right",
}
# While a hand is aimed, and while a foot is.
PAD_USES = ({"x": "palm"}, {"x": "heel", "y": "toe"})
_PAD_LABELS = {
    **{"up": "L-up", "left": "L-left", "down": "L-down", "right": "L-right", "move": "L-stick"},
    **{"dyno": "A", "jump": "A", "chalk": "X", "pull_on": "X", "hint": "Y", "first_person": "Y"},
    **{"hips_in": "D-up", "hips_out": "D-down", "rewind": "D-left", "checkpoint": "D-right"},
    **{
        "jump_off": "B+A",
        "clip": "B+X",
        "let_go_all": "B+L3",
        "recentre": "B+R3",
        "orbit": "Hold B and push the right stick",
        "zoom": "B and the d-pad's down",
        "right_heel": "hold the RIGHT bumper and tap X",
        "left_toe": "hold the LEFT bumper and tap Y",
        "left_hip_in": "B+LB",
        "right_hip_in": "B+RB",
        "turn": "B+LB/RB",
        "deadpoint": "B+LT/RT",
        "let_go_left": "L3",
        "let_go_right": "R3",
        "restart": "Back",
        "pause": "Start",
    },
    **{"menu": "Start", "look": "the right stick", "point": "With the right stick, point"},
    **{"left_hand": "the LEFT trigger", "right_hand": "the RIGHT trigger"},
    **{"left_foot": "the LEFT bumper", "right_foot": "the RIGHT bumper"},
}
_MOUSE_LABELS = {
    **{"menu": "Esc", "look": "the mouse", "point": "Point"},
    **{"left_hand": "the LEFT mouse button", "right_hand": "the RIGHT mouse button"},
    **{"left_foot": "Shift and the LEFT button", "right_foot": "Shift and the RIGHT button"},
}
_ONE_BUTTON_LABELS = dict.fromkeys(
    ("left_hand", "right_hand", "left_foot", "right_foot"), "the button"
)


def labels_for(bindings: Bindings, *, pad: bool, one_button: bool) -> dict[str, str]:
    """The words for each action, each limb's button, and what takes several keys or the mouse."""
    labels = {**bindings.labels, **_MOUSE_LABELS}
    labels["move"] = "{up} {left} {down} {right}".format_map(labels)
    labels["turn"] = "{left_hip_in} {right_hip_in}".format_map(labels)
    orbit_keys = "{orbit_up} {orbit_left} {orbit_down} {orbit_right}".format_map(labels)
    labels["orbit"] = f"Drag with Alt or the middle button, or hold {orbit_keys},"
    labels["zoom"] = 'the wheel, or "{zoom_out}"'.format_map(labels)
    left, right = ("the button",) * 2 if one_button else ("the LEFT button", "the RIGHT button")
    labels["right_heel"] = f"hold {labels['heel']} down and press {right}"
    labels["left_toe"] = f"hold {labels['toe']} down and press {left}"
    labels["deadpoint"] = "Shift+{dyno}".format_map(labels)
    return labels | (_PAD_LABELS if pad else _ONE_BUTTON_LABELS if one_button else {})
