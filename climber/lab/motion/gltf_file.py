"""Collects meshes, nodes and one animation, and packs them as a binary glTF 2.0 file."""

import io
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from climber.base.terms import Array
from climber.base.version import __version__
from climber.render.materials.textures import texture
from climber.render.mesh import Mesh

Y_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])  # from the world's axes
GAMMA = 2.2  # the game's colours are as displayed, and glTF's are linear

_COMPONENTS = {"<f4": 5126, "<u4": 5125, "<u2": 5123}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963  # what a buffer view is for


class GltfFile:
    """All that it is given must be in glTF's axes already."""

    def __init__(self, times: Array) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._buffer = bytearray()
        self._materials: dict[str | None, int] = {}
        self._animation: dict[str, Any] = {"name": "climb", "samplers": [], "channels": []}
        self._times = self.accessor(times, bounded=True)

    def add(self, kind: str, **item: Any) -> int:
        """Append to one of the file's lists, such as ``nodes``, and return the index there."""
        items = self._lists.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def accessor(
        self, rows: NDArray[Any], kind: str = "<f4", *, bounded: bool = False, **view: int
    ) -> int:
        rows = np.asarray(rows, kind).reshape(len(rows), -1)
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()} if bounded else {}
        return self.add(
            "accessors",
            bufferView=self._view(rows.tobytes(), **view),
            componentType=_COMPONENTS[kind],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            **bounds,
        )

    def mesh(self, mesh: Mesh, texture_name: str | None = None, *, skinned: bool = False) -> int:
        lengths = np.linalg.norm(mesh.normals, axis=1, keepdims=True)
        normals = np.where(lengths > 0.5, mesh.normals / np.maximum(lengths, 0.5), (0, 1, 0))
        columns = {"NORMAL": normals, "COLOR_0": mesh.colours.clip(0, 1) ** GAMMA}
        if texture_name:
            columns["TEXCOORD_0"] = mesh.uvs
        if skinned:
            columns["WEIGHTS_0"] = np.tile([1.0, 0, 0, 0], (len(mesh.bones), 1))
        attributes = {name: self.accessor(rows, target=_VERTICES) for name, rows in columns.items()}
        attributes["POSITION"] = self.accessor(mesh.positions, bounded=True, target=_VERTICES)
        if skinned:
            joints = np.outer(mesh.bones, (1, 0, 0, 0))
            attributes["JOINTS_0"] = self.accessor(joints, "<u2", target=_VERTICES)
        primitive = {
            "attributes": attributes,
            "indices": self.accessor(mesh.triangles.ravel(), "<u4", target=_INDICES),
            "material": self._material(texture_name),
        }
        return self.add("meshes", primitives=[primitive])

    def animated_node(self, name: str, tracks: dict[str, Array], **more: Any) -> int:
        """``tracks`` has a ``translation``, a ``rotation`` or a ``scale`` for each time."""
        first = {path: rows[0].tolist() for path, rows in tracks.items()}
        node = self.add("nodes", name=name, **first, **more)
        samplers = self._animation["samplers"]
        for path, rows in tracks.items():
            target = {"node": node, "path": path}
            self._animation["channels"].append({"sampler": len(samplers), "target": target})
            samplers.append({"input": self._times, "output": self.accessor(rows)})
        return node

    def packed(self, name: str, roots: list[int]) -> bytes:
        document = self._lists | {
            "asset": {"version": "2.0", "generator": f"Climber {__version__}"},
            "scene": 0,
            "scenes": [{"name": name, "nodes": roots}],
            "animations": [self._animation],
            "buffers": [{"byteLength": len(self._buffer)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._buffer)
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def _view(self, data: bytes, **more: int) -> int:
        start = len(self._buffer)
        self._buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def _material(self, texture_name: str | None) -> int:
        if texture_name not in self._materials:
            surface: dict[str, Any] = {"metallicFactor": 0.0, "roughnessFactor": 0.9}
            if texture_name:
                jpeg = io.BytesIO()
                Image.fromarray(texture(texture_name)).save(jpeg, "JPEG", quality=90)
                view = self._view(jpeg.getvalue())
                image = self.add("images", bufferView=view, mimeType="image/jpeg")
                surface["baseColorTexture"] = {"index": self.add("textures", source=image)}
            self._materials[texture_name] = self.add(
                "materials", name=texture_name or "plain", pbrMetallicRoughness=surface
            )
        return self._materials[texture_name]
