"""Reads a photo of a wall, and takes the perspective out of it."""

import math
import struct
import warnings
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps, UnidentifiedImageError

from climber.base.errors import InputError, reason
from climber.base.files.reading import MEGABYTE
from climber.base.terms import Array
from climber.editor.photos import path_of
from climber.render.materials.textures import Pixels
from climber.wall.format.shape_reader import MAX_PHOTOS
from climber.wall.parts.panels import Outline, Photo

FORMATS = ("JPEG", "PNG", "WEBP")
MAX_BYTES = 50 * MEGABYTE
MAX_PIXELS = 120_000_000
LONGEST_SIDE = 2048  # pixels that are kept, and of the texture
PIXELS_PER_METRE = 700  # of the texture, at the most
BEYOND = (128, 128, 128)  # the colour of what the photo leaves out


def read_photo(path: Path) -> Image.Image:
    """A picture, upright and at most ``LONGEST_SIDE`` wide and high. It must not be changed."""
    return _decoded(path, _version(path))


def straightened(photo: Photo, folder: Path) -> Pixels:
    """A texture for the bounds of a photo's panel, with its bottom row first."""
    path = path_of(photo.file, folder)
    shares = (photo.on_panel - photo.panel.bounds[0]) / photo.panel.size
    on_panel = tuple((x, y) for x, y in shares.tolist())
    return _straightened(path, _version(path), photo.panel.size, on_panel, photo.in_photo)


def homography(source: ArrayLike, target: ArrayLike) -> Array:
    """The 3 by 3 matrix of the perspective that takes four points to four others."""

    def from_basis(points: ArrayLike) -> Array:
        columns = np.column_stack([points, np.ones(4)]).T
        return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))

    return np.asarray(from_basis(target) @ np.linalg.inv(from_basis(source)))


def _version(path: Path) -> tuple[int, int]:
    """What changes when a file is written again."""
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise _refusal(path, reason(error)) from None
    if not path.is_file():
        raise _refusal(path, "it is not a file")
    if status.st_size > MAX_BYTES:
        raise _refusal(path, f"the limit is {MAX_BYTES / MEGABYTE:g} MB")
    return status.st_mtime_ns, status.st_size


@lru_cache(2)
def _decoded(path: Path, _: object) -> Image.Image:
    too_large = _refusal(path, f"the limit is {MAX_PIXELS / 1e6:g} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if math.prod(image.size) > MAX_PIXELS:
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            return ImageOps.exif_transpose(image).convert("RGB")
    except InputError:  # it is a ValueError too
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise _refusal(path, "it is not a JPEG, PNG or WebP picture") from None
    except (OSError, SyntaxError, ValueError, struct.error) as error:  # Pillow's, for damage
        raise _refusal(path, reason(error)) from None


@lru_cache(MAX_PHOTOS)
def _straightened(
    path: Path, version: object, metres: tuple[float, float], on_panel: Outline, in_photo: Outline
) -> Pixels:
    image = _decoded(path, version)
    width, height = (min(math.ceil(side * PIXELS_PER_METRE), LONGEST_SIDE) for side in metres)
    matrix = homography(np.multiply(on_panel, (width, height)), np.multiply(in_photo, image.size))
    return np.asarray(
        image.transform(
            (width, height),
            Image.Transform.PERSPECTIVE,
            (matrix / matrix[2, 2]).ravel()[:8].tolist(),
            Image.Resampling.BILINEAR,
            fillcolor=BEYOND,
        )
    )


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: cannot show this photo: {cause}.")
