"""What the real window marks as within reach on a route that has rules."""

from app.desktop import Seat, count

from climber.render.materials.palette import LIMB_COLOURS

KICKBOARD_ONLY = """
panels = [
    { id = "low", origin = [0, 0, 0], size = [3, 0.8] },
    { id = "main", origin = [0, 0, 0.8], size = [3, 3] },
]
holds = [
    { id = "step", panel = "low", at = [0, 0.6], kind = "jug" },
    { id = "allowed", panel = "low", at = [-0.6, 0.7], kind = "jug" },
    { id = "barred", panel = "main", at = [0.6, 0.1], kind = "jug" },
    { id = "start", panel = "main", at = [0, 1.1], kind = "jug" },
    { id = "top", panel = "main", at = [0, 1.8], kind = "jug" },
]
[route]
start = { left_hand = "start", right_hand = "start", left_foot = "step", right_foot = "step" }
finish = ["top"]
footless = true
feet_on = ["low"]
"""


def test_a_hold_that_the_feet_may_not_take_has_no_dot_for_them(display, tmp_path):
    (wall := tmp_path / "board.toml").write_text(KICKBOARD_ONLY)
    with Seat(display, str(wall), tmp_path) as seat:
        seat.resize(640, 480)
        seat.point(5, 5)
        seat.press("f", "r")  # with no assist, no shoe comes near those holds
        with seat.holding("Shift_L"):
            pixels = seat.after_ticks(30).pixels
            picture = seat.picture()

    def dots_at(hold):
        x, y = map(round, pixels[hold])
        around = picture[y - 25 : y + 25, x - 25 : x + 25]
        return sum(count(around, colour) for colour in LIMB_COLOURS[2:])

    assert dots_at("allowed") > 0
    assert dots_at("barred") == 0
