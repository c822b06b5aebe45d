"""Mesh files as they come, read through a wall file."""

import json
import pickle
import re
import shutil
import struct

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from climber import InputError, load_wall
from climber.wall.format.reader import parse_wall
from climber.wall.rock import cache, prepare
from climber.wall.rock.formats import mesh_files
from climber.wall.rock.formats.mesh_files import write_mesh
from climber.wall.rock.mesh import TriangleMesh, area, area_vectors, open_edges
from samples import ROOT, SAVED_AS

pytestmark = pytest.mark.usefixtures("own_cache")

BALL = trimesh.creation.icosphere(3)
# Two metres wide, three deep and four tall, and nowhere near its origin.
EGG = TriangleMesh(BALL.vertices * (1, 1.5, 2) + (5, 6, 7), np.array(BALL.faces))
STOOD = [[-1, -1.5, 0], [1, 1.5, 4]]
# The route starts on a panel, so that it is valid whatever the rock's shape.
REST = """
[[panels]]
id = "p"
origin = [50, 0, 0]
size = [2, 2]

[route]
start = { left_hand = [50, 0, 1] }
finish_height = 2
"""


@pytest.fixture
def load(tmp_path):
    def load(content, name="scan.ply", keys="", rest=REST):
        if isinstance(content, bytes):
            (tmp_path / name).write_bytes(content)
        elif content is not None:
            write_mesh(tmp_path / name, content)
        wall = tmp_path / "wall.toml"
        wall.write_text(f'[[meshes]]\nid = "r"\nfile = "{name}"\n{keys}\n{rest}', encoding="utf-8")
        return load_wall(wall)

    return load


def exported(kind, mesh=EGG, **options):
    data = trimesh.Trimesh(*mesh, process=False).export(file_type=kind, **options)
    return data.encode() if isinstance(data, str) else data


def bounds(wall):
    vertices = wall.rocks[0].drawn.vertices
    return pytest.approx(np.array([vertices.min(axis=0), vertices.max(axis=0)]), abs=0.01)


def is_whole_egg(wall):
    shape = trimesh.Trimesh(*wall.rocks[0].collision, process=False)
    return shape.is_volume and shape.volume == pytest.approx(4 * np.pi, rel=0.02)


@pytest.mark.parametrize("name", ["a.obj", "a.STL", "a.ply", "côte d'or.glb"])
def test_each_format_gives_the_same_solid_stood_on_the_ground(name, load):
    wall = load(EGG, name)
    assert bounds(wall) == STOOD
    assert is_whole_egg(wall)


def test_text_stl_and_ply_read_too(load):
    assert is_whole_egg(load(exported("stl_ascii"), "a.stl"))
    assert is_whole_egg(load(exported("ply", encoding="ascii")))


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_obj_reads_the_same_however_it_was_saved(form, load):
    text = exported("obj", header=None).decode()
    assert is_whole_egg(load(SAVED_AS[form](text), "a.obj"))


def test_an_obj_may_have_quads_groups_and_a_missing_material(load):
    corners = "".join(f"v {x} {y} {z}\n" for x in (0, 2) for y in (0, 2) for z in (0, 2))
    quads = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    faces = (f"g g{i}\nusemtl m{i % 2}\nf {q.replace(' ', '/1 ')}/1\n" for i, q in enumerate(quads))
    wall = load(f"mtllib gone.mtl\n{corners}vt 0 0\n{''.join(faces)}".encode(), "a.obj")
    assert trimesh.Trimesh(*wall.rocks[0].drawn).volume == pytest.approx(8)


def test_an_obj_may_count_back_from_its_latest_vertex_and_end_lines_with_comments(load):
    text = "".join(f"v 0 0 0\nv {s} 0 0 # m\nv 0 {s} {s}\nf -3 -2 -1\n" for s in (2, -4))
    assert area(load(text.encode(), "a.obj").rocks[0].drawn) == pytest.approx(10 * 2**0.5)


