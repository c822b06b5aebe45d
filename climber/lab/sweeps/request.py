"""Checks what a sweep is asked for, whether by flags, by a file or from Python."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real

from climber.base.errors import InputError
from climber.base.values import Number, Word, checked, fold_word, show
from climber.lab.axes import MAX_VALUES, Axes, read_axes, read_axis
from climber.lab.measures import MEASURES
from climber.lab.scenario import TRIAL, WallLike
from climber.sim.first_release import RELEASE
from climber.wall.model import Wall

MAX_WALLS = 10_000
SEED_COUNT = Number(1, MAX_VALUES)
PLOTTED = Word("measure", [name for name, each in MEASURES.items() if each.kind is not str])


def read_seeds(value: object) -> tuple[int, ...]:
    """The seeds, from a count (which starts at 0) or from a list."""
    if isinstance(value, Real) or (isinstance(value, str) and not {",", ":"} & set(value)):
        return tuple(range(SEED_COUNT.whole(value)))
    return read_axis("seed", value)


def read_trials(value: object) -> list[str]:
    """One trial or several."""
    names = value.split(",") if isinstance(value, str) else value
    return list(
        dict.fromkeys(map(TRIAL, names if isinstance(names, list | tuple) and names else [value]))
    )


def read_plots(value: object) -> list[str]:
    """The measures to plot. An empty list, or ``none``, is no plot."""
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        raise InputError(f"must be a list of measures, not {show(value)}")
    names = value.split(",") if isinstance(value, str) else list(value)
    if [fold_word(str(name)) for name in names] == ["none"]:
        return []
    return list(dict.fromkeys(map(PLOTTED, names)))


def read_profiles(value: object) -> str:
    """The earlier release whose profile figures a sweep uses."""
    if value != RELEASE:
        raise InputError(
            f'must be "{RELEASE}", whose profiles had other figures, not {show(value)}'
        )
    return RELEASE


def read_walls(walls: WallLike | Iterable[WallLike]) -> list[WallLike]:
    """One wall or several, as a list."""
    listed = [walls] if isinstance(walls, Wall | str | os.PathLike) else list(walls)
    if not 0 < len(listed) <= MAX_WALLS:
        raise InputError(f"a sweep needs 1 to {MAX_WALLS:,} walls, not {len(listed):,}")
    return listed


def seeded_axes(
    vary: Mapping[str, object], seeds: object, usual: list[int], encoding: str | None = None
) -> Axes:
    """The varied settings, and last the seed, which is always one of them.

    ``usual`` has the seed that each wall would run with if none were asked for.
    """
    axes = read_axes(vary.items(), encoding)
    if seeds is None:
        if "seed" not in axes and len(set(usual)) > 1:
            raise InputError("these walls' scripts were made for different seeds; give --seeds")
        axes["seed"] = axes.pop("seed", (usual[0],))
        return axes
    if "seed" in axes:
        raise InputError("give the seeds, or vary 'seed', not both")
    return axes | {"seed": checked("seeds", read_seeds, seeds)}
