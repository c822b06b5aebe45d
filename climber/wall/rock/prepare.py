"""From a scan or a seed to two meshes, light enough to draw and to collide with."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from climber.errors import InputError
from climber.files import MEGABYTE
from climber.wall.rock.cache import cached
from climber.wall.rock.files import fingerprint, read_mesh
from climber.wall.rock.generator import Crag, generate
from climber.wall.rock.mesh import Mesh, area, compact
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


@dataclass(frozen=True)
class Scan:
    """A mesh file, and how to take its numbers."""

    path: Path
    units: str = "m"
    up: str = "z"
    scale: float = 1.0
    flip: bool = False  # for an open sheet that faces the wrong way


def prepare_scan(scan: Scan) -> tuple[Mesh, Mesh]:
    """The drawn and the collision mesh, in metres with Z up, about the file's own origin."""

    def make() -> tuple[Mesh, Mesh]:
        from climber.wall.rock import repair

        with Progress(scan.path.name, scan.path.stat().st_size > SLOW_BYTES) as progress:
            progress.stage(0, "reading")
            mesh = _in_metres(read_mesh(scan.path), scan)
            progress.stage(0.25, f"joining {len(mesh.faces):,} triangles")
            mesh = repair.welded(mesh)
            if len(mesh.faces):
                mesh = repair.without_specks(mesh)
            if area(mesh) < repair.SPECK**2:
                raise InputError(f"{scan.path}: no surface: its triangles are flat or scattered")
            progress.stage(0.4, "mending")
            mesh = repair.facing_out(repair.patched(repair.wound_alike(mesh)))
            progress.stage(0.6, "simplifying")
            return _lighter(Mesh(mesh.vertices, mesh.faces[:, ::-1]) if scan.flip else mesh)

    return cached(repr((fingerprint(scan.path), scan.units, scan.up, scan.scale, scan.flip)), make)


def prepare_crag(crag: Crag) -> tuple[Mesh, Mesh]:
    """The drawn and the collision mesh."""

    def make() -> tuple[Mesh, Mesh]:
        with Progress(f"crag {crag.seed}", crag.triangles > SLOW_TRIANGLES) as progress:
            progress.stage(0, "shaping")
            mesh = generate(crag)
            progress.stage(0.5, "simplifying")
            return _lighter(mesh)

    return cached(repr(crag), make)


def _in_metres(mesh: Mesh, scan: Scan) -> Mesh:
    vertices = mesh.vertices[:, [0, 2, 1]] * (1, -1, 1) if scan.up == "y" else mesh.vertices
    with np.errstate(over="ignore", invalid="ignore"):
        vertices = vertices * (UNITS[scan.units] * scan.scale)
        width, depth, height = np.ptp(vertices, axis=0).tolist()
    longest = max(width, depth, height)
    size = f'{scan.path}: with units = "{scan.units}" it is {width:.4g} by {depth:.4g} m'
    size += f" and {height:.4g} m tall"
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
        other = "y" if scan.up == "z" else "z"
        fix = f'; up = "{other}" would make it {depth:.3g} m tall' if depth >= LOWEST else ""
        raise InputError(f"{size}, which is too flat to climb{fix}")
    return Mesh(vertices, mesh.faces)


def _lighter(mesh: Mesh) -> tuple[Mesh, Mesh]:
    drawn = _simplified(mesh, *DRAWN)
    return drawn, _simplified(drawn, *COLLISION)


def _simplified(mesh: Mesh, density: float, most: int) -> Mesh:
    import fast_simplification

    wanted = int(np.clip(density * area(mesh), FEWEST, most))
    if len(mesh.faces) <= wanted:
        return Mesh(np.ascontiguousarray(mesh.vertices), np.ascontiguousarray(mesh.faces))
    # Survey coordinates are millions of metres, whose squares would drown the error measure.
    middle = mesh.vertices.mean(axis=0)
    vertices, faces = fast_simplification.simplify(
        mesh.vertices - middle, np.ascontiguousarray(mesh.faces), target_count=wanted
    )
    return compact(Mesh(vertices + middle, faces.astype(np.int64)))
