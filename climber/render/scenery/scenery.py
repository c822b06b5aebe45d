"""A wall and its surroundings, merged into one mesh for each material and each moving panel."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_z
from climber.render import extent
from climber.render.characters.belayer import belayer
from climber.render.lighting import Sun
from climber.render.materials.palette import Colour, rgb
from climber.render.materials.textures import MAT_REPEAT, Pixels
from climber.render.mesh import Mesh, box, merge, quad
from climber.render.scenery import landscape, town
from climber.render.scenery.blocks import TexturedMesh, block_meshes, is_building
from climber.render.scenery.daylight import Daylight, daylight_of, name_hash
from climber.render.scenery.goal_flag import flag
from climber.render.scenery.holds import dimmed, hold_mesh
from climber.render.scenery.horizon import horizon
from climber.render.scenery.panel_supports import supports
from climber.render.scenery.panels import PAINTS, is_on_legs, panel_meshes, volume_meshes
from climber.render.scenery.part import Part
from climber.render.scenery.quickdraws import quickdraws
from climber.render.scenery.route_marks import finish_line, route_tape
from climber.wall.model import Wall
from climber.wall.motion import moving_panels
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import PANEL_DEPTH, Panel

if TYPE_CHECKING:
    from climber.render.scenery.mountain import MountainScenery
    from climber.wall.rock.solid import Rock

MAT, MAT_SIDE = rgb(0x46699E), rgb(0xD9622B)
LANDING = 2.2  # m of mat in front of a wall
LANDING_WIDTH = 1.5  # m of mat each side of a start on rock
SHADOW_LENGTH = 2.0  # times the height of what casts it, at the most
# The meshes of so many are kept, as the editor builds the scenery afresh in each frame of a drag.
KEPT_HOLDS, KEPT_PANELS = 1024, 128
DEPTH_SORTED = ("brick", "roofing", "facade", "slabs")


@dataclass(frozen=True, eq=False)
class Scenery:
    """A wall and its surroundings, ordered so that few hidden pixels are shaded."""

    parts: tuple[Part, ...]
    sun: Sun
    light: Daylight
    roped: bool = False  # the climber wears a harness
    photos: Mapping[str, Pixels] = field(default_factory=dict)  # textures of its own, by name
    mountain: "MountainScenery | None" = None  # which has more parts, and changes the light

    @classmethod
    def of(cls, wall: Wall, photos: Mapping[str, Pixels] | None = None) -> "Scenery":
        """Build the scenery round a wall.

        ``photos`` has a picture to cover the bounds of some panels, by their ids.
        """
        if wall.mountain:
            from climber.render.scenery.mountain import MountainScenery  # SciPy is slow to load

            mountain = MountainScenery(wall)
            hour = mountain.hour(0.0)
            return cls(mountain.parts, mountain.sun(hour), mountain.light(hour), True, {}, mountain)
        photos = photos or {}
        names = {id: f"photo on {id}" for id in photos}
        pieces: dict[tuple[str | None, int | None], list[Mesh]] = defaultdict(list)
        moving = {moving_panel.panel.id: moving_panel.index for moving_panel in moving_panels(wall)}
        for panel_id, texture, mesh in _wall_meshes(wall, names):
            pieces[texture, moving.get(panel_id)].append(mesh)
        standing = (
            [*quickdraws(wall), belayer(wall.belay, wall.bolts[0].point)] if wall.bolts else []
        )
        for moving_panel in moving_panels(wall):
            still, carried = supports(moving_panel)
            standing += still
            pieces[None, moving_panel.index] += carried
        mats = _mats(wall)
        pieces[None, None] += [*standing, *mats[1:]]
        parts = [_rock(rock) for rock in wall.rocks]
        surfaces = [part.mesh for part in parts] + [
            mesh
            for (texture, at), each in pieces.items()
            if texture and at is None
            for mesh in each
        ]
        parts += [
            Part(merge(meshes), texture, near=True, panel=at, depth_sorted=texture in DEPTH_SORTED)
            for (texture, at), meshes in sorted(
                pieces.items(), key=lambda item: _draw_order(item[0][0])
            )
            if meshes
        ]
        height = wall.route.finish_height
        if height is not None and (line := finish_line(surfaces, height)):
            parts.append(Part(line, "chequer"))
        parts += [Part(top, "mat") for top in mats[:1]]
        covered = [part.mesh.positions for part in parts] + [extent.landmarks(wall)]
        light = daylight_of(wall)
        parts += _surroundings(wall, np.concatenate(covered), light)
        sun = Sun.over(wall, [mesh.positions for mesh in standing])
        return cls(
            tuple(parts), sun, light, bool(wall.bolts), {names[id]: photos[id] for id in photos}
        )


def _rock(rock: "Rock") -> Part:
    from climber.render.scenery.rock import rock_mesh  # SciPy is slow to load

    return Part(
        rock_mesh(rock.drawn), "stone", near=True, low_detail=partial(rock_mesh, rock.collision)
    )


def _wall_meshes(wall: Wall, photos: Mapping[str, str]) -> Iterator[tuple[str, str | None, Mesh]]:
    """The meshes of all that is on a wall, each after its panel's id and its texture.

    ``photos`` has the name of the texture of each panel that shows one.
    """
    for hold in wall.holds.values():
        yield hold.panel.id, None, _hold_mesh(hold, used=True)
    for hold in wall.unused_holds:
        yield hold.panel.id, None, _hold_mesh(hold, used=False)
    for panel_id, tape in route_tape(wall):
        yield panel_id, None, tape
    paint = PAINTS[name_hash(wall) % len(PAINTS)]
    climbed = {panel.id for panel in extent.climbed(wall)}
    for index, panel in enumerate(wall.panels):
        meshes = _panel_meshes(panel, index, paint, photos.get(panel.id), panel.id in climbed)
        yield from ((panel.id, *piece) for piece in meshes)
    for volume in wall.volumes:
        yield from ((volume.panel.id, *piece) for piece in volume_meshes(volume))
    if wall.goal:
        pole, cloth = flag(wall.goal)
        yield from (("", None, mesh) for mesh in pole)
        yield from (("", "chequer", mesh) for mesh in cloth)


@lru_cache(KEPT_HOLDS)
def _hold_mesh(hold: Hold, used: bool) -> Mesh:
    return hold_mesh(hold) if used else dimmed(hold_mesh(hold))


@lru_cache(KEPT_PANELS)
def _panel_meshes(
    panel: Panel, index: int, paint: Colour, photo: str | None, climbed: bool
) -> tuple[TexturedMesh, ...]:
    if panel.is_block:
        return tuple(block_meshes(panel, index, climbed=climbed))
    return tuple(panel_meshes(panel, index, paint, photo))


def _draw_order(texture: str | None) -> int:
    """A texture's sort key. What is usually behind the rest is drawn after it."""
    return DEPTH_SORTED.index(texture) + 2 if texture in DEPTH_SORTED else int(texture is None)