def test_a_ply_may_name_its_texture_in_any_encoding(load):
    comment = "comment TextureFile côte.jpg\nelement vertex".encode("cp1252")
    assert is_whole_egg(load(exported("ply").replace(b"element vertex", comment)))


def test_the_parts_of_a_glb_scene_keep_their_places(load):
    scene = trimesh.Scene()
    for height in (0, 2):
        scene.add_geometry(
            BALL, transform=trimesh.transformations.translation_matrix((0, height, 0))
        )
    assert bounds(load(scene.export(file_type="glb"), "a.glb")) == [[-1, -1, 0], [1, 1, 4]]


@pytest.mark.parametrize(
    ("keys", "factor"),
    [
        ('units = "mm"', 1000),
        ('units = "Centimeters"', 100),
        ('units = "inches"', 39.37),
        ("scale = 4", 0.25),
    ],
)
def test_units_and_scale_bring_a_scan_to_metres(keys, factor, load):
    assert bounds(load(TriangleMesh(EGG.vertices * factor, EGG.faces), keys=keys)) == STOOD


def test_a_y_up_scan_is_turned_upright_and_not_mirrored(load):
    lying = TriangleMesh(EGG.vertices[:, [0, 2, 1]] * (1, 1, -1), EGG.faces)
    assert bounds(load(lying, keys='up = "Y"\nstand = false')) == [[4, 4.5, 5], [6, 7.5, 9]]


# No two of its sides are alike, so a mirror image differs from it. It rests on z = 0.
WEDGE = TriangleMesh(
    np.array([(-1, -0.5, 0), (2, -0.5, 0), (0, 1, 0), (0.25, 0.5, 4)]),
    np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]),
)
# How a file has the world's x, y and z, for each upward axis.
FILED = {
    "z": lambda x, y, z: (x, y, z),
    "+Y": lambda x, y, z: (x, z, -y),
    "-y": lambda x, y, z: (x, -z, y),
    "-z": lambda x, y, z: (-x, y, -z),
    "x": lambda x, y, z: (z, y, -x),
    "\N{MINUS SIGN}x": lambda x, y, z: (-z, y, x),
}


def filed(mesh, up):
    return TriangleMesh(np.column_stack(FILED[up](*mesh.vertices.T)), mesh.faces)


def corners(wall):
    return pytest.approx(np.array(sorted(wall.rocks[0].drawn.vertices.round(4).tolist())), abs=1e-3)


@pytest.mark.parametrize("up", FILED)
def test_any_axis_can_be_turned_up_and_none_mirrors(up, load):
    wall = load(filed(WEDGE, up), keys=f'up = "{up}"\nstand = false')
    assert corners(wall) == sorted(WEDGE.vertices.tolist())


def test_tilt_and_roll_level_a_scan_that_leans_any_way(load):
    leaning = Rotation.from_euler("xy", [-25, 140], degrees=True).apply(WEDGE.vertices)
    mesh = filed(TriangleMesh(leaning, WEDGE.faces), "-y")
    wall = load(mesh, keys='up = "-y"\ntilt = 25\nroll = -140\nstand = false')
    assert corners(wall) == sorted(WEDGE.vertices.tolist())


def test_a_tilted_scan_leans_over_the_climber_and_stands_on_the_ground(load):
    assert bounds(load(EGG, keys="tilt = 90")) == [[-1, -2, 0], [1, 2, 3]]
    tip = load(WEDGE, keys="tilt = 30\nroll = 30\nstand = false").rocks[0].drawn.vertices
    x, y, _ = tip[tip[:, 2].argmax()]
    assert x > 1 > -1 > y


def as_a_new_process():
    prepare._prepared.clear()
    prepare._printed_notes.clear()


