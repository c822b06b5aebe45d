"""Writes one wall's tries, beta and tick into the logbook, as they happen."""

from pathlib import Path

from climber.app.play.attempt import Attempt
from climber.app.saves.folder import Saves
from climber.app.saves.logbook import TICKS, LoggedWall
from climber.levels import Level
from climber.wall.model import Wall

MEANINGS = {
    "onsight": "First try, with no beta.",
    "flash": "First try, with beta.",
    "redpoint": "A clean top, at try {tries:,}.",
    "repeat": "A clean top. Your {tick} stands.",
    "dogged": "Not a clean top, so no tick in the logbook: you hung on the rope or went back.",
    "helped": "",  # the ending names the help
}


def logged_wall(wall: Wall, level: Level | None) -> LoggedWall:
    if level:
        return LoggedWall(wall.name, wall.grade, level.name)
    is_file = bool(wall.source) and Path(wall.source).suffix.lower() == ".toml"
    file = str(Path(wall.reference).absolute()) if is_file else ""
    return LoggedWall(wall.name, wall.grade, file=file)


class TryLogger:
    """A try is saved at its first move, so no restart and no quitting gives an onsight back."""

    def __init__(self, saves: Saves, key: str, wall: LoggedWall) -> None:
        self._saves = saves
        self._key = key
        self._wall = wall
        self._counted = False

    def back_at_start(self, *, is_new_try: bool = True) -> None:
        """The next move begins another try, unless it goes on from a saved belay."""
        self._counted = not is_new_try

    def count_try(self) -> None:
        """Count the present try, if it has not been."""
        if not self._counted:
            self._counted = True
            self._saves.record_try(self._key, self._wall)

    def note_beta(self) -> None:
        self._saves.record_beta(self._key, self._wall)

    def tick(self, attempt: Attempt) -> tuple[str, str]:
        """Save any tick that a top has earned. Returns the top's style, and what that means."""
        log = self._saves.log_of(self._key)
        style = log.style_of_top(helped=bool(attempt.aids), hung=attempt.hung)
        if style in TICKS:
            self._saves.record_tick(self._key, self._wall, style)
        return style, MEANINGS[style].format(tries=log.tries, tick=log.tick)
