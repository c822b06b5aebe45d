"""A climber and its walls, behind Gymnasium's interface."""

import copy
import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.terms import TICK, TICKS_PER_SECOND, Array, Vector
from climber.base.values import Number, Word, flag, show
from climber.base.vectors import vector
from climber.env.actions import TARGET_TICKS, HoldActions, StepCommands, TargetActions
from climber.env.grips import GripSense
from climber.env.moves import AllHoldActions, AllTargetActions
from climber.env.observations import BOUND, body_parts, foot_parts, place_part, technique_parts
from climber.env.places import PlaceFinder
from climber.env.rewards import FinishLocator, RewardTracker, is_course, outcome_of, read_weights
from climber.env.surroundings import ranges
from climber.env.walls import RoutesAt, Walls, WallSource, as_wall
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import SEED, Settings
from climber.sim.simulation import Simulation
from climber.wall.catalog import DEFAULT_WALL
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.env.rendering import EnvRenderer

Observation: TypeAlias = NDArray[np.float32]

SECONDS = Number(TICK, 3600, "s")
SLOTS = Number(1, 100)
START_SHIFT = (0.05, 0.05, 0.0)  # m either way, by which a start is varied
START_TURN = 15.0  # degrees either way, on foot
SHOWN_EVERY = 2  # ticks between two pictures in a window
START_TICKS = 6  # in which the body moves to that start, before the first observation


