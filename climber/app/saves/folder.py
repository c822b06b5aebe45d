"""The user's folder: what is in it, and where."""

import datetime
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from climber.app.saves.belays import Belays, SavedBelay, belays_text, parse_belays
from climber.app.saves.logbook import Logbook, LoggedWall, WallLog, logbook_text, parse_logbook
from climber.app.saves.options import Options, options_text, parse_options
from climber.app.saves.own_body import OwnBody, own_body_text, parse_own_body
from climber.app.saves.progress import Progress, parse_progress, progress_text
from climber.app.saves.saved_file import SavedFile, read_saved, save
from climber.base.errors import InputError
from climber.base.files.names import file_stem
from climber.base.values import text

LONGEST_STEM = 40
LONGEST_LOGGED = 1000  # characters of a name or a path, so that no wall can fill the logbook
PROGRESS, LOGBOOK, WALLS = "progress.json", "logbook.json", "walls"


def read_records(folder: Path) -> tuple[Progress, Logbook]:
    """Read without changing the folder. A damaged file raises ``InputError``."""
    progress = read_saved(folder / PROGRESS, parse_progress, Progress())
    return progress, read_saved(folder / LOGBOOK, parse_logbook, {})


class Saves:
    """All that the game keeps. Each change is saved at once; a failure goes to ``notify``."""

    def __init__(
        self, folder: Path, key_names: Collection[str], notify: Callable[[str], None]
    ) -> None:
        self.folder = folder
        self._notify = notify
        self.walls, self.friends, self.cache = (folder / n for n in (WALLS, "friends", "cache"))
        self.first_launch = not any(folder.glob("progress*.json"))
        parse = partial(parse_options, key_names=key_names)
        self._options = SavedFile(folder / "settings.toml", Options(), parse, options_text, notify)
        self._progress = SavedFile(
            folder / PROGRESS, Progress(), parse_progress, progress_text, notify
        )
        self._logbook: SavedFile[Logbook] = SavedFile(
            folder / LOGBOOK, {}, parse_logbook, logbook_text, notify
        )
        self._belays: SavedFile[Belays] = SavedFile(
            folder / "belays.json", {}, parse_belays, belays_text, notify
        )
        self._own_body = SavedFile(
            folder / "body.toml", OwnBody(), parse_own_body, own_body_text, notify
        )

    @property
    def options(self) -> Options:
        return self._options.value

    @property
    def progress(self) -> Progress:
        return self._progress.value

    @property
    def logbook(self) -> Logbook:
        return self._logbook.value

    @property
    def own_body(self) -> OwnBody:
        return self._own_body.value

    @property
    def belays(self) -> Belays:
        return self._belays.value

    def record_belay(self, key: str, belay: SavedBelay) -> None:
        self._belays.change(lambda belays: {**belays, key: belay})

    def forget_belay(self, key: str) -> None:
        """That climb is over, and the next starts from the ground."""
        if key in self.belays:
            self._belays.change(lambda belays: {k: v for k, v in belays.items() if k != key})

    def change_own_body(self, body: OwnBody) -> None:
        self._own_body.change(lambda _: body)

    def change_options(self, **changes: Any) -> None:
        """Change and save options.

        Of ``keys``, only those that differ from this game's are saved, so that another running
        game's changes survive. Empty ``keys`` resets them all.
        """
        seen = self.options.keys
        keys = changes.get("keys", {})
        rebound = {action: name for action, name in keys.items() if seen.get(action) != name}

        def change(options: Options) -> Options:
            # The newest come last, where they win a key that another game gave to another action.
            kept = {action: name for action, name in options.keys.items() if action not in rebound}
            changed = replace(options, **changes)
            return replace(changed, keys=kept | rebound) if keys else changed

        self._options.change(change)

    def record_launch(self) -> None:
        """Write the progress file, so that the next launch is not taken for the first."""
        self._progress.change(lambda progress: progress)

    def record_lesson(self, name: str) -> None:
        self._progress.change(lambda progress: progress.with_lesson(name))

    def record_top(
        self, key: str, name: str, score: tuple[float, float] | None, replay: bytes | None
    ) -> None:
        """Count a top, update the bests, and save the replay if the run is the fastest."""
        name = _printable(name)

        def keep_replay() -> None:
            if not (score and replay and self.progress.of(key).seconds == score[0]):
                return
            stem = file_stem(name, "wall", LONGEST_STEM)
            try:
                save(self.best_run(key) or self.folder / "best" / f"{stem}-{key}.replay", replay)
            except InputError as error:
                self._notify(f"The ghost is not saved. {error}")

        self._progress.change(lambda progress: progress.with_top(key, name, score), keep_replay)

    def log_of(self, key: str) -> WallLog:
        return self.logbook.get(key, WallLog())

    def record_try(self, key: str, wall: LoggedWall) -> None:
        """Count a try. Tops from before the logbook count as earlier tries."""
        tops = self.progress.of(key).tops
        today = datetime.date.today().isoformat()
        self._change_log(
            key, wall, lambda log: log._replace(tries=max(log.tries, tops) + 1, last_tried=today)
        )

    def record_beta(self, key: str, wall: LoggedWall) -> None:
        """The player has been shown how a wall goes, and can no longer onsight it."""
        if not self.log_of(key).saw_beta:
            self._change_log(key, wall, lambda log: log._replace(saw_beta=True))

    def record_tick(self, key: str, wall: LoggedWall, tick: str) -> None:
        today = datetime.date.today()
        self._change_log(key, wall, lambda log: log.with_tick(tick, today))

    def _change_log(self, key: str, wall: LoggedWall, change: Callable[[WallLog], WallLog]) -> None:
        wall = LoggedWall(*(_printable(each[:LONGEST_LOGGED]) for each in wall))

        def changed(logbook: Logbook) -> Logbook:
            others = dict(logbook)
            log = others.pop(key, WallLog())
            return {**others, key: change(log)._replace(wall=wall)}

        self._logbook.change(changed)

    def best_run(self, key: str) -> Path | None:
        """The replay of the fastest run on a wall."""
        return next((self.folder / "best").glob(f"*-{key}.replay"), None)


def _printable(name: str) -> str:
    """Replace characters that a saved name may not have. A wall named after its file can."""
    return text("".join(letter if letter.isprintable() else "?" for letter in name))
