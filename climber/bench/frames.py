"""Measures the game and the editor in a window: their frames, and the start."""

import statistics
from contextlib import closing

from climber.bench.clock import timed
from climber.bench.editing import measure_drag
from climber.bench.game import measure_frames
from climber.bench.metrics import Metric
from climber.bench.ticks import WALL
from climber.physics.yardstick import Yardstick

YARDSTICK_TICKS = 300  # before each game, and after it
GAME_SECONDS = 3.0
QUALITY = "medium"  # the best that a software driver is given. It has every shadow.


def measure_game(rounds: int) -> tuple[list[Metric], str]:
    """The game's metrics, and the renderer's name. Raises ``NoDisplayError``."""
    games = []
    python = []
    with closing(Yardstick()) as yardstick:

        def tick() -> float:
            return timed(yardstick.advance, YARDSTICK_TICKS) / YARDSTICK_TICKS

        for _ in range(rounds):
            before = tick()
            games.append(game := measure_frames(WALL, GAME_SECONDS, QUALITY))
            python.append(statistics.fmean(game.python) / ((before + tick()) / 2))
    rates = [1 / statistics.fmean(game.intervals) for game in games]
    starts = [game.start for game in games]
    drags = [1e3 * statistics.fmean(measure_drag(WALL)) for _ in range(rounds)]
    return [
        Metric("frame", "Python's time for a frame, with the HUD", "yardsticks", python, most=5),
        Metric("frame_rate", "frames a second at 1280x720, with shadows", "1/s", rates, least=45),
        Metric("drag", "a frame while dragging in the editor", "ms", drags, most=33),
        Metric("game_start", "warm start to the first frame", "s", starts, most=2),
    ], games[-1].renderer


def measure_first_start() -> Metric:
    """With nothing compiled. Raises ``NoDisplayError``."""
    seconds = measure_frames(WALL, 0.1, cold=True).start
    return Metric("first_start", "first start to a playable frame", "s", [seconds], most=25)
