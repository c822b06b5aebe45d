"""All that changes from one picture to the next, in the form that the renderers take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import length
from climber.render.camera.view import View
from climber.render.characters.figure import BONE, BONES, FEATURES
from climber.render.characters.figure_pose import Poser
from climber.render.characters.sentry import sentry_bones
from climber.render.effects.chalk_marks import ChalkMarks
from climber.render.effects.dust import Puffs, discs
from climber.render.effects.rope import RopeMeshBuilder
from climber.render.effects.sentry_cones import SentryCones
from climber.render.effects.wind_streaks import WindStreaks
from climber.render.mesh import Mesh, TransparentMesh
from climber.render.scenery.goal_flag import Beacon
from climber.sim.frame import Frame
from climber.wall.model import Wall

HEAD_MIDDLE = np.array([0.0, 0.0, 0.1, 1.0])  # m, in its bone's frame
HEAD_BONES = [BONE[name] for name in ("head", "ponytail", *FEATURES)]
IN_THE_HEAD = 0.45  # m from there; an eye any nearer would see the inside of the face
IN_A_GHOST = 1.0  # m from its hips; an eye any nearer is inside it
GHOST_OPACITY = (0.12, 0.6)  # where it overlaps the climber, and where it is clear
GHOST_CLEAR = 0.7  # m between their centres of mass, at which it is clear


class Ghost(NamedTuple):
    """The climber of another run."""

    bones: Array
    opacity: float
    build: str = "male"


class DrawState(NamedTuple):
    """The poses and the effects for one picture. Each matrix is (3, 4), and maps into the world."""

    bones: Array
    panels: Array  # each panel's transform from rest
    wind: Mesh | None = None  # streaks and leaves
    sentries: tuple[Array, ...] = ()  # each sentry's bones
    lights: TransparentMesh | None = None  # sentries' cones and the goal's beacon
    ghosts: tuple[Ghost, ...] = ()
    rope: Mesh | None = None
    chalk: TransparentMesh | None = None
    puffs: Puffs | None = None
    seconds: float = 0.0  # since the start, which sets a mountain's light
    belay: str | None = None  # the anchor at which the belayer is
    build: str = "male"  # of the climber
    opacity: float = 1.0  # of the climber, so that holds show through. Only OpenGL heeds it.

    @classmethod
    def empty(cls, wall: Wall, near: Array) -> "DrawState":
        """A wall at rest with no climber. Shadows are sharpest round the point ``near``."""
        bones = np.zeros((len(BONES), 3, 4))
        bones[:, :, 3] = near
        return cls(bones, np.tile(np.eye(3, 4), (len(wall.panels), 1, 1)))

    def bones_seen_from(self, eye: Array) -> Array:
        """The bones, with the head shrunk away if the eye is in it."""
        head = BONE["head"]
        if length(self.bones[head] @ HEAD_MIDDLE - eye) > IN_THE_HEAD:
            return self.bones
        bones = self.bones.copy()
        bones[HEAD_BONES, :, :3] *= 1e-3
        return bones

    def transparent_layers(self, view: View) -> dict[str, TransparentMesh]:
        """The transparent triangles of each effect, by name, in the order of drawing."""
        dust = None if self.puffs is None else discs(self.puffs, view.axes)
        layers = {"chalk": self.chalk, "lights": self.lights, "dust": dust}
        return {name: glass for name, glass in layers.items() if glass is not None}

    def ghosts_seen_from(self, eye: Array) -> list[Ghost]:
        """The ghosts, without any that the eye is inside."""
        return [ghost for ghost in self.ghosts if length(ghost.bones[0, :, 3] - eye) > IN_A_GHOST]


class DrawStateBuilder:
    """Turns the frames of one climb into draw states. It must be given them in order."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._ghost_posers: list[Poser] = []
        self._poser = Poser(wall)
        self._sentries = wall.sentries
        self._marks = ChalkMarks(wall)
        self._rope = RopeMeshBuilder(wall) if wall.bolts else None
        self._wind = WindStreaks() if wall.wind else None
        self._beacon = Beacon(wall.goal) if wall.goal else None
        self._cones = SentryCones(wall) if wall.sentries else None

    def build(
        self, frame: Frame, seconds: float = math.inf, ghosts: Sequence[Frame] = ()
    ) -> DrawState:
        """The draw state for a frame, ``seconds`` after the last. ``ghosts`` are other runs'."""
        panels = np.concatenate([frame.panel_rotations, frame.panel_shifts[:, :, None]], axis=2)
        wind = self._wind.mesh(frame) if self._wind else None
        posts = zip(self._sentries, frame.sentries, strict=False)
        sentries = tuple(sentry_bones(sentry, post, frame.t) for sentry, post in posts)
        glass = self._cones.triangles(frame) if self._cones else []
        glass += [self._beacon.triangles(frame.t)] if self._beacon else []
        bones = self._poser.bones(frame, seconds)
        others = tuple(self._ghost(k, ghost, frame, seconds) for k, ghost in enumerate(ghosts))
        lights = np.concatenate(glass) if glass else None
        rope = None
        chalk, puffs = self._marks.update(frame)
        if self._rope and frame.rope:
            rope = self._rope.mesh(frame, bones)
            if (glow := self._rope.clip_highlight(frame)) is not None:
                puffs = glow if puffs is None else np.concatenate([puffs, glow])
        belay = frame.rope.belay if frame.rope else None
        effects = wind, sentries, lights, others, rope, chalk, puffs
        return DrawState(bones, panels, *effects, frame.t, belay, frame.build)

    def _ghost(self, index: int, ghost: Frame, frame: Frame, seconds: float) -> Ghost:
        if index == len(self._ghost_posers):
            self._ghost_posers.append(Poser(self._wall))
            seconds = math.inf
        least, most = GHOST_OPACITY
        clear = min(length(ghost.com - frame.com) / GHOST_CLEAR, 1.0)
        bones = self._ghost_posers[index].bones(ghost, seconds)
        return Ghost(bones, least + clear * (most - least), ghost.build)