def _surroundings(wall: Wall, covered: Array, light: Daylight) -> Iterator[Part]:
    """The landscape, with a clearing that takes in some points."""
    covered = covered if len(covered) else np.zeros((1, 3))
    centre = (covered.min(0) + covered.max(0)) / 2 * (1, 1, 0)
    clearing = math.ceil(np.linalg.norm((covered - centre)[:, :2], axis=1).max())
    blocks = [panel for panel in wall.panels if panel.is_block]
    if blocks and wall.spawn:
        yield Part(town.paving(covered), "slabs")
        clearing += math.ceil(town.VERGE)
    edge = clearing + landscape.MEADOW
    shadowed = min(clearing + SHADOW_LENGTH * max(float(covered[:, 2].max()), 3.0), edge / 2)
    urban = bool(wall.spawn) and any(map(is_building, blocks))
    soil = town.ASPHALT if urban else light.grass
    near, far = landscape.ground(shadowed, 1.03 * edge, soil, grassy=not urban)
    if urban:
        towers = list(town.skyline(covered))
        yield Part(merge(mesh for texture, mesh in towers if texture), "facade", shadowed=False)
        standing = [mesh for texture, mesh in towers if not texture]
    else:
        standing = [landscape.vegetation(clearing, light).placed(centre)]
    yield Part(near.placed(centre), None if urban else "grass")
    backdrop = replace(horizon(light), positions=horizon(light).positions * edge)
    yield Part(merge([*standing, far.placed(centre), backdrop.placed(centre)]), shadowed=False)


def _mats(wall: Wall) -> tuple[Mesh, ...]:
    """The top and the sides of a bed of whole pads under every panel, and under a start on rock."""
    panels = [panel for panel in wall.panels if not panel.is_block]
    if wall.spawn and len(panels) < len(wall.panels):  # a course has none up on its roofs
        panels = [panel for panel in panels if is_on_legs(panel)]
    x, y, _ = panels[0].axes[0] if panels else extent.facing(wall)[0]
    axes = about_z(-math.atan2(y, x))
    reached = [
        point + out * ahead
        for panel in panels
        for ahead in [about_z(math.radians(panel.heading)) @ (0.0, -1.0, 0.0)]
        for point in extent.swept(panel, extent.corners(panel, 0.4))
        for out in (0.0, LANDING)
    ]
    reached += [
        start.point + np.array([side * LANDING_WIDTH, -out, 0.0]) @ axes
        for start in extent.bare_starts(wall)
        for side in (-1, 1)
        for out in (-PANEL_DEPTH, LANDING)
    ]
    if not reached:
        return ()
    flat = (np.array(reached) @ axes.T)[:, :2]
    middle = (flat.min(0) + flat.max(0)) / 2
    pads = np.maximum(np.ceil(np.ptp(flat, axis=0) / MAT_REPEAT), 1)
    low, high = middle - pads * MAT_REPEAT / 2, middle + pads * MAT_REPEAT / 2
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * pads
    top = quad(np.column_stack([low + uvs * MAT_REPEAT, np.zeros(4)]), MAT, uvs)
    sides = box((*low, landscape.GROUND_LEVEL), (*high, 0.0), MAT_SIDE, lid=False)
    return top.placed(0.0, axes), sides.placed(0.0, axes)
