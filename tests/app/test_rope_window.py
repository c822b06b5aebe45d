"""On the rope in the real window."""

from dataclasses import replace

from app.desktop import Seat
from scenes import ladder

from climber.wall.format.writer import wall_text
from climber.wall.parts.bolts import Bolt


def test_a_player_who_hangs_on_the_rope_lowers_off(display, tmp_path):
    wall = ladder(hands=13, feet=9, lift=1.0)
    wall = replace(wall, bolts=(Bolt("b1", (0.0, 3.7), wall.panels[0]),))
    (file := tmp_path / "roped.toml").write_text(wall_text(wall), encoding="utf-8")
    with Seat(display, str(file), tmp_path) as seat:
        seat.resize(480, 360)
        seat.after_ticks(5)
        seat.press("x")
        seat.reads("Lower off")
        hanging = seat.after_ticks(60).com[2]
        with seat.holding("s"):
            state = seat.until(lambda state: state.com[2] < hanging - 1)
        assert (state.state, state.outcome) == ("ragdoll", "unfinished")
