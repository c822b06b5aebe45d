"""Climber: a ragdoll climbing game and simulator in which every joule is accounted for."""

# Nothing else is imported, not even typing: the command cannot catch Ctrl-C until this has run.
from climber.base.lazy import LazyExports
from climber.base.version import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from climber.base.errors import InputError
    from climber.sim.command import Command
    from climber.sim.frame import Frame
    from climber.sim.loading import load_wall
    from climber.sim.replay.reader import load_replay
    from climber.sim.replay.recorder import Recorder
    from climber.sim.scripts.playback import run
    from climber.sim.scripts.reader import load_script, parse_script
    from climber.sim.settings import Settings
    from climber.sim.simulation import Simulation
    from climber.wall.catalog import load_whole_wall, shipped_walls

__all__ = [
    "Command",
    "Frame",
    "InputError",
    "Recorder",
    "Settings",
    "Simulation",
    "load_replay",
    "load_script",
    "load_wall",
    "load_whole_wall",
    "parse_script",
    "run",
    "shipped_walls",
]

_MODULES = {
    "Command": "sim.command",
    "Frame": "sim.frame",
    "InputError": "base.errors",
    "Recorder": "sim.replay.recorder",
    "Settings": "sim.settings",
    "Simulation": "sim.simulation",
    "load_replay": "sim.replay.reader",
    "load_script": "sim.scripts.reader",
    "load_wall": "sim.loading",
    "load_whole_wall": "wall.catalog",
    "parse_script": "sim.scripts.reader",
    "run": "sim.scripts.playback",
    "shipped_walls": "wall.catalog",
}
_exports = LazyExports(globals(), _MODULES)
__getattr__ = _exports.get
__dir__ = _exports.names
