"""open the game"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.names import unused_path
from climber.base.files.writing import check_writable
from climber.base.values import fold_id
from climber.cli.options import (
    WALL_HELP,
    add_force,
    add_quality,
    add_settings,
    open_outputs,
    read_changes,
    urdf_path,
)
from climber.cli.pictures import draw_climb
from climber.cli.progress import announce_compiling, say
from climber.cli.recording import add_record, open_recorder
from climber.cli.simulating import ClimbResult, print_result
from climber.sim.replay.recorder import Recorder
from climber.sim.scripts.reader import load_script
from climber.sim.scripts.script import Script
from climber.wall.catalog import (
    DEFAULT_WALL,
    load_wall,
    script_beside,
    shipped_walls,
    wall_files,
    wall_stem,
)
from climber.wall.model import Wall

_CODE = re.compile(r"\s*[a-z]\w{3}([- ]\w{4})+[- ]\w{1,4}\s*", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    wall_help = f"{WALL_HELP}, or a shared code (default: start at the menus)"
    parser.add_argument("wall", metavar="WALL", nargs="?", help=wall_help)
    parser.add_argument(
        "--ghost", metavar="F", type=Path, help="a replay to race, on its wall if none is named"
    )
    add_quality(parser)
    add_record(parser)
    add_force(parser)
    add_settings(parser)


def execute(options: argparse.Namespace) -> None:
    """Play; or, where no window can open, film a climb."""
    changes = read_changes(options)
    wall = _chosen_wall(options)
    first = wall or load_wall(DEFAULT_WALL)
    filmed = None
    inputs = options.ghost, script_beside(first), *wall_files(first)
    with open_outputs(options, urdf_path(changes.get("body.model")), *inputs) as outputs:
        outputs.claim(options.record)
        with open_recorder(options.record, outputs, repeatable=False) as recorder:
            if not _play(wall, changes, recorder, options):
                filmed = _film(first, changes, recorder, options.encoding)
    if filmed:
        print_result(filmed[0], options.json, out=filmed[1])
    elif options.json:
        print(json.dumps({"format": 1, "wall": first.name}))


def _chosen_wall(options: argparse.Namespace) -> Wall | None:
    """The wall that was named, or else the ghost's, or else None."""
    wall = None if options.wall is None else _named_wall(options.wall, options.encoding)
    if options.ghost is None:
        return wall
    from climber.app.saves.best_take import best_take

    raced = best_take(options.ghost, wall).wall
    if options.record and options.record.exists() and options.record.samefile(options.ghost):
        raise InputError(f"{options.record}: cannot write here: it is the ghost's replay")
    return wall or raced


def _named_wall(name: str, encoding: str | None) -> Wall:
    """A shipped wall, a file or, failing those, a daily route or a code in its groups of four."""
    from climber.levels.dailies import load_wall_or_daily

    if _CODE.fullmatch(name) and not (os.path.lexists(name) or fold_id(name) in shipped_walls()):
        from climber.sharing.codes import wall_of

        return wall_of(name)
    return load_wall_or_daily(name, encoding)


def _play(
    wall: Wall | None,
    changes: dict[str, object],
    recorder: Recorder | None,
    options: argparse.Namespace,
) -> bool:
    """Run the game until it is closed. Return False if no window could be opened."""
    announce_compiling()

    from climber.app.game import play
    from climber.app.window.display import NoDisplayError

    try:
        play(wall, changes, recorder, options.quality, options.ghost)
    except NoDisplayError as error:
        say(f"No display, so the game cannot open a window: {error}")
        return False
    return True


def _film(
    wall: Wall, changes: dict[str, object], recorder: Recorder | None, encoding: str | None
) -> tuple[ClimbResult, Path]:
    """Draw the wall's script as a GIF under an unused name. Return the result and that path."""
    if source := script_beside(wall):
        say(f"Simulating a climb of {wall.name} from {source.name} instead, as a GIF.")
        script = load_script(source, wall, encoding=encoding)
    else:
        say(f"{wall.name} has no script beside it, so the GIF shows the climber holding the start.")
        script = Script()
    name = wall_stem(wall)
    out = unused_path(Path(), name, ".gif")
    try:
        check_writable(out)
    except InputError:
        out = unused_path(Path(tempfile.mkdtemp(prefix="climber-")), name, ".gif")
    return draw_climb(wall, script.settings.override(changes), script, None, out, recorder), out
