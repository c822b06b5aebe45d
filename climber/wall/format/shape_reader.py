"""The parts of a wall file that are not rectangles: outlines, volumes and the photos on panels."""

from collections.abc import Collection, Iterable

import numpy as np

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.values import Number, Reference, Word, fold_id, identifier, show
from climber.wall.format.motion_reader import check_speed
from climber.wall.format.ranges import FRICTION, PANEL_SIZE, POSITION, TURN, check_on_panel
from climber.wall.format.rock_reader import file_path
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Outline, Panel, Photo, Volume, VolumeFace
from climber.wall.shapes import polygon
from climber.wall.shapes.volumes import VOLUME_SHAPES

MAX_CORNERS = 64
MAX_VOLUMES = 200
MAX_PHOTOS = 16

VOLUME_SIZE = Number(0.03, 5, "m")
PHOTO_SHARE = Number(-1, 2)  # a corner of the wall may be outside the picture
OFF_FACE = 0.002  # m, so that a hold on a volume is not taken to be inside it
LEAST_TURN = 1e-4  # at a corner of a photo's four points, as a share of their bounds' area


def outline(value: object) -> Outline:
    """Check a panel's corners. A last one that only repeats the first is dropped."""
    corners = _points(value, POSITION)
    if len(corners) > 1 and corners[0] == corners[-1]:
        corners = corners[:-1]
    if len(corners) > MAX_CORNERS:
        raise InputError(f"there are {len(corners)} corners, and the limit is {MAX_CORNERS}")
    polygon.check_simple(np.array(corners))
    for way, span in zip(("across", "up"), np.ptp(corners, axis=0).tolist(), strict=True):
        if not PANEL_SIZE.low <= round(span, 9) <= PANEL_SIZE.high:
            raise InputError(f"it spans {span:g} m {way}, and must span from {PANEL_SIZE}")
    return corners


def read_volume(table: Table, panel: Reference[Panel], taken: Iterable[str]) -> Volume:
    """``taken`` has the folded ids of the panels, which a trace could not tell from a volume's."""
    table.allow("id", "panel", "at", "shape", "size", "rotation", "friction")
    volume = Volume(
        id=table.need("id", identifier),
        panel=table.need("panel", panel),
        at=table.need("at", POSITION.pair),
        shape=table.need("shape", Word("shape", VOLUME_SHAPES)),
        size=table.need("size", VOLUME_SIZE.vector),
        rotation=table.get("rotation", TURN, 0.0),
        friction=table.get("friction", FRICTION, Volume.friction),
    )
    if fold_id(volume.id) in taken:
        raise table.error("id", f"duplicate id; there is already a panel or a block {volume.id!r}")
    check_on_panel(table, volume.panel, volume.at, volume.centre)
    if volume.panel.motion:
        check_speed(table, "size", volume.panel.motion, volume.vertices)
    return volume


def read_face(table: Table, volume: Reference[Volume]) -> VolumeFace:
    """The face that a hold's table names by its ``volume`` and ``face`` keys."""
    if "panel" in table:
        raise table.error("panel", "give either 'panel' or 'volume', not both")
    faces = table.need("volume", volume).faces
    return faces[table.need("face", Word("face", faces))]


def covered_hold(volumes: Collection[Volume], holds: Iterable[Hold]) -> tuple[Hold, Volume] | None:
    """A hold that is under a volume, where no limb could take it, and that volume."""
    listed = list(holds) if volumes else []
    points = np.reshape([hold.panel.point(*hold.at, OFF_FACE) for hold in listed], (-1, 3))
    for volume in volumes:
        near = np.flatnonzero(np.abs(points - volume.centre).max(1) < volume.extent.max())
        for index in near[volume.distances(points[near]) < 0].tolist():
            return listed[index], volume
    return None


def read_photos(top: Table, panel: Reference[Panel]) -> tuple[Photo, ...]:
    """No picture is opened here, so a wall whose photo is missing can still be climbed."""
    photos: dict[str, Photo] = {}
    for table in top.tables("photos", "photo", MAX_PHOTOS):
        table.allow("panel", "file", "on_panel", "in_photo")
        photo = Photo(
            table.need("panel", panel),
            table.need("file", file_path).as_posix(),
            table.need("on_panel", lambda value: four_corners(_points(value, POSITION))),
            table.need("in_photo", lambda value: four_corners(_points(value, PHOTO_SHARE))),
        )
        if photo.panel.is_block:
            raise table.error(
                "panel", f"{photo.panel.id!r} is a block, and a photo goes on a panel"
            )
        if photos.setdefault(photo.panel.id, photo) is not photo:
            raise table.error("panel", f"{photo.panel.id!r} already has a photo")
    return tuple(photos.values())


def four_corners(points: Outline) -> Outline:
    """Check the points that match a photo to a panel. Any others have no perspective between."""
    if len(points) != 4:
        raise InputError(f"needs 4 points, not {len(points)}")
    turns = polygon.turns(np.array(points))
    least = LEAST_TURN * np.ptp(points, axis=0).prod()
    if not ((turns > least).all() or (turns < -least).all()):
        raise InputError("the four points must go in order round a shape with no dent in it")
    return points


def _points(value: object, number: Number) -> Outline:
    if not isinstance(value, list) or not all(isinstance(each, list) for each in value):
        raise InputError(f"must be a list of points, such as [[0, 0], [1, 0]], not {show(value)}")
    return tuple(map(number.pair, value))
