"""The logbook as it is read: each wall's tries and tick, beside its tops and bests."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from climber.app.entries import levels
from climber.app.saves.logbook import TICKS, Logbook, LoggedWall, WallLog
from climber.app.saves.progress import Progress, WallBests
from climber.app.ui.scores import joules_text, time_text
from climber.levels.dailies import PREFIX
from climber.wall.grades import FONT


class LogbookRow(NamedTuple):
    """One version of one wall."""

    key: str
    log: WallLog
    bests: WallBests
    changed: bool = False  # the wall has been set afresh or edited since

    @property
    def title(self) -> str:
        return self.log.wall.name + " (earlier version)" * self.changed

    @property
    def tries(self) -> int:
        """Earlier releases counted only the tops."""
        return max(self.log.tries, self.bests.tops)

    @property
    def status(self) -> str:
        """The tick, or else ``topped`` or ``project``."""
        return self.log.tick or ("topped" if self.bests.tops else "project")

    def cells(self) -> tuple[str, ...]:
        """The texts under ``HEADINGS``."""
        log = self.log
        _, tops, seconds, joules = self.bests
        return (
            self.title,
            log.wall.grade,
            self.status.capitalize(),
            log.ticked_on or log.last_tried,
            f"{self.tries:,}",
            f"{tops:,}",
            "" if seconds is None else time_text(seconds),
            "" if joules is None else joules_text(joules),
        )

    def history(self) -> str:
        """A sentence on the tick, or on which tick can still be had."""
        log = self.log
        if log.tick:
            at_try = f", at try {log.ticked_at_try:,}" * (log.tick == "redpoint")
            return f"{log.tick.capitalize()} on {log.ticked_on}{at_try}."
        if self.bests.tops:
            return "Topped, but not ticked. A clean top is a redpoint."
        if self.tries:
            tries = "1 try" if self.tries == 1 else f"{self.tries:,} tries"
            return f"A project, with {tries}. A clean top is a redpoint."
        if log.saw_beta:
            return "You have seen the beta. Top it first try for a flash."
        return "Not tried. Top it first try, with no beta, for an onsight."


HEADINGS = ("Wall", "Grade", "Tick", "Date", "Tries", "Tops", "Time", "Joules")
FIRST_NUMBER = HEADINGS.index("Tries")


def logbook_rows(progress: Progress, logbook: Logbook) -> list[LogbookRow]:
    """Each wall that has been tried, the latest first, and then those of earlier releases."""
    logs = {key: log for key, log in reversed(list(logbook.items())) if log.tries}
    unlogged = [key for key in progress.walls if key not in logs]
    logs |= {key: _earlier_log(key, progress.of(key).name) for key in unlogged}
    level_keys = {entry.key for entry in levels()} if logs else set()
    rows = []
    files: set[str] = set()
    for key, log in logs.items():
        wall = log.wall
        is_level = bool(wall.level) and not wall.level.startswith(PREFIX)
        changed = key not in level_keys if is_level else bool(wall.file) and wall.file in files
        files.add(wall.file)
        rows.append(LogbookRow(key, log, progress.of(key), changed))
    return rows


def summary(rows: Sequence[LogbookRow]) -> str:
    """The count of each kind of tick, and the hardest grade that has been ticked."""
    counts = Counter(row.status for row in rows)
    kinds = [kind for kind in (*TICKS, "topped", "project") if counts[kind]]
    names = {"topped": "Topped but not clean", "project": "Not topped yet"}
    words = ", ".join(f"{names.get(kind, kind.capitalize())} {counts[kind]:,}" for kind in kinds)
    grades = {row.log.wall.grade for row in rows if row.log.tick}.intersection(FONT)
    return f"{words}. Hardest tick: {max(grades, key=FONT.index)}" if grades else words


def _earlier_log(key: str, name: str) -> WallLog:
    """The log of a wall of which only the name was saved. A level's title is taken for it."""
    for entry in levels():
        if entry.level and entry.title == name:
            grade = entry.grade if entry.key == key else ""
            return WallLog(LoggedWall(name, grade, entry.level.name))
    return WallLog(LoggedWall(name))
