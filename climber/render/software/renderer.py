"""Draws the same picture as the OpenGL renderer, on the processor alone."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from climber.base.terms import Array, Indices
from climber.render import lighting
from climber.render.camera.view import View
from climber.render.characters.figure import figure
from climber.render.characters.sentry import sentry_mesh
from climber.render.draw_state import DrawState
from climber.render.lighting import SHADOW_OFFSET, Sun
from climber.render.materials.textures import Pixels, texture
from climber.render.mesh import Mesh, merge
from climber.render.scenery.part import Part
from climber.render.scenery.scenery import Scenery
from climber.render.software import raster

SHADOW_SIZE = 1024  # texels a side
TEXTURE_SIZE = 512  # a power of two
OVERSAMPLING = 1.5  # pixels drawn for each one kept, each way


class SoftwareRenderer:
    """Pictures of a climber in some scenery."""

    name = "software"

    def __init__(self, scenery: Scenery) -> None:
        self._sun = scenery.sun
        self._light = scenery.light
        self._figure = partial(figure, roped=scenery.roped)
        names = list(dict.fromkeys(part.texture for part in scenery.parts if part.texture))
        photos = scenery.photos
        self._textures = np.array(
            [_mip_chain(photos[name]) if name in photos else _own_chain(name) for name in names]
        )
        self._names = names
        self._scenery = scenery
        self._keys: set[object] = set()  # of a mountain's pieces, among the parts
        self._arrange(scenery.parts)

    def _arrange(self, parts: Sequence[Part]) -> None:
        names = self._names
        still = [part for part in parts if part.panel is None]
        carried = [part for part in parts if part.panel is not None]
        self._still = merge(part.mesh for part in still)
        self._carried = [(part.mesh, part.panel) for part in carried if part.panel is not None]
        self._layers = np.concatenate(
            [
                np.full(len(part.mesh.triangles), names.index(part.texture) if part.texture else -1)
                for part in (*carried, *still)
            ]
        )
        self._casters = [part.mesh for part in still if part.near]
        self._still_shadows = _shadows(self._sun, self._casters)
        self._near: Sun | None = None

    def picture(self, view: View, state: DrawState) -> Image.Image:
        """Draw a state from a view."""
        if mountain := self._scenery.mountain:
            keys = mountain.keys(view.focus, state.seconds, state.belay)
            if set(keys) != self._keys:
                self._keys = set(keys)
                hour = mountain.hour(state.seconds)
                self._sun, self._light = mountain.sun(hour), mountain.light(hour)
                self._arrange([*mountain.parts, *(p for key in keys for p in mountain.piece(key))])
        carried = [mesh.posed(state.panels[[panel]]) for mesh, panel in self._carried]
        sentries = [sentry_mesh().posed(bones) for bones in state.sentries]
        moving = [self._figure(state.build).posed(state.bones), *sentries, *carried]
        near = self._sun.near(state.bones[0, :, 3], SHADOW_SIZE, self._near)
        if near and near is not self._near:
            self._still_near = _shadows(near, self._casters)
        self._near = near
        shadows = _shadows(self._sun, moving, self._still_shadows)
        near_shadows = _shadows(near, moving, self._still_near) if near else shadows

        body = self._figure(state.build).posed(state.bones_seen_from(view.eye))
        deformable = [mesh for mesh in (state.wind, state.rope) if mesh]
        scene = merge([*carried, self._still, body, *sentries, *deformable])
        layers = np.append(self._layers, np.full(len(scene.triangles) - len(self._layers), -1))
        depths = np.ones((round(view.height * OVERSAMPLING), round(view.width * OVERSAMPLING)))
        triangle_ids, edges = _rasterized(view, scene.positions, scene.triangles, depths)
        pixels = np.empty((*depths.shape, 3), np.uint8)
        raster.shade(
            triangle_ids,
            scene.triangles,
            edges,
            self._vertex_attributes(scene, view),
            layers,
            self._textures,
            shadows,
            near_shadows,
            np.array(self._light.haze),
            pixels,
        )
        for glass in state.transparent_layers(view).values():
            corners = np.concatenate([glass, glass[:, ::-1]]).reshape(-1, 7)
            triangles = np.arange(len(corners)).reshape(-1, 3)
            rgba = corners[triangles, 3:].copy()
            raster.blend(*_rasterized(view, corners[:, :3], triangles, depths.copy()), rgba, pixels)
        for ghost in state.ghosts_seen_from(view.eye):
            body = self._figure(ghost.build).posed(ghost.bones)
            _draw_ghost(view, body, ghost.opacity, depths, pixels)
        return Image.fromarray(pixels).resize((view.width, view.height), Image.Resampling.HAMMING)

    def close(self) -> None:
        """Do nothing: it holds only memory."""

    def _vertex_attributes(self, scene: Mesh, view: View) -> Array:
        """The attributes of each vertex. The OpenGL vertex shader does the same sums."""
        normals = scene.normals
        to_eye = view.eye - scene.positions
        distance = np.sqrt(np.einsum("ij,ij->i", to_eye, to_eye))[:, None]
        facing = np.maximum(np.einsum("ij,ij->i", normals, to_eye)[:, None] / distance, 0)
        upward = 0.5 + 0.5 * normals[:, 2:]
        ambient = (1 - upward) * self._light.bounce + upward * self._light.sky
        glowing = ~normals.any(1, keepdims=True)
        clearness = np.where(glowing, 1.0, np.exp(-distance / self._light.visibility))
        colours = scene.colours * clearness
        return np.column_stack(
            [
                colours * np.where(glowing, 1.0, ambient + lighting.FILL * facing),
                colours * np.maximum(normals @ self._sun.direction, 0)[:, None] * self._light.sun,
                1 - clearness,
                *(
                    sun.to_shadow_map(
                        scene.positions + SHADOW_OFFSET * sun.span / SHADOW_SIZE * normals
                    )
                    for sun in (self._sun, self._near or self._sun)
                ),
                scene.uvs,
            ]
        )


def _draw_ghost(view: View, body: Mesh, opacity: float, depths: Array, pixels: Pixels) -> None:
    to_eye = view.eye - body.positions
    facing = np.maximum((body.normals * to_eye).sum(1) / np.linalg.norm(to_eye, axis=1), 0)
    rgba = lighting.GHOST_RIM + facing[:, None] * (lighting.GHOST_FACE - lighting.GHOST_RIM)
    rgba[:, 3] *= opacity
    rasterized = _rasterized(view, body.positions, body.triangles, depths)
    raster.blend(*rasterized, rgba[body.triangles], pixels)


@cache
def _own_chain(name: str) -> Pixels:
    return _mip_chain(texture(name))


def _mip_chain(pixels: Pixels) -> Pixels:
    """A texture with its mipmaps in a row to its right."""
    whole = Image.fromarray(pixels)
    size = TEXTURE_SIZE
    row = Image.new("RGB", (2 * size, size))
    while size:
        row.paste(whole.resize((size, size), Image.Resampling.BOX), (2 * (TEXTURE_SIZE - size), 0))
        size //= 2
    return np.asarray(row)


def _rasterized(
    view: View, positions: Array, triangles: Indices, depths: Array
) -> tuple[NDArray[np.int32], Array]:
    """Rasterize against ``depths``. Returns each pixel's triangle, and the edge functions."""
    height, width = depths.shape
    points = positions @ view.matrix[:, :3].T + view.matrix[:, 3]
    points[:, :2] = (points[:, :2] + points[:, 3:]) * (width / 2, height / 2)
    points[:, :2] -= points[:, 3:] / 2  # the kernels sample at whole numbers
    edges = np.empty((len(triangles), 3, 3))
    triangle_ids = np.full(depths.shape, -1, np.int32)
    raster.rasterize(points, triangles, edges, depths, triangle_ids)
    return triangle_ids, edges


def _shadows(sun: Sun, casters: list[Mesh], others: Array | None = None) -> Array:
    """A shadow map of some meshes, drawn over a copy of the map ``others`` if that is given."""
    depths = np.full((SHADOW_SIZE, SHADOW_SIZE), 1e9) if others is None else others.copy()
    for mesh in casters:
        points = np.ones((len(mesh.positions), 4))
        points[:, :3] = sun.to_shadow_map(mesh.positions) * (SHADOW_SIZE, SHADOW_SIZE, 1)
        facing_sun = np.ascontiguousarray(mesh.triangles[:, ::-1])  # the sun's axes are mirrored
        edges = np.empty((len(facing_sun), 3, 3))
        raster.rasterize(points, facing_sun, edges, depths, np.empty(depths.shape, np.int32))
    return depths
