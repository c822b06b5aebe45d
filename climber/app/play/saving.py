"""Saves what a run that reached the top has earned."""

from climber.app.play.attempt import Attempt
from climber.app.saves.folder import Saves


def save_top(saves: Saves, key: str, attempt: Attempt) -> bool:
    """Count the top and, unless the run had help, update the bests under a wall's key.

    Returns whether it also saved the run as the wall's fastest replay.
    """
    score = None if attempt.aids else attempt.score
    best_seconds = saves.progress.of(key).seconds
    fastest = score is not None and (best_seconds is None or score[0] < best_seconds)
    recorder = attempt.memory_recorder
    replay = recorder.replay() if fastest and recorder else None
    saves.record_top(key, attempt.wall.name, score, replay)
    return replay is not None