def test_a_scans_size_is_told_on_its_first_load_only(load, capsys):
    as_a_new_process()
    load(EGG)
    out, err = capsys.readouterr()
    assert (out, err.split(", with")[0]) == ("", "scan.ply is 2 by 3 m and 4 m tall")
    assert 'Nothing in the file shows which way is up. With up = "y" it would be 2 by 4 m' in err
    assert load(EGG).rocks[0].note == err.strip()  # for a window that opens later in this process
    assert capsys.readouterr() == ("", "")
    as_a_new_process()
    assert not load(EGG).rocks[0].note
    assert capsys.readouterr() == ("", "")


DOME = TriangleMesh(EGG.vertices, EGG.faces[BALL.triangles_center[:, 2] > -0.3])


@pytest.mark.parametrize("up", ["+Y", "-y", "-z", "x"])
@pytest.mark.parametrize(("mesh", "reason"), [(WEDGE, "rests on"), (DOME, "is open")])
def test_a_scan_that_lies_on_its_side_says_so_until_an_axis_is_given(
    mesh, reason, up, load, capsys
):
    for _ in range(2):
        as_a_new_process()
        load(filed(mesh, up))
        assert f'as if "{up.lower().strip("+")}" is up: it {reason}' in capsys.readouterr().err
    as_a_new_process()
    load(None, keys='up = "z"')
    assert capsys.readouterr().err == ""
    load(None, keys=f'up = "{up}"')
    assert "That looks upright" in capsys.readouterr().err


def test_an_obj_from_blender_is_hinted_to_be_y_up(load, capsys):
    load(b"# Blender 4.2\n" + exported("obj", header=None), "a.obj")
    assert 'With up = "y" it would be 2 by 4 m and 3 m tall' in capsys.readouterr().err


def test_a_rock_is_turned_about_its_origin_and_put_there(load):
    wall = load(EGG, keys="stand = false\nheading = 90\norigin = [1, 0, -5]\nfriction = 0.7")
    assert bounds(wall) == [[-6.5, 4, 0], [-3.5, 6, 4]]
    assert wall.rocks[0].friction == 0.7


def test_survey_coordinates_lose_no_detail(load):
    fine = trimesh.creation.icosphere(6)
    far = TriangleMesh(fine.vertices + np.array([4e5, 5e6, 900]), fine.faces)
    drawn = load(far, "a.obj").rocks[0].drawn
    assert len(drawn.faces) < len(fine.faces) / 4
    assert np.linalg.norm(drawn.vertices - (0, 0, 1), axis=1) == pytest.approx(1, abs=0.003)


@pytest.mark.parametrize("share", [0.1, 0.5, 1])
def test_faces_wound_the_wrong_way_are_turned(share, load):
    wrong = np.random.RandomState(0).uniform(size=(len(EGG.faces), 1)) < share
    assert is_whole_egg(
        load(TriangleMesh(EGG.vertices, np.where(wrong, EGG.faces[:, ::-1], EGG.faces)))
    )


def test_holes_specks_doubles_and_collapsed_faces_are_mended(load):
    count = len(EGG.vertices)
    strays = [(9, 9, 9), (9.01, 9, 9), (9, 9.01, 9), (np.nan, 0, 0)]
    junk = [(count, count + 1, count + 2), (0, 0, 1), (0, 1, count + 3)]
    holed = EGG.faces[~np.isin(EGG.faces, (20, 300, 500)).any(axis=1)]
    faces = np.vstack([holed, holed[:50, ::-1], junk])
    wall = load(TriangleMesh(np.vstack([EGG.vertices, strays]), faces))
    assert bounds(wall) == STOOD
    assert is_whole_egg(wall)


def test_a_boulder_with_no_underside_is_turned_out_and_left_open(load):
    drawn = (
        load(TriangleMesh(EGG.vertices, EGG.faces[BALL.triangles_center[:, 2] > 0, ::-1]))
        .rocks[0]
        .drawn
    )
    assert len(open_edges(drawn))
    assert area_vectors(drawn).sum(axis=0)[2] > 4


