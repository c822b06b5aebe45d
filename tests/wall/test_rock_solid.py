import pickle

import numpy as np
import pytest
import trimesh

from climber.physics.engine import bullet
from climber.physics.mesh_body import add_mesh
from climber.wall.rock.generator import Crag, generate
from climber.wall.rock.mesh import TriangleMesh
from climber.wall.rock.solid import Rock

POINTS = np.random.RandomState(0).uniform(-1.4, 1.4, (2000, 3))


def rock_of(shape):
    mesh = TriangleMesh(np.array(shape.vertices), np.array(shape.faces))
    return Rock("r", mesh, mesh)


def floor(cells):
    """Six metres square, at z = 0."""
    x, y = np.meshgrid(*[np.linspace(-3, 3, cells + 1)] * 2, indexing="ij")
    i = np.arange(x.size).reshape(x.shape)
    halves = (i[:-1, :-1], i[1:, :-1], i[1:, 1:]), (i[:-1, :-1], i[1:, 1:], i[:-1, 1:])
    faces = np.vstack([np.stack(half, axis=-1).reshape(-1, 3) for half in halves])
    return TriangleMesh(np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3), faces)


@pytest.fixture
def client():
    client = bullet.connect(bullet.DIRECT)
    yield client
    bullet.disconnect(client)


def test_distances_and_normals_near_a_ball_are_the_balls():
    which, distances, normals = rock_of(trimesh.creation.icosphere(4)).near(POINTS, 0.3)
    radii = np.linalg.norm(POINTS, axis=1)
    assert set(np.flatnonzero(abs(radii - 1) < 0.298)) <= set(which)
    assert abs(distances).max() <= 0.3
    assert distances == pytest.approx(radii[which] - 1, abs=0.002)
    assert normals == pytest.approx(POINTS[which] / radii[which, None], abs=0.05)


def test_a_sharp_spike_is_told_inside_from_out():
    spike = trimesh.creation.cone(0.4, 1.3, sections=3)
    which, distances, _ = rock_of(spike).near(POINTS, 9)
    heights = ((POINTS[:, None] - spike.triangles_center) * spike.face_normals).sum(axis=2)
    assert len(which) == len(POINTS)
    assert (distances < 0).any()
    assert np.array_equal(distances < 0, heights.max(axis=1) < 0)


def test_the_space_past_an_open_edge_is_not_inside():
    sheet = floor(10)
    points = np.array([(0.1, 0.2, -0.1), (3.1, 0.2, -0.1)])
    assert Rock("r", sheet, sheet).near(points, 0.3)[1] == pytest.approx([-0.1, 0.1 * 2**0.5])


def test_one_folded_triangle_does_not_put_the_air_above_it_inside():
    sheet = floor(100)
    sheet.faces[5050] = sheet.faces[5050, ::-1]
    above = sheet.vertices[sheet.faces[5050]].mean(axis=0) + np.array([0, 0, 0.1])
    _, (distance,), (normal,) = Rock("r", sheet, sheet).near(above[None], 0.3)
    assert (distance, *normal) == pytest.approx((0.1, 0, 0, 1))


def test_the_tree_finds_what_trying_every_triangle_does():
    mesh = generate(Crag(), 10_000)
    rock, corners = Rock("r", mesh, mesh), mesh.vertices[mesh.faces]
    for point in POINTS[:20] * 2 + (0, 1, 2):
        places = trimesh.triangles.closest_point(corners, np.tile(point, (len(corners), 1)))
        least = np.linalg.norm(places - point, axis=1).min()
        assert np.linalg.norm(rock.closest(point) - point) == pytest.approx(least, abs=1e-6)


def test_a_ray_meets_the_near_side_or_nothing():
    box, start = rock_of(trimesh.creation.box((2, 2, 2))), np.array([0.0, -5, 0])
    distance, normal = box.cast(start, np.array([0.0, 2, 0]))
    assert (distance, *normal) == pytest.approx((4, 0, -1, 0))
    assert box.cast(start, np.array([0.0, -1, 0])) is None
    assert box.cast(start, np.array([1.0, 1, 0])) is None


def test_rocks_are_equal_by_shape_and_pickle_without_their_trees():
    rock = rock_of(trimesh.creation.icosphere(3))
    size = len(pickle.dumps(rock))
    rock.near(POINTS, 0.3)
    assert len(pickle.dumps(rock)) == size
    assert pickle.loads(pickle.dumps(rock)) == rock
    assert rock != rock_of(trimesh.creation.icosphere(3, radius=1.01))


def test_the_engine_has_the_surface_where_the_rock_has_it(client, capfd):
    vertices, faces = generate(Crag(), 300_000)  # past the engine's limit for a list of vertices
    mesh = TriangleMesh(vertices + np.array([900, 0, 0]), faces)
    body, rock = add_mesh(client, *mesh), Rock("r", mesh, mesh)
    for x, _, z in POINTS[:20] + np.array([900, 0, 2]):
        ((hit, _, share, _, _),) = bullet.rayTest((x, -2, z), (x, 2, z), physicsClientId=client)
        distance, _ = rock.cast(np.array([x, -2, z]), np.array([0.0, 1, 0]))
        assert (hit, 4 * share) == (body, pytest.approx(distance, abs=0.002))
    assert capfd.readouterr() == ("", "")


def test_a_ball_slides_over_the_seams_of_a_flat_mesh(client):
    add_mesh(client, *floor(100))
    shape = bullet.createCollisionShape(bullet.GEOM_SPHERE, 0.03, physicsClientId=client)
    ball = bullet.createMultiBody(1, shape, basePosition=(-2, 0, 0.031), physicsClientId=client)
    bullet.changeDynamics(ball, -1, lateralFriction=0, linearDamping=0, physicsClientId=client)
    bullet.resetBaseVelocity(ball, (2, 0.3, 0), physicsClientId=client)
    bullet.setGravity(0, 0, -9.81, client)
    for _ in range(400):
        bullet.stepSimulation(client)
    assert bullet.getBaseVelocity(ball, client)[0] == pytest.approx((2, 0.3, 0), abs=0.02)
