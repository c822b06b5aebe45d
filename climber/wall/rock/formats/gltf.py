"""Rewrites a GLB file so that trimesh reads its shape correctly, or refuses it with the reason.

The terms are those of the glTF 2.0 specification.
"""

import json
import struct
from typing import Any, TypeAlias

from climber.base.errors import InputError

Json: TypeAlias = dict[str, Any]

_HEADER = struct.Struct("<4sIII4s")  # the file's magic, version and length; the JSON's length, type
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_UNITS = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}  # what is 1 in a normalized integer

_SUPPORTED = ("KHR_mesh_quantization",)
_APPEARANCE_ONLY = (
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_technique"),
    *("KHR_lights_", "EXT_lights_", "KHR_xmp"),
)
_COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
_PLACING = ("EXT_mesh_gpu_instancing", "KHR_node_visibility")  # these matter even if not required


def normalize_glb(data: bytes, most_triangles: int) -> bytes:
    """The same scene with only its triangles' positions, and any quantization as a node's scale.

    Raises ``InputError`` with the cause. A garbled file may raise any exception.
    """
    magic, version, _, length, kind = _HEADER.unpack_from(data)
    if magic == b"glTF" and version != 2:
        raise InputError(f"it is glTF {version}; export it as glTF 2")
    document = json.loads(data[_HEADER.size : _HEADER.size + length])
    _check_extensions(document)
    if any(
        not each.get("uri", "data:").startswith("data:") for each in document.get("buffers", [])
    ):
        raise InputError("its data are in another file; export it as one GLB file")
    count = _split_primitives(document)
    if count > most_triangles:
        raise InputError(f"it has {count:,} triangles, and the limit is {most_triangles:,}")
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    rest = data[_HEADER.size + length :]
    size = _HEADER.size + len(text) + len(rest)
    return _HEADER.pack(magic, version, size, len(text), kind) + text + rest


def _check_extensions(document: Json) -> None:
    for name in document.pop("extensionsRequired", []):
        if name in _COMPRESSIONS:
            raise InputError(
                f"its triangles are compressed ({name}); export it without compression"
            )
        if name not in _SUPPORTED and not name.startswith(_APPEARANCE_ONLY):
            raise InputError(f"it needs the extension {name[:80]!r}; export it without that")


def _split_primitives(document: Json) -> int:
    """Give each primitive a mesh of its own, under each node that has it. Count the triangles."""
    nodes = document.get("nodes", [])
    old_meshes = document.get("meshes", [])
    meshes: list[Json] = []
    accessors: list[Json] = []
    count = 0
    for node in list(nodes):
        node.pop("camera", None)  # trimesh drops such a node's mesh and its place
        for name in _PLACING:
            if node.get("extensions", {}).get(name, {"visible": True}) != {"visible": True}:
                raise InputError(f"it uses the extension {name!r}; export it without that")
        if "mesh" not in node:
            continue
        mesh = old_meshes[node.pop("mesh")]
        if "skin" in node or any(node.get("weights", mesh.get("weights", []))):
            raise InputError("a skin or morph targets shape it; apply them, and export it again")
        for primitive in mesh["primitives"]:
            mode = primitive.get("mode", _TRIANGLES)
            if mode == _FAN:
                raise InputError("its faces are triangle fans; export it as triangles")
            if mode not in (_TRIANGLES, _STRIP):
                continue
            positions = _accessor(document, primitive["attributes"]["POSITION"])
            plain = {"mode": mode, "attributes": {"POSITION": len(accessors)}}
            accessors.append(positions)
            if "indices" in primitive:
                plain["indices"] = len(accessors)
                accessors.append(_accessor(document, primitive["indices"]))
            count += accessors[-1]["count"] // (1 if mode == _STRIP else 3)
            unit = _UNITS[positions["componentType"]] if positions.get("normalized") else 1
            positions.pop("normalized", None)
            node.setdefault("children", []).append(len(nodes))
            nodes.append({"mesh": len(meshes), "scale": [1 / unit] * 3})
            meshes.append({"primitives": [plain]})
    document.update(meshes=meshes, accessors=accessors)
    return count


def _accessor(document: Json, index: int) -> Json:
    accessor: Json = dict(document["accessors"][index])
    if "sparse" in accessor:
        raise InputError("its vertices are in a sparse accessor; export it without those")
    if "bufferView" not in accessor:
        raise InputError("its triangles have no data; export it without compression")
    return accessor
