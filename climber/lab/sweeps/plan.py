"""A sweep's plan: everything that its rows depend on."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from climber.base.declarations import KINDS, Declarations, named_by
from climber.base.errors import InputError
from climber.body.profiles import FIGURES
from climber.jobs.existing_journal import VERSION_OF
from climber.jobs.fingerprint import fingerprint, urdf_digests
from climber.jobs.journal import MAX_KEY
from climber.jobs.task import JsonObject
from climber.jobs.versions import versions
from climber.lab.axes import Axes
from climber.lab.provenance import MEASURING_CODE, user_code_digests, without_line_numbers
from climber.lab.scenario import Scenario
from climber.lab.sweeps.bisection import Bisect
from climber.lab.table import Row
from climber.sim.first_release import RELEASE, with_first_figures
from climber.sim.settings import Settings
from climber.wall.catalog import wall_stem
from climber.wall.model import Wall


@dataclass(frozen=True)
class Plan:
    """The scenarios, the base settings, the varied values, and any bisection."""

    scenarios: tuple[Scenario, ...]  # one for each trial of each wall
    settings: Settings
    axes: Axes  # with the seed
    search: Bisect | None
    first_profiles: bool = False  # whether the profiles have the figures of the first release
    scripts_digest: str | None = None  # of an earlier release's shipped scripts, to table its runs
    walls_digest: str | None = None  # likewise of its shipped walls, which may have been set afresh

    def __post_init__(self) -> None:
        if self.search and self.search.setting in self.axes:
            raise InputError(f"{self.search.setting} cannot be both varied and bisected")
        if self.most_runs > MAX_KEY:
            raise InputError(f"that is {self.most_runs:,} runs, and the limit is {MAX_KEY:,}")

    @property
    def most_runs(self) -> int:
        points = len(self.scenarios) * math.prod(map(len, self.axes.values()))
        return points * (self.search.most_runs if self.search else 1)

    @cached_property
    def fixed(self) -> dict[str, object]:
        """The settings that are not varied, and that no script or profile sets."""
        varied = {*self.axes, *(key for each in self.scenarios for key in each.changes)}
        if "body.profile" in varied or any(each.script.changes for each in self.scenarios):
            varied |= {f"body.{name}" for name in FIGURES if name not in self.settings.body.given}
        flat = self._filled(self.settings).flat()
        return {key: value for key, value in flat.items() if key not in varied}

    @property
    def wall_columns(self) -> dict[str, type]:
        return {"wall": str, "wall_file": str} | ({"trial": str} if len(self.trials) > 1 else {})

    def settings_of(self, wall: int, changes: Mapping[str, object]) -> Settings:
        """The settings of one run, on a wall by its index and with some varied values."""
        return self._filled(self.scenarios[wall].settings(self.settings, changes))

    def _filled(self, settings: Settings) -> Settings:
        return with_first_figures(settings) if self.first_profiles else settings

    @cached_property
    def user_code(self) -> Declarations:
        """The users' laws and models that the sweep runs."""
        return named_by((key, name) for key in KINDS for name in self._names_used(key))

    @cached_property
    def trials(self) -> list[str | None]:
        return list(dict.fromkeys(each.trial for each in self.scenarios))

    @property
    def walls(self) -> list[Wall]:
        return [each.wall for each in self.scenarios[:: len(self.trials)]]

    @property
    def code(self) -> tuple[str, ...]:
        """The code, besides the simulation's, on which the rows depend."""
        return (*MEASURING_CODE, "solver") if "solve" in self.trials else MEASURING_CODE

    @cached_property
    def models(self) -> list[str]:
        """The values of ``body.model`` that the sweep runs."""
        return self._names_used("body.model")

    def _names_used(self, key: str) -> list[Any]:
        """A setting's distinct values: as varied, or else as each script or the base gives it."""
        usual = self.settings.flat()[key]
        fixed = [each.changes.get(key, usual) for each in self.scenarios]
        return list(dict.fromkeys(self.axes.get(key, fixed)))

    @cached_property
    def wall_names(self) -> list[str]:
        """Each wall's name, with a number where two share one."""
        names = []
        seen = Counter[str]()
        for wall in self.walls:
            seen[name := wall.name] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return names

    @cached_property
    def digests(self) -> dict[str, str]:
        """Digests of the walls, scripts, laws and URDFs, which a sweep file only names."""
        scripts = [
            each.trial if each.trial == "solve" else without_line_numbers(each.script)
            for each in self.scenarios
        ]
        return {
            "walls": self.walls_digest or fingerprint(self.walls),
            "scripts": self.scripts_digest or fingerprint(scripts),
            **user_code_digests(self.user_code),
            **urdf_digests(self.models),
        }

    def points(self) -> Iterator[JsonObject]:
        """Each combination of a wall's index and varied values.

        The drive's settings change fastest, as changing them needs no new simulation.
        """
        keys = sorted(self.axes, key=lambda key: key.startswith("drive."))
        walls = range(len(self.scenarios))
        for wall, *values in itertools.product(walls, *(self.axes[key] for key in keys)):
            as_json = (list(each) if isinstance(each, tuple) else each for each in values)
            yield {"wall": wall, "set": dict(zip(keys, as_json, strict=True))}

    def describe(self, point: JsonObject) -> Row:
        """A point's wall and every one of its settings, as columns."""
        wall = point["wall"]
        file = wall_stem(self.scenarios[wall].wall)
        settings = self.settings_of(wall, point["set"]).flat()
        name = self.wall_names[wall // len(self.trials)]
        return {"wall": name, "wall_file": file, "trial": self.scenarios[wall].trial, **settings}

    def identity(self) -> JsonObject:
        """The journal's identity. Two sweeps that agree in all of it give the same rows."""
        from_scripts = [scenario.changes for scenario in self.scenarios]
        return {
            **{
                f"its {name.replace('law_', 'law ', 1)}": mark
                for name, mark in self.digests.items()
            },
            "what it varies": list(self.axes),
            **({"what its scripts set": fingerprint(from_scripts)} if any(from_scripts) else {}),
            **({"its profiles": RELEASE} if self.first_profiles else {}),
            **self.fixed,
            **{key: fingerprint(values) for key, values in self.axes.items()},
            "its seconds": self.scenarios[0].seconds,
            "its bisection": self.search and asdict(self.search),
            **{VERSION_OF + name: each for name, each in versions(*self.code).items()},
        }
