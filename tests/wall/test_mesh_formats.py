"""What mesh files may hold besides plain triangles: it is honoured, or refused by name."""

import json
import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from climber import InputError
from climber.wall.rock.formats.mesh_files import read_mesh
from climber.wall.rock.formats.polygons import triangulated
from climber.wall.rock.mesh import TriangleMesh, area, area_vectors

# A prism, 1 m long, of an L that covers 3 m². A fan from the L's first corner would fill its notch.
OUTLINE = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]
CORNERS = np.array([(x, y, z) for y in (0, 1) for x, z in OUTLINE], float)
SIDES = [[i, i + 6, (i + 1) % 6 + 6, (i + 1) % 6] for i in range(6)]
POLYGONS = [SIDES[0][:3], [0, *SIDES[0][2:]], [*range(6)], *SIDES[1:], [6, 11, 10, 9, 8, 7]]


@pytest.fixture
def read(tmp_path):
    def read(data, kind):
        (tmp_path / f"scan.{kind}").write_bytes(data)
        return read_mesh(tmp_path / f"scan.{kind}")

    return read


def is_the_prism(mesh):
    volume = trimesh.Trimesh(*mesh, process=False).volume
    return (area(mesh), volume) == pytest.approx((14, 3))


def ply(form, polygons=POLYGONS, count="uchar", line_end="\n"):
    """With a colour before the positions, and more properties on each side of a face's corners."""
    header = [
        *("ply", f"format {form} 1.0", f"element vertex {len(CORNERS)}", "property uchar red"),
        *(f"property float {axis}" for axis in "xyz"),
        *(f"element face {len(polygons)}", "property short flags"),
        *(f"property list {count} int vertex_indices", "property list uchar float texcoord"),
        *("element edge 1", "property int vertex1", "property int vertex2", "end_header", ""),
    ]
    code = {"uchar": "B", "int": "i"}[count]
    rows = [("B3f", [10, *corner]) for corner in CORNERS.tolist()]  # 10 is also a line feed
    for each in polygons:
        n = len(each)
        rows.append((f"h{code}{n}iB{2 * n}f", [-1, n, *each, 2 * n, *[0.5] * 2 * n]))
    rows.append(("2i", [0, 1]))
    if form == "ascii":
        body = "".join(" ".join(map(str, row)) + line_end for _, row in rows).encode()
    else:
        body = b"".join(struct.pack("><"["little" in form] + kinds, *row) for kinds, row in rows)
    return line_end.join(header).encode() + body


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize(("count", "line_end"), [("uchar", "\n"), ("int", "\r\n")])
def test_a_ply_may_mix_faces_of_any_size(form, count, line_end, read):
    assert is_the_prism(read(ply(form, count=count, line_end=line_end), "ply"))


def test_a_ply_whose_faces_average_the_first_ones_size_is_not_taken_for_uniform(read):
    polygons = [SIDES[1], *POLYGONS[:3], *SIDES[2:]]
    assert area(read(ply("binary_little_endian", polygons), "ply")) == pytest.approx(11)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_a_ply_of_mixed_faces_that_is_cut_anywhere_is_refused(form, read):
    data = ply(form)
    for size in range(0, len(data) - 2, 7):
        with pytest.raises(InputError, match="cut short"):
            read(data[:size], "ply")


@pytest.mark.parametrize("corner", ["{}", "{}/1", "{}//1"])
def test_an_objs_concave_faces_keep_their_notches(corner, read):
    lines = ["v {} {} {}".format(*each) for each in CORNERS] + ["vt 0 0", "vn 0 0 1"]
    lines += ["f " + " ".join(corner.format(i + 1) for i in each) for each in POLYGONS]
    assert is_the_prism(read("\n".join(lines).encode(), "obj"))


@pytest.mark.parametrize(("name", "encoding"), [("скала", "cp1251"), ("岩表", "shift_jis")])
def test_names_in_a_text_mesh_may_be_in_any_encoding(name, encoding, read):
    obj = f"o {name}\nv 0 0 0\nv 2 0 0\nv 0 0 2\ng {name}\nf 1 2 3\n"
    corners = "vertex 0 0 0\nvertex 2 0 0\nvertex 0 0 2"
    stl = f"solid {name}\nfacet normal 0 -1 0\nouter loop\n{corners}\nendloop\nendfacet\nendsolid\n"
    assert area(read(obj.encode(encoding), "obj")) == area(read(stl.encode(encoding), "stl")) == 2