def test_an_open_cliff_keeps_the_side_its_file_gives_it_unless_flipped(load):
    cave = TriangleMesh(EGG.vertices, EGG.faces[BALL.triangles_center[:, 1] > 0.3, ::-1])
    for keys, facing in (("", -1), ("flip = true", 1)):
        drawn = load(cave, keys=keys).rocks[0].drawn
        assert facing * area_vectors(drawn).sum(axis=0)[1] > area(drawn) / 2


def glb_of(document):
    text = json.dumps(document).encode()
    return b"glTF" + struct.pack("<3I", 2, 20 + len(text), len(text)) + b"JSON" + text


TRIANGLE = b"v 0 0 0\nv 2 0 0\nv 0 0 2\n"
BROKEN = {
    **{f"empty.{kind}": (b"", "no triangles|not a valid") for kind in mesh_files.FORMATS},
    **{
        f"page.{kind}": (b"<html>404</html>", "no triangles|not a valid")
        for kind in mesh_files.FORMATS
    },
    **{f"cut.{kind}": (exported(kind)[:9000], "cut short") for kind in mesh_files.FORMATS},
    "cut-text.ply": (exported("ply", encoding="ascii")[:-3000], "cut short"),
    "noise.obj": (bytes(range(256)), "not a text file"),
    "cloud.obj": (TRIANGLE, "point cloud"),
    "index.obj": (TRIANGLE + b"f 1 2 9\n", "damaged|not there"),
    "zero.obj": (TRIANGLE + b"f 2 0 1\n", "count from 1"),
    "back.obj": (TRIANGLE + b"f -1 -2 -4\n", "damaged"),
    "index.ply": (
        exported("ply", TriangleMesh(EGG.vertices, EGG.faces + 1)),
        "vertex that is not there",
    ),
    "nan.obj": (TRIANGLE.replace(b"2 0 0", b"nan 0 0") + b"f 1 2 3\n", "not finite"),
    "line.obj": (b"v 0 0 0\nv 0 0 1\nv 0 0 2\nf 1 2 3\n", "no surface"),
    "huge.obj": (TRIANGLE.replace(b"2", b"1e308") + b"f 1 2 3\n", "must be 0.5 to 100 m"),
    "mm.stl": (
        TriangleMesh(EGG.vertices * 1000, EGG.faces),
        '4000 m tall.*units = "mm" would make it 4 m',
    ),
    "tiny.stl": (TriangleMesh(EGG.vertices / 1000, EGG.faces), "set 'units' or 'scale'"),
    "flat.stl": (
        TriangleMesh(EGG.vertices * (1, 1, 0.02), EGG.faces),
        'up = "y" would make it 3 m tall',
    ),
    "draco.glb": (glb_of({"extensionsRequired": ["KHR_draco_mesh_compression"]}), "compress"),
    "lfs.ply": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    "scan.fbx": (b"", "must end in .obj"),
    "missing.obj": (None, "no such file"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_mesh_is_refused_with_both_files_and_the_cause(name, load, capfd):
    content, cause = BROKEN[name]
    with pytest.raises(
        InputError, match=f"wall.toml, line 3: mesh 'r': file: .*{name}: .*({cause})"
    ):
        load(content, name)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_BYTES", "too large"), ("MAX_TRIANGLES", "1,280 triangles")]
)
def test_a_mesh_past_either_limit_is_refused(limit, cause, load, monkeypatch):
    monkeypatch.setattr(mesh_files, limit, 1000)
    with pytest.raises(InputError, match=cause):
        load(EGG)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('id = "r"', "either 'file' or 'generate'"),
        ('id = "r"\nfile = "a.obj"\ngenerate = {}', "not both"),
        ('id = "P"\ngenerate = {}', "duplicate id"),
        ('id = "r"\nfile = "scans\\new.obj"', "write / between folders"),
        ('id = "r"\nfile = "a.obj"\nunits = "ft"', "unknown unit 'ft'"),
        ('id = "r"\nfile = "a.obj"\nup = "w"', "choose from z, y, x, -z"),
        ('id = "r"\ngenerate = {}\nunits = "mm"', "is for a mesh from a 'file'"),
        ('id = "r"\ngenerate = { sead = 1 }', "did you mean 'seed'"),
        ('id = "r"\ngenerate = { size = [4, 3, 400] }', "from 2 to 20 m"),
        ('id = "r"\ngenerate = { size = [2, 2, 2] }\norigin = [0, 0, -9]', "under the ground"),
    ],
)
def test_a_bad_mesh_table_is_named_with_its_line(keys, cause):
    with pytest.raises(InputError, match=rf"^my.toml, line \d: mesh .*{cause}"):
        parse_wall(f"[[meshes]]\n{keys}\n{REST}", "my.toml")


