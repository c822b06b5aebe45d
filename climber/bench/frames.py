"""Measures the game in a window: the cost of a frame, the frame rate and the start."""

import statistics
from contextlib import closing

from climber.app.timing import measure_frames
from climber.bench.metrics import Metric
from climber.bench.ticks import CLOCK, WALL
from climber.physics.yardstick import Yardstick

YARDSTICK_TICKS = 300  # before each game, and after it
GAME_SECONDS = 3.0


def measure_game(rounds: int) -> tuple[list[Metric], str]:
    """The game's metrics, and the renderer's name. Raises ``NoDisplayError``."""
    games = []
    python = []
    with closing(Yardstick()) as yardstick:

        def tick() -> float:
            started = CLOCK()
            yardstick.advance(YARDSTICK_TICKS)
            return (CLOCK() - started) / YARDSTICK_TICKS

        for _ in range(rounds):
            before = tick()
            games.append(game := measure_frames(WALL, GAME_SECONDS))
            python.append(statistics.fmean(game.python) / ((before + tick()) / 2))
    rates = [1 / statistics.fmean(game.intervals) for game in games]
    return [
        Metric("frame", "Python's time for a frame, with the HUD", "yardsticks", python, most=5),
        Metric("frame_rate", "frames a second at 1280x720", "1/s", rates, least=30),
        Metric(
            "game_start", "warm start to the first frame", "s", [g.start for g in games], most=2
        ),
    ], f"{games[-1].renderer}, at {games[-1].quality} quality"
