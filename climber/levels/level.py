"""One level: a wall, the idea that it is built round, and its medals."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path

from climber.base.files.reading import shipped
from climber.levels.medals import MedalMarks, Medals
from climber.sim.settings import Settings
from climber.wall.catalog import load_wall, script_beside
from climber.wall.format.reader import read_wall
from climber.wall.model import Wall


@dataclass(frozen=True)
class Level:
    """A wall with its medal marks. The title, description and grade are the wall's own."""

    name: str  # of its shipped wall. It never changes, so progress can be kept under it.
    kind: str  # gym, rock, weather, moving, on foot, rope, mountain or daily
    idea: str
    seconds: MedalMarks
    joules: MedalMarks
    _: KW_ONLY
    profile: str = Settings().body.profile  # of the climber that it is set for
    technique: str = ""  # one of ``TECHNIQUES``, without which its script fails

    @property
    def settings(self) -> Settings:
        """The defaults, with its climber."""
        return Settings().override({"body.profile": self.profile})

    @property
    def title(self) -> str:
        return self._outline.name

    @property
    def description(self) -> str:
        return self._outline.description

    @property
    def grade(self) -> str:
        """The grade on the Font scale, or nothing for a course on foot or a mountain."""
        return self._outline.grade

    def wall(self) -> Wall:
        return load_wall(self.name)

    def script(self) -> Path | None:
        """The file of a script that tops it."""
        return script_beside(self._outline)

    def medals(self, seconds: float, joules: float) -> Medals:
        """The medals of a run that topped the level."""
        return Medals(self.seconds.medal(seconds), self.joules.medal(joules))

    @cached_property
    def _outline(self) -> Wall:
        """The wall without its rock, which is slow to load."""
        return read_wall(shipped("walls") / f"{self.name}.toml", with_rock=False)