class ClimberEnv(gymnasium.Env[Observation, Any]):
    """``Climber-v0``. docs/learning.md describes its arguments, spaces and rewards."""

    _body_model = "rigid"  # unless the settings name another
    _every_move = False

    metadata = {  # noqa: RUF012  # Gymnasium declares it so
        "render_modes": ["human", "rgb_array"],
        "render_fps": TICKS_PER_SECOND // TARGET_TICKS,
    }

    def __init__(
        self,
        wall: Walls | None = None,
        *,
        grade: str | None = None,
        actions: str = "targets",
        settings: Settings | Mapping[str, object] | None = None,
        rewards: Mapping[str, float] | None = None,
        seconds: float = 60.0,
        slots: int = 12,
        foot_assist: bool = False,
        on_foot: bool | None = None,
        record: str | os.PathLike[str] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if grade is not None and wall is not None:
            raise InputError("give a wall or a grade, not both")
        usual = DEFAULT_WALL if grade is None else RoutesAt(grade)
        self._walls = WallSource(usual if wall is None else wall)
        if on_foot is None:
            on_foot = any(map(is_course, self._walls.known))
        arguments = {"actions": actions, "seconds": seconds, "slots": slots, "on_foot": on_foot}
        arguments |= {"foot_assist": foot_assist, "render_mode": render_mode}
        given = Table(((k, v) for k, v in arguments.items() if v is not None), lambda _: "")
        self.render_mode = given.get("render_mode", Word("mode", ("human", "rgb_array")), None)
        self._ticks = round(given.need("seconds", SECONDS) * TICKS_PER_SECOND)
        self._slots = given.need("slots", SLOTS.whole)
        self._on_foot = given.need("on_foot", flag)
        self._assisted = given.need("foot_assist", flag)
        self._weights = read_weights(rewards or {})
        holds, targets = (
            (AllHoldActions, AllTargetActions) if self._every_move else (HoldActions, TargetActions)
        )
        self._actions: HoldActions | TargetActions = (
            holds(self._slots, self._on_foot)
            if given.need("actions", Word("mode", ("targets", "holds"))) == "holds"
            else targets(self._on_foot)
        )
        if not isinstance(settings, Settings):
            settings = Settings().override({"body.model": self._body_model, **(settings or {})})
        elif "body.model" not in settings.changes():
            settings = settings.override({"body.model": self._body_model})
        self._recorder = None if record is None else Recorder(record)
        self._renderer: EnvRenderer | None = None
        self._settings = settings
        self._given_wall = self._walls.known[0]  # before the settings change it
        self._simulation = Simulation(self._given_wall, settings)
        self._look_over_wall()
        self._rewards: RewardTracker | None = None
        self._stick = (0.0, 0.0)
        self._commands: list[Command] = []  # one for each tick of this episode
        self._closed = False

        sizes = {name: part.size for name, part in self._observation_parts().items()}
        self.layout = {
            name: slice(end - size, end)
            for (name, size), end in zip(sizes.items(), accumulate(sizes.values()), strict=True)
        }
        """Where each part of an observation is."""
        shape = (sum(sizes.values()),)
        self.observation_space = gymnasium.spaces.Box(-BOUND, BOUND, shape, np.float32)
        self.action_space = self._actions.space

    @property
    def wall(self) -> Wall:
        """That of the present episode."""
        return self._simulation.wall

    @property
    def action_names(self) -> list[str]:
        """What each of the ``holds`` actions does, such as ``reach left_hand 0``."""
        return list(self._hold_actions().names)

    @property
    def frame(self) -> Frame:
        """The whole state, for a reward or an observation of your own."""
        return self._simulation.frame

    @property
    def places(self) -> list[list[str | Vector]]:
        """What is in each limb's slots: a hold's id, or a point on a bare surface."""
        return [list(found) for found in self._places]

    def action_masks(self) -> NDArray[np.bool_]:
        """Which of the ``holds`` actions do something now."""
        return self._hold_actions().mask(self.wall, self.frame, self._places)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start on the next wall, or on ``options["wall"]``. The stance and the gusts vary."""
        if self._closed:
            raise RuntimeError("this environment is closed")
        options = options or {}
        if not isinstance(options, Mapping) or options.keys() - {"wall"}:
            names = show(list(options) if isinstance(options, Mapping) else options)
            raise InputError(f"options: reset takes only 'wall', but was given {names}")
        super().reset(seed=seed)
        random = self.np_random
        wall = as_wall(options["wall"]) if "wall" in options else self._walls.draw(random)
        if wall.spawn and not self._on_foot:
            raise InputError(f"{wall.name} starts on foot: make the environment with on_foot=True")
        self._move_to(wall)
        self._simulation.reset()
        self._commands = []
        if self._recorder:
            self._recorder.start(self._simulation)
        self._stick = (0.0, 0.0)
        if self._renderer:
            self._renderer.start_episode()
        shift = random.uniform(-1, 1, 3) * START_SHIFT
        turn = random.uniform(-1, 1) * START_TURN
        varied = Command(turn=(turn, 0.0)) if wall.spawn else Command(shift=vector(shift))
        self._simulate(StepCommands(varied, START_TICKS))
        self._rewards = RewardTracker(self._finish, self.frame)
        return self._observe(), self._info(self._rewards)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Carry out an action. One that is not finite raises ``ValueError``, and does nothing."""
        if self._rewards is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        self._simulate(self._actions.commands(action, self.wall, self.frame, self._places))
        terms = self._rewards.terms(self.frame)
        reward = sum(self._weights[name] * value for name, value in terms.items())
        decided = self._is_decided()
        truncated = not decided and self._is_out_of_time()
        return self._observe(), reward, decided, truncated, self._info(self._rewards)

    def render(self) -> Any:
        """For ``rgb_array``, the present picture. A ``human`` window is drawn by each step."""
        if self._closed:
            raise RuntimeError("this environment is closed")
        if self.render_mode == "human":
            self._open_renderer().show(self.frame)
        return self._open_renderer().array(self.frame) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        """Free the engine and the window, and finish the replay. Closing twice is harmless."""
        self._closed = True
        self._simulation.close()
        if self._renderer:
            self._renderer.close()
        if self._recorder:
            self._recorder.close()

    def __getstate__(self) -> dict[str, Any]:
        """The state without the engine, the renderer and the recorder, which are not copied."""
        left_out = dict.fromkeys(("_simulation", "_renderer", "_recorder", "_grips"))
        return vars(self) | left_out | {"_start": (self.wall, self._simulation.settings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Rebuild the simulation by replaying the episode's commands.

        A snapshot lacks the engine's contact points, so a copy made from one would drift.
        """
        vars(self).update(state)
        self._simulation = Simulation(*vars(self).pop("_start"))
        self._grips = GripSense(self.wall, self._simulation.settings.grips)
        for command in self._commands:
            self._simulation.step(command)
        if self._closed:
            self._simulation.close()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy all but the wall, which never changes and can be large."""
        memo.update({id(wall): wall for wall in (self.wall, self._given_wall)})
        memo[id(self)] = twin = type(self).__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __copy__(self) -> Self:
        """A deep copy, as two environments that shared an episode would spoil each other's."""
        return copy.deepcopy(self)

    def _hold_actions(self) -> HoldActions:
        if not isinstance(self._actions, HoldActions):
            raise InputError('action masks and names are only for actions="holds"')
        return self._actions

    def _move_to(self, wall: Wall) -> None:
        """Make a simulation for the next episode, unless the last one will do."""
        last = self._simulation
        settings = self._settings
        is_same = wall is self._given_wall
        if wall.wind and wall.wind.gusts:  # only a new simulation takes a new seed
            settings = replace(settings, seed=int(self.np_random.integers(int(SEED.high))))
        elif is_same:
            return
        self._simulation = Simulation(last.wall if is_same else wall, settings)
        self._given_wall = wall
        last.close()
        if not is_same:
            self._look_over_wall()
            if self._renderer:
                self._renderer.change_wall(self.wall)

    def _look_over_wall(self) -> None:
        self._finder = PlaceFinder(self.wall, self._slots, every_move=self._every_move)
        self._finish = FinishLocator(self.wall)
        self._grips = GripSense(self.wall, self._simulation.settings.grips)

    def _open_renderer(self) -> "EnvRenderer":
        """Nothing that draws is imported until the first picture."""
        if self._renderer is None:
            from climber.env.rendering import EnvRenderer

            self._renderer = EnvRenderer(self.wall)
        return self._renderer

    def _simulate(self, commands: StepCommands) -> None:
        """Run one step's ticks. Stop early if its limb arrives or the episode ends."""
        for tick in range(commands.ticks):
            command = commands.rest if tick else commands.first
            if self._assisted and not self.frame.assisted:
                command = replace(command, assist=True)
            frame = self._simulation.step(command)
            self._commands.append(command)
            self._stick = command.move or self._stick
            if self._recorder:
                self._recorder.add(command)
            if self.render_mode == "human" and frame.tick % SHOWN_EVERY == 0:
                self._open_renderer().show(frame)
            arrived = commands.limb is not None and frame.aims[commands.limb] is None
            arrived &= frame.dyno is None
            waiting = frame.finish_progress > 0  # on the finish, until it counts as a top
            if (arrived and not waiting) or self._is_decided() or self._is_out_of_time():
                return

    def _is_decided(self) -> bool:
        return outcome_of(self.frame) != "unfinished" or bool(self.frame.seen)

    def _is_out_of_time(self) -> bool:
        return self.frame.tick >= START_TICKS + self._ticks

    def _observation_parts(self) -> dict[str, Array]:
        frame = self.frame
        places = self._finder.find(frame)
        self._places = places.goals
        parts = body_parts(frame, self._finish.offsets(frame))
        parts["places"] = place_part(frame, places)
        if self._on_foot:
            parts |= foot_parts(frame, self._stick, ranges(self._finder.geometry, frame))
        if self._every_move:
            parts |= technique_parts(frame)
            parts |= self._grips.parts(frame, places)
        return parts

    def _observe(self) -> Observation:
        numbers = np.concatenate([part.ravel() for part in self._observation_parts().values()])
        return numbers.clip(-BOUND, BOUND).astype(np.float32)

    def _info(self, rewards: RewardTracker) -> dict[str, Any]:
        frame = self.frame
        return {
            "outcome": outcome_of(frame),
            "is_success": frame.outcome == "topped" and not frame.seen,
            "seen": bool(frame.seen),
            "t": frame.t,
            "progress": rewards.progress,
            "spent": float(frame.energy.spent),
            "qp_failures": frame.qp_failures,
        }


class ClimberEnvV1(ClimberEnv):
    """``Climber-v1``: the default body, every move of a player's, and each place's grip."""

    _body_model = BodySettings.model
    _every_move = True
