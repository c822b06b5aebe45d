"""Compiled kernels that turn triangles into pixels with no graphics driver.

Triangles are rasterized in homogeneous coordinates, so those that pass behind the eye need no
clipping. Only the nearest triangle at a pixel is ever shaded.
"""

import numpy as np
from numpy.typing import NDArray

from climber.base.compiled import kernel
from climber.base.terms import Array, Indices
from climber.render.materials.textures import Pixels

# Columns of the vertex attributes that `shade` interpolates.
AMBIENT, SUNLIT, HAZINESS, SHADOW, NEAR, UV, ATTRIBUTES = 0, 3, 6, 7, 10, 13, 15
MAX_TEXEL_STEP = 2.0  # texels from one pixel to the next, past which the next mipmap is used


@kernel
def rasterize(
    points: Array, triangles: Indices, edges: Array, depths: Array, triangle_ids: NDArray[np.int32]
) -> None:
    """Keep the nearest front-facing triangle at each pixel, and its depth.

    A point is (pixel X, pixel Y, depth, 1) times its distance. ``edges`` receives each triangle's
    three linear functions of the pixel, which are proportional to its corners' weights.
    """
    height, width = depths.shape
    for index in range(len(triangles)):
        left, right, bottom, top, behind = 1e9, -1e9, 1e9, -1e9, 0
        edge = edges[index]
        for k in range(3):
            p = points[triangles[index, k]]
            q, r = points[triangles[index, (k + 1) % 3]], points[triangles[index, (k + 2) % 3]]
            edge[k, 0] = q[1] * r[3] - q[3] * r[1]
            edge[k, 1] = q[3] * r[0] - q[0] * r[3]
            edge[k, 2] = q[0] * r[1] - q[1] * r[0]
            if p[3] < 1e-3:
                behind += 1
            else:
                left, right = min(left, p[0] / p[3]), max(right, p[0] / p[3])
                bottom, top = min(bottom, p[1] / p[3]), max(top, p[1] / p[3])
        volume = p[0] * edge[2, 0] + p[1] * edge[2, 1] + p[3] * edge[2, 2]
        if behind == 3 or volume <= 1e-12:
            continue
        if behind:
            left, right, bottom, top = 0.0, float(width), 0.0, float(height)
        slope_x = slope_y = level = 0.0
        for k in range(3):
            depth = points[triangles[index, k], 2] / volume
            slope_x += depth * edge[k, 0]
            slope_y += depth * edge[k, 1]
            level += depth * edge[k, 2]
        for y in range(int(max(bottom, 0.0)), int(min(top + 1, height))):
            start, stop = max(left, 0.0), min(right, width - 1.0)
            for k in range(3):
                rest = edge[k, 1] * y + edge[k, 2]
                if edge[k, 0] > 0:
                    start = max(start, -rest / edge[k, 0] - 1e-6)
                elif edge[k, 0] < 0:
                    stop = min(stop, -rest / edge[k, 0] + 1e-6)
                elif rest < 0:
                    stop = -1.0
            if start > stop:
                continue
            for x in range(int(np.ceil(start)), int(stop) + 1):
                depth = slope_x * x + slope_y * y + level
                if depth < depths[y, x]:
                    depths[y, x] = depth
                    triangle_ids[y, x] = index


@kernel
def _sunlit(shadows: Array, u: float, v: float, depth: float) -> float:
    """How much of the sun reaches a place in the shadow map, blending four texels."""
    size = len(shadows)
    u, v = u * size, v * size
    if not (0 <= u < size - 1 and 0 <= v < size - 1):
        return 1.0
    x, y = int(u), int(v)
    u, v = u - x, v - y
    below = (1 - u) * (depth <= shadows[y, x]) + u * (depth <= shadows[y, x + 1])
    above = (1 - u) * (depth <= shadows[y + 1, x]) + u * (depth <= shadows[y + 1, x + 1])
    return float((1 - v) * below + v * above)


