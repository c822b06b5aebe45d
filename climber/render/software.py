"""Draws the same picture as the OpenGL renderer, on the processor alone."""

from dataclasses import replace

import numpy as np
from PIL import Image

from climber.render import lighting, raster
from climber.render.camera import View
from climber.render.figure import figure
from climber.render.mesh import Mesh, merge
from climber.render.moment import Moment
from climber.render.scenery import Part, Scenery
from climber.render.textures import texture
from climber.terms import Array

SHADOW_SIZE = 1024  # texels a side
TEXTURE_SIZE = 512  # a power of two. Sampling is unfiltered, so finer textures would shimmer.
OVERSAMPLING = 1.5  # pixels drawn for each one kept, each way


class SoftwareRenderer:
    """Pictures of a climber in some scenery."""

    name = "software"

    def __init__(self, scenery: Scenery) -> None:
        self._sun = scenery.sun
        names = list(dict.fromkeys(part.texture for part in scenery.parts if part.texture))
        shrunk = [Image.fromarray(texture(name)).resize((TEXTURE_SIZE,) * 2) for name in names]
        self._textures = np.array([np.asarray(image) for image in shrunk])
        still = [part for part in scenery.parts if part.panel is None]
        carried = [part for part in scenery.parts if part.panel is not None]
        self._still = merge(part.mesh for part in still)
        self._carried = [(part.mesh, part.panel) for part in carried if part.panel is not None]
        self._layers = np.concatenate(
            [
                np.full(len(part.mesh.triangles), names.index(part.texture) if part.texture else -1)
                for part in (Part(figure()), *carried, *still)
            ]
        )
        self._still_shadows = np.full((SHADOW_SIZE, SHADOW_SIZE), 1e9)
        self._cast(merge(part.mesh for part in still if part.near), self._still_shadows)

    def picture(self, view: View, moment: Moment) -> Image.Image:
        """A moment, as seen in a view."""
        carried = (_posed(mesh, moment.panels[[panel]]) for mesh, panel in self._carried)
        moving = merge([_posed(figure(), moment.bones), *carried])
        shadows = self._still_shadows.copy()
        self._cast(moving, shadows)
        scene = merge([moving, self._still, *([moment.air] if moment.air else [])])
        layers = np.append(self._layers, np.full(len(scene.triangles) - len(self._layers), -1))
        width, height = round(view.width * OVERSAMPLING), round(view.height * OVERSAMPLING)
        points = scene.positions @ view.matrix[:, :3].T + view.matrix[:, 3]
        points[:, :2] = (points[:, :2] + points[:, 3:]) * (width / 2, height / 2)
        points[:, :2] -= points[:, 3:] / 2  # the kernels sample at whole numbers
        edges = np.empty((len(scene.triangles), 3, 3))
        winners = np.full((height, width), -1, np.int32)
        raster.scan(points, scene.triangles, edges, np.full((height, width), 1.0), winners)
        pixels = np.empty((height, width, 3), np.uint8)
        raster.shade(
            winners,
            scene.triangles,
            edges,
            self._lit(scene, view),
            layers,
            self._textures,
            shadows,
            lighting.HAZE,
            pixels,
        )
        return Image.fromarray(pixels).resize((view.width, view.height), Image.Resampling.HAMMING)

    def close(self) -> None:
        """Nothing here outlives the object."""

    def _from_sun(self, positions: Array) -> Array:
        seen: Array = positions @ self._sun.matrix[:3, :3].T + self._sun.matrix[:3, 3]
        return seen

    def _cast(self, mesh: Mesh, shadows: Array) -> None:
        points = np.ones((len(mesh.positions), 4))
        points[:, :3] = self._from_sun(mesh.positions) * (SHADOW_SIZE, SHADOW_SIZE, 1)
        facing_sun = np.ascontiguousarray(mesh.triangles[:, ::-1])  # the sun's axes are mirrored
        edges = np.empty((len(facing_sun), 3, 3))
        raster.scan(points, facing_sun, edges, shadows, np.empty(shadows.shape, np.int32))

    def _lit(self, scene: Mesh, view: View) -> Array:
        """The attributes of each vertex. The OpenGL vertex shader does the same sums."""
        normals = scene.normals
        to_eye = view.eye - scene.positions
        distance = np.sqrt(np.einsum("ij,ij->i", to_eye, to_eye))[:, None]
        facing = np.maximum(np.einsum("ij,ij->i", normals, to_eye)[:, None] / distance, 0)
        upward = 0.5 + 0.5 * normals[:, 2:]
        ambient = lighting.BOUNCE + upward * (lighting.SKYLIGHT - lighting.BOUNCE)
        glowing = ~normals.any(1, keepdims=True)
        clearness = np.where(glowing, 1.0, np.exp(-distance / lighting.HAZE_DISTANCE))
        colours = scene.colours * clearness
        lift = lighting.SHADOW_OFFSET * self._sun.span / SHADOW_SIZE
        return np.column_stack(
            [
                colours * np.where(glowing, 1.0, ambient + lighting.FILL * facing),
                colours * np.maximum(normals @ self._sun.direction, 0)[:, None] * lighting.SUNLIGHT,
                1 - clearness,
                self._from_sun(scene.positions + lift * normals),
                scene.uvs,
            ]
        )


def _posed(mesh: Mesh, bones: Array) -> Mesh:
    turns, places = bones[mesh.bones, :, :3], bones[mesh.bones, :, 3]
    normals = np.einsum("nij,nj->ni", turns, mesh.normals)
    return replace(
        mesh,
        positions=np.einsum("nij,nj->ni", turns, mesh.positions) + places,
        normals=normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12),
    )
