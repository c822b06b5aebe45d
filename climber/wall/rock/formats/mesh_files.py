"""Mesh files: OBJ, STL, PLY and GLB."""

import hashlib
import io
import warnings
from pathlib import Path

import numpy as np

from climber.base.errors import InputError, reason
from climber.base.files.reading import MEGABYTE, read_text
from climber.base.files.writing import write_atomically
from climber.wall.rock.formats.gltf import normalize_glb
from climber.wall.rock.formats.obj import normalize_obj
from climber.wall.rock.formats.ply import read_ply
from climber.wall.rock.mesh import TriangleMesh, compact

FORMATS = ("obj", "stl", "ply", "glb")
MAX_BYTES = 500 * MEGABYTE
MAX_TRIANGLES = 5_000_000
STL_HEADER = 84  # bytes, of a binary one
MAX_NON_FINITE = 0.1  # the share of faces that may have a corner that is not a number


def format_of(path: Path) -> str:
    """A mesh file's format, from its name."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a mesh file's name must end in .obj, .stl, .ply or .glb")
    return kind


def mesh_digest(path: Path) -> str:
    """A digest of a mesh file's format and contents. A missing or oversized file is refused."""
    kind = format_of(path)
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(f"{path}: cannot read this mesh: it is not a file")
        if size > MAX_BYTES:
            limit = f"{MAX_BYTES / MEGABYTE:g} MB"
            raise InputError(f"{path}: too large; the limit for a mesh is {limit}")
        with path.open("rb") as file:
            return kind + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot read this mesh: {reason(error)}") from None


def read_mesh(path: Path) -> TriangleMesh:
    """All the triangles in a file, in its own units and axes."""
    kind = format_of(path)
    data = _contents(path, kind)
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer; fetch the mesh with 'git lfs pull'")
    broken = f"{path}: not a valid {kind.upper()} file"
    try:
        parts = [part for part in _parts(data, kind) if len(part.faces)]
    except InputError as cause:
        raise InputError(f"{path}: {cause}") from None
    except Exception:  # the parsers let out whatever a damaged file happens to cause
        raise InputError(f"{broken}: it is damaged, cut short or in another format") from None
    count = sum(len(part.faces) for part in parts)
    if not count:
        raise InputError(
            f"{path}: no triangles found; it is empty, cut short, not {kind.upper()}, "
            "or a point cloud that has yet to be meshed"
        )
    if count > MAX_TRIANGLES:
        raise InputError(f"{path}: it has {count:,} triangles, and the limit is {MAX_TRIANGLES:,}")
    if any(part.faces.min() < 0 or part.faces.max() >= len(part.vertices) for part in parts):
        raise InputError(f"{broken}: a face uses a vertex that is not there")
    firsts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
    vertices = np.vstack([part.vertices for part in parts])
    faces = np.vstack([part.faces + first for part, first in zip(parts, firsts, strict=True)])
    finite = np.isfinite(np.abs(vertices).max(axis=1)[faces].max(axis=1))
    if 1 - finite.mean() > MAX_NON_FINITE:
        raise InputError(f"{broken}: {(~finite).sum():,} faces have a corner that is not finite")
    return compact(TriangleMesh(vertices, faces[finite]))


def write_mesh(path: Path, mesh: TriangleMesh) -> None:
    """Write a Z-up mesh in the format that the name asks for. GLB is Y-up by its standard."""
    import trimesh

    kind = format_of(path)
    vertices = mesh.vertices[:, [0, 2, 1]] * (1, 1, -1) if kind == "glb" else mesh.vertices
    data = trimesh.Trimesh(vertices, mesh.faces, process=False).export(file_type=kind)
    assert isinstance(data, str | bytes)
    write_atomically(path, data.encode() if isinstance(data, str) else data)


def _contents(path: Path, kind: str) -> bytes:
    """The bytes of a mesh file. A text format is converted to UTF-8."""
    if kind != "obj":
        data = path.read_bytes()
        if kind != "stl" or b"\0" in data[:STL_HEADER]:  # a binary one's face count has a NUL
            return data
    # Only names and comments can be in a legacy encoding, and neither is used, so any will do.
    return read_text(path, "mesh", MAX_BYTES, "latin-1").encode()


def _parts(data: bytes, kind: str) -> list[TriangleMesh]:
    if kind == "ply":
        return [read_ply(data, 3 * MAX_TRIANGLES)]
    if kind == "obj":
        data = normalize_obj(data.decode()).encode()
    elif kind == "glb":
        data = normalize_glb(data, MAX_TRIANGLES)
    return _scene_parts(data, kind)


def _scene_parts(data: bytes, kind: str) -> list[TriangleMesh]:
    import trimesh

    parts = []
    with warnings.catch_warnings(action="ignore"):
        scene = trimesh.load_scene(io.BytesIO(data), kind, process=False, skip_materials=True)
        for node in scene.graph.nodes_geometry:
            matrix, name = scene.graph[node]
            shape = scene.geometry[name]
            if isinstance(shape, trimesh.Trimesh) and len(shape.faces):
                vertices = np.asarray(shape.vertices, float) @ matrix[:3, :3].T + matrix[:3, 3]
                faces = np.asarray(shape.faces, np.int64).reshape(len(shape.faces), 3)
                is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
                parts.append(TriangleMesh(vertices, faces[:, ::-1] if is_mirrored else faces))
    return parts