@given(st.lists(st.floats(0.1, 1), min_size=4, max_size=30))
def test_the_triangles_of_any_star_cover_just_the_star(radii):
    turns = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    points = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)]) * np.c_[radii]
    faces = triangulated(points, np.arange(len(radii)), np.array([len(radii)]))
    whole = np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0) / 2
    assert area(TriangleMesh(points, faces)) == pytest.approx(np.linalg.norm(whole), rel=1e-4)
    assert area_vectors(TriangleMesh(points, faces)).sum(axis=0) == pytest.approx(whole)


def glb(kind="<f4", one=1, change=lambda document: None):
    """A triangle with sides of ``one`` along x and y, whose node triples it and lifts it by 5."""
    corners = np.zeros((3, 4), kind)
    corners[1, 0] = corners[2, 1] = one
    component = {"i1": 5120, "u1": 5121, "<i2": 5122, "<u2": 5123, "<f4": 5126}[kind]
    accessor = {"bufferView": 0, "count": 3, "type": "VEC3", "componentType": component}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 5, 0], "children": [1]}, {"mesh": 0, "scale": [3, 3, 3]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | {"normalized": one > 1}],
        "bufferViews": [
            {"buffer": 0, "byteLength": corners.nbytes, "byteStride": corners[0].nbytes}
        ],
        "buffers": [{"byteLength": corners.nbytes}],
        "extensionsRequired": ["KHR_mesh_quantization", "KHR_materials_unlit"],
    }
    change(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I", len(text)) + b"JSON" + text
    chunks += struct.pack("<I", corners.nbytes) + b"BIN\0" + corners.tobytes()
    return b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks


@pytest.mark.parametrize(
    ("kind", "one"),
    [("<f4", 1), ("<i2", 1), ("i1", 127), ("u1", 255), ("<i2", 32767), ("<u2", 65535)],
)
def test_quantized_positions_have_their_true_size(kind, one, read):
    mesh = read(glb(kind, one), "glb")
    assert mesh.vertices == pytest.approx(np.array([(0, 5, 0), (3, 5, 0), (0, 8, 0)]))


def node(**keys):
    return lambda document: document["nodes"][1].update(keys)


def primitive(**keys):
    return lambda document: document["meshes"][0]["primitives"][0].update(keys)


def requiring(name):
    return lambda document: document["extensionsRequired"].append(name)


@pytest.mark.parametrize(
    ("change", "corners"),
    [
        (node(rotation=[0, 0, 0.5**0.5, 0.5**0.5]), [(0, 5, 0), (0, 8, 0), (-3, 5, 0)]),
        (node(scale=[-1, 2, 1]), [(0, 7, 0), (-1, 5, 0), (0, 5, 0)]),
        (node(camera=0), [(0, 5, 0), (3, 5, 0), (0, 8, 0)]),
        (
            primitive(extensions={"KHR_draco_mesh_compression": {}}),
            [(0, 5, 0), (3, 5, 0), (0, 8, 0)],
        ),
    ],
    ids=["turned", "mirrored", "with a camera", "compressed with a plain copy"],
)
def test_a_quantized_mesh_follows_its_nodes(change, corners, read):
    mesh = read(glb("<i2", 32767, change), "glb")
    assert mesh.vertices[mesh.faces[0]] == pytest.approx(np.array(corners))


REFUSED = {
    **{
        name: requiring(name)
        for name in ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "ACME_folded")
    },
    "EXT_mesh_gpu_instancing": node(extensions={"EXT_mesh_gpu_instancing": {"attributes": {}}}),
    "KHR_node_visibility": node(extensions={"KHR_node_visibility": {"visible": False}}),
    "skin": node(skin=0),
    "morph targets": node(weights=[0.5]),
    "triangle fans": primitive(mode=6),
    "sparse": lambda document: document["accessors"][0].update(sparse={"count": 1}),
    "no data": lambda document: document["accessors"][0].pop("bufferView"),
    "another file": lambda document: document["buffers"][0].update(uri="scan.bin"),
    "the limit is": lambda document: document["accessors"][0].update(count=10**9),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_would_change_a_glbs_shape_unread_is_refused_by_name(name, read):
    with pytest.raises(InputError, match=f"scan.glb: .*{name}"):
        read(glb(change=REFUSED[name]), "glb")
