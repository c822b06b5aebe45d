"""Turns a scan or a generated crag into two simplified meshes: one to draw, one to collide with."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE
from climber.base.terms import Array
from climber.wall.rock.cache import cached
from climber.wall.rock.formats.mesh_files import mesh_digest, read_mesh
from climber.wall.rock.generator import Crag, generate
from climber.wall.rock.mesh import TriangleMesh, area, compact
from climber.wall.rock.orientation import UpGuess, likely_up, rotation, size_text
from climber.wall.rock.progress import Progress

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
SMALLEST, LARGEST = 0.5, 100.0  # m, along a rock's longest side
LOWEST = 0.25  # m of height
LIKELY = (1.5, 40.0)  # m: the sizes for which another unit is suggested

# Triangles to a square metre, and the most in all. A tick's cost rises with the density of the
# collision mesh, and a frame's with the size of the drawn one.
DRAWN = (700, 150_000)
COLLISION = (250, 100_000)
FEWEST = 2000  # a mesh this light is left as it is

SLOW_BYTES = 2 * MEGABYTE  # from here on, a progress bar is shown
SLOW_TRIANGLES = 500_000

_prepared: set[str] = set()  # the cache keys of the scans that this process had to prepare
_printed_notes: set[tuple[str, str]] = set()  # a cache key and a note that has gone to stderr


@dataclass(frozen=True)
class Scan:
    """A mesh file, with the units and the orientation to read it in."""

    path: Path
    units: str = "m"
    up: str = "z"
    scale: float = 1.0
    flip: bool = False  # for an open sheet that faces the wrong way
    tilt: float = 0.0  # degrees
    roll: float = 0.0
    up_is_given: bool = False  # or else it is the format's default

    @property
    def rotation(self) -> Array:
        """The rotation from the file's axes to the world's."""
        return rotation(self.up, self.tilt, self.roll)


def prepare_scan(scan: Scan) -> tuple[TriangleMesh, TriangleMesh, str]:
    """The drawn and the collision mesh, in metres with Z up about the file's origin, and a note.

    The note gives its size and a hint of its upward axis, and also goes to stderr, once. It is
    empty if an earlier process loaded the scan, unless no axis is given and the hint disagrees.
    """
    options = (scan.units, scan.up, scan.scale, scan.flip, scan.tilt, scan.roll)
    key = repr((mesh_digest(scan.path), options))

    def make() -> tuple[TriangleMesh, TriangleMesh]:
        from climber.wall.rock import repair

        _prepared.add(key)
        with Progress(scan.path.name, scan.path.stat().st_size > SLOW_BYTES) as progress:
            progress.stage(0, "reading")
            mesh = _in_metres(read_mesh(scan.path), scan)
            progress.stage(0.25, f"joining {len(mesh.faces):,} triangles")
            mesh = repair.weld_vertices(mesh)
            if len(mesh.faces):
                mesh = repair.remove_specks(mesh)
            if area(mesh) < repair.SPECK**2:
                raise InputError(f"{scan.path}: no surface: its triangles are flat or scattered")
            progress.stage(0.4, "mending")
            mesh = repair.orient_outward(repair.fill_holes(repair.unify_winding(mesh)))
            progress.stage(0.6, "simplifying")
            return _levels_of_detail(
                TriangleMesh(mesh.vertices, mesh.faces[:, ::-1]) if scan.flip else mesh
            )

    drawn, collision = cached(key, make)
    note = _note(scan, drawn, collision, is_new=key in _prepared)
    if note and sys.stderr and (key, note) not in _printed_notes:
        _printed_notes.add((key, note))
        print(note, file=sys.stderr, flush=True)
    return drawn, collision, note


def prepare_crag(crag: Crag) -> tuple[TriangleMesh, TriangleMesh]:
    """The drawn and the collision mesh of a generated crag."""

    def make() -> tuple[TriangleMesh, TriangleMesh]:
        with Progress(f"crag {crag.seed}", crag.triangles > SLOW_TRIANGLES) as progress:
            progress.stage(0, "shaping")
            mesh = generate(crag)
            progress.stage(0.5, "simplifying")
            return _levels_of_detail(mesh)

    return cached(repr(crag), make)


def _note(scan: Scan, drawn: TriangleMesh, collision: TriangleMesh, *, is_new: bool) -> str:
    if scan.up_is_given and not is_new:
        return ""
    in_file_axes = TriangleMesh(collision.vertices @ scan.rotation, collision.faces)
    guess = likely_up(in_file_axes, scan.path, scan.up)
    return _description(scan, drawn, guess) if is_new or (guess and guess.up != scan.up) else ""


def _description(scan: Scan, mesh: TriangleMesh, guess: UpGuess | None) -> str:
    def size_with(up: str) -> str:
        return size_text(mesh.vertices @ scan.rotation @ rotation(up, scan.tilt, scan.roll).T)

    options = f'units = "{scan.units}" and up = "{scan.up}"'
    size = f"{scan.path.name} is {size_with(scan.up)}, with {options}."
    if guess and guess.up == scan.up:
        return f"{size} That looks upright: {guess.reason}."
    if guess:
        return (
            f'{size} It looks as if "{guess.up}" is up: {guess.reason}. '
            f'With up = "{guess.up}" it would be {size_with(guess.up)}.'
        )
    other = "z" if scan.up.endswith("y") else "y"
    return (
        f"{size} Nothing in the file shows which way is up. "
        f'With up = "{other}" it would be {size_with(other)}.'
    )


def _in_metres(mesh: TriangleMesh, scan: Scan) -> TriangleMesh:
    """The mesh, upright and in metres. One of an unlikely size is refused, with advice."""
    with np.errstate(over="ignore", invalid="ignore"):
        vertices = mesh.vertices @ scan.rotation.T * (UNITS[scan.units] * scan.scale)
        width, depth, height = np.ptp(vertices, axis=0).tolist()
        size = f'{scan.path}: with units = "{scan.units}" it is {size_text(vertices)}'
    longest = max(width, depth, height)
    if not SMALLEST <= longest <= LARGEST:
        sizes = {name: longest * metres / UNITS[scan.units] for name, metres in UNITS.items()}
        fixes = [
            f'units = "{name}" would make it {metres:.3g} m'
            for name, metres in sorted(sizes.items(), key=lambda item: item[1])
            if LIKELY[0] <= metres <= LIKELY[1]
        ]
        fix = ", and ".join(fixes) or "set 'units' or 'scale', or crop any stray triangles"
        raise InputError(f"{size}, but a rock must be {SMALLEST:g} to {LARGEST:g} m long; {fix}")
    if height < LOWEST:
        other = "z" if scan.up.endswith("y") else "y"
        fix = f'; up = "{other}" would make it {depth:.3g} m tall' if depth >= LOWEST else ""
        raise InputError(f"{size}, which is too flat to climb{fix}")
    return TriangleMesh(vertices, mesh.faces)


def _levels_of_detail(mesh: TriangleMesh) -> tuple[TriangleMesh, TriangleMesh]:
    """The drawn and the collision mesh."""
    drawn = _simplified(mesh, *DRAWN)
    return drawn, _simplified(drawn, *COLLISION)


def _simplified(mesh: TriangleMesh, density: float, most: int) -> TriangleMesh:
    import fast_simplification

    wanted = int(np.clip(density * area(mesh), FEWEST, most))
    if len(mesh.faces) <= wanted:
        return TriangleMesh(np.ascontiguousarray(mesh.vertices), np.ascontiguousarray(mesh.faces))
    # Survey coordinates are millions of metres, whose squares would drown the error measure.
    middle = mesh.vertices.mean(axis=0)
    vertices, faces = fast_simplification.simplify(
        mesh.vertices - middle, np.ascontiguousarray(mesh.faces), target_count=wanted
    )
    return compact(TriangleMesh(vertices + middle, faces.astype(np.int64)))