@kernel
def shade(
    triangle_ids: NDArray[np.int32],
    triangles: Indices,
    edges: Array,
    attributes: Array,
    layers: Indices,
    textures: Pixels,
    shadows: Array,
    near_shadows: Array,
    haze: Array,
    picture: Pixels,
) -> None:
    """Colour each pixel from its triangle, whose texture is ``layers[triangle]`` or none at -1.

    Each texture has its mipmaps to its right, one after another.
    """
    height, width = triangle_ids.shape
    size = textures.shape[1]
    here = np.empty(ATTRIBUTES)
    for y in range(height):
        for x in range(width):
            index = triangle_ids[y, x]
            if index < 0:
                for channel in range(3):
                    picture[height - 1 - y, x, channel] = int(255 * haze[channel])
                continue
            a = edges[index, 0, 0] * x + edges[index, 0, 1] * y + edges[index, 0, 2]
            b = edges[index, 1, 0] * x + edges[index, 1, 1] * y + edges[index, 1, 2]
            c = edges[index, 2, 0] * x + edges[index, 2, 1] * y + edges[index, 2, 2]
            whole = 1 / max(a + b + c, 1e-30)
            i, j, k = triangles[index, 0], triangles[index, 1], triangles[index, 2]
            for n in range(ATTRIBUTES):
                here[n] = whole * (
                    a * attributes[i, n] + b * attributes[j, n] + c * attributes[k, n]
                )
            if max(abs(here[NEAR] - 0.5), abs(here[NEAR + 1] - 0.5)) < 0.49:
                sun = _sunlit(near_shadows, here[NEAR], here[NEAR + 1], here[NEAR + 2])
            else:
                sun = _sunlit(shadows, here[SHADOW], here[SHADOW + 1], here[SHADOW + 2])
            layer = layers[index]
            texels = size
            if layer >= 0:
                stride = 0.0  # in repeats, from this pixel to the next
                for n in range(UV, UV + 2):
                    for way in range(2):
                        change = edges[index, 0, way] * (attributes[i, n] - here[n])
                        change += edges[index, 1, way] * (attributes[j, n] - here[n])
                        change += edges[index, 2, way] * (attributes[k, n] - here[n])
                        stride = max(stride, abs(change) * whole)
                while texels > 1 and stride * texels > MAX_TEXEL_STEP:
                    texels >>= 1
            column = 2 * (size - texels) + (int(np.floor(here[UV] * texels)) & (texels - 1))
            row = int(np.floor(here[UV + 1] * texels)) & (texels - 1)
            for channel in range(3):
                tint = 255.0 if layer < 0 else float(textures[layer, row, column, channel])
                light = here[AMBIENT + channel] + sun * here[SUNLIT + channel]
                value = tint * light + 255 * here[HAZINESS] * haze[channel]
                picture[height - 1 - y, x, channel] = int(min(max(value, 0.0), 255.0))


@kernel
def blend(triangle_ids: NDArray[np.int32], edges: Array, colours: Array, picture: Pixels) -> None:
    """Alpha-blend each pixel's triangle over the picture. ``colours`` are its corners' RGBA."""
    height, width = triangle_ids.shape
    for y in range(height):
        for x in range(width):
            index = triangle_ids[y, x]
            if index < 0:
                continue
            a = edges[index, 0, 0] * x + edges[index, 0, 1] * y + edges[index, 0, 2]
            b = edges[index, 1, 0] * x + edges[index, 1, 1] * y + edges[index, 1, 2]
            c = edges[index, 2, 0] * x + edges[index, 2, 1] * y + edges[index, 2, 2]
            whole = 1 / max(a + b + c, 1e-30)
            corner_colours = colours[index]
            opacity = whole * (
                a * corner_colours[0, 3] + b * corner_colours[1, 3] + c * corner_colours[2, 3]
            )
            for n in range(3):
                colour = (
                    255
                    * whole
                    * (
                        a * corner_colours[0, n]
                        + b * corner_colours[1, n]
                        + c * corner_colours[2, n]
                    )
                )
                under = float(picture[height - 1 - y, x, n])
                picture[height - 1 - y, x, n] = int(under + opacity * (colour - under))
