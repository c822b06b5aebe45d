"""Checks that a route's start points and its finish height lie on its rock."""

from collections.abc import Mapping

import numpy as np

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.terms import Array, Vector
from climber.wall.contact_site import on_face
from climber.wall.model import Wall
from climber.wall.parts.holds import GRAB_RADIUS


class StartOffRockError(InputError):
    """A start point is in the air or in the rock. Finding a better one takes a simulation."""

    wall: Wall
    fault: str  # the message, without its advice


def check_route_on_rock(table: Table, wall: Wall) -> None:
    """Refuse a start off every surface, or a finish above the rock. ``table`` is the route's."""
    height = wall.route.finish_height
    top = max(rock.drawn.vertices[:, 2].max() for rock in wall.rocks)
    if height is not None and height > top and not wall.panels:
        raise table.error(
            "finish_height",
            f"{height:g} m is above the rock, whose top is at {top:.2f} m; "
            "if a scan should be taller, check its 'up' and 'units'",
        )
    if points_off_surface(wall):
        fault = str(table.error("start", f"a point must be within {GRAB_RADIUS:g} m of a surface"))
        error = StartOffRockError(f"{fault}; 'climber run' on this file lists places that hold")
        error.wall = wall
        error.fault = fault
        raise error


def points_off_surface(wall: Wall) -> dict[str, Array]:
    """The nearest place on a surface, for each limb whose start is too far from one."""
    points = {k: np.array(v) for k, v in wall.route.start.items() if not isinstance(v, str)}
    nearest = {limb: nearest_surface(wall, point) for limb, point in points.items()}
    return {k: v for k, v in nearest.items() if np.linalg.norm(v - points[k]) >= GRAB_RADIUS}


def nearest_surface(wall: Wall, point: Array) -> Array:
    """The nearest place on a rock, a panel or a volume."""
    places = [rock.closest(point) for rock in wall.rocks]
    places += [on_face(panel, point).point for panel in wall.faces]
    return min(places, key=lambda place: float(np.linalg.norm(place - point)))


def places_text(places: Mapping[str, Vector | Array]) -> str:
    """Each limb's point, as TOML to paste between the braces of ``start = { }``."""
    return ", ".join(
        f"{limb} = [{x:z.2f}, {y:z.2f}, {z:z.2f}]" for limb, (x, y, z) in places.items()
    )