def test_a_start_off_smooth_rock_is_refused_with_places_that_are_said_not_to_hold(load):
    route = "[route]\nfinish_height = 3.5\nstart = {{ {} }}"
    with pytest.raises(
        InputError, match=r"nothing within .* hold .* nearest places are"
    ) as refusal:
        load(EGG, rest=route.format("left_hand = [0, -3, 2], right_hand = [0.5, -3, 2]"))
    wall = load(EGG, rest=route.format(str(refusal.value).split("places are ")[1]))
    assert wall.route.start["left_hand"] == pytest.approx((0, -1.5, 2), abs=0.02)
    assert (wall.panels, wall.holds) == ((), {})


def test_a_finish_above_the_rock_is_refused(load):
    with pytest.raises(InputError, match=r"top is at 4\.00 m.*'up'"):
        load(EGG, rest="[route]\nfinish_height = 5\nstart = { left_hand = [0, -1.5, 2] }")


def test_a_second_load_comes_from_the_cache_until_the_file_changes(load, monkeypatch):
    reads = []
    monkeypatch.setattr(prepare, "read_mesh", lambda p: reads.append(p) or mesh_files.read_mesh(p))
    first = load(EGG)
    assert load(EGG) == first == pickle.loads(pickle.dumps(first))
    assert len(reads) == 1
    assert load(TriangleMesh(EGG.vertices * 2, EGG.faces)) != first


def test_a_mesh_that_other_code_prepared_is_not_taken_from_the_cache(load, tmp_path, monkeypatch):
    older = shutil.copytree(cache.SOURCES[0], tmp_path / "older" / "rock")
    (older / "formats" / "gltf.py").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(cache, "SOURCES", (older, *cache.SOURCES[1:]))
        patch.setattr(prepare, "read_mesh", lambda _: TriangleMesh(EGG.vertices * 2, EGG.faces))
        assert bounds(load(EGG)) != STOOD
    assert bounds(load(EGG)) == STOOD


def test_a_damaged_or_unwritable_cache_changes_nothing(load, own_cache):
    first = load(EGG)
    (entry,) = own_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:500])
    assert load(EGG) == first
    entry.unlink()
    own_cache.rmdir()
    own_cache.write_text("in the way")
    assert load(EGG) == first


def test_the_cache_keeps_only_so_many(load, own_cache, monkeypatch):
    monkeypatch.setattr(cache, "KEPT", 2)
    for scale in (1, 2, 3):
        load(EGG, keys=f"scale = {scale}")
    assert len(list(own_cache.iterdir())) == 2


def test_the_documented_examples_are_walls(tmp_path):
    page = (ROOT / "docs" / "rock.md").read_text(encoding="utf-8")
    scanned, generated = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    lying = (EGG.vertices * 1000)[:, [0, 2, 1]] * (1, 1, -1)
    write_mesh(tmp_path / "boulder.obj", TriangleMesh(lying, EGG.faces))
    assert bounds(parse_wall(scanned, str(tmp_path / "wall.toml"))) == STOOD
    assert parse_wall(generated + REST).rocks
