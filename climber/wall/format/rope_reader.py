"""The tables of a wall file that put the climber on a rope."""

from collections.abc import Mapping

from climber.base.files.toml_tables import Table
from climber.base.values import Number, Reference, Word, fold_id, identifier
from climber.wall.format.course_reader import above_ground
from climber.wall.format.ranges import POSITION, check_on_panel
from climber.wall.parts.bolts import CLIPPINGS, Bolt, Rope
from climber.wall.parts.panels import Panel

MAX_BOLTS = 200
SLACK = Number(0.1, 5, "m")
GEAR = Number(0, 50, "pieces")


def read_bolts(top: Table, panels: Mapping[str, Panel]) -> tuple[Bolt, ...]:
    bolts: dict[str, Bolt] = {}
    reference = Reference("panel", panels)
    for table in top.tables("bolts", "bolt", MAX_BOLTS):
        table.allow("id", "panel", "at")
        name = table.get("id", identifier, table.label)
        if fold_id(name) in bolts:
            raise table.error("id", f"duplicate id; there is already a bolt {name!r}")
        bolts[fold_id(name)] = _bolt(table, name, table.get("panel", reference, None))
    return tuple(bolts.values())


def read_rope(top: Table, bolts: tuple[Bolt, ...]) -> Rope:
    if "rope" not in top:
        return Rope()
    table = top.table("rope")
    table.allow("belay", "slack", "clipping", "gear")
    if not bolts:
        raise table.error(None, "a rope needs at least one [[bolts]] table")
    rope = Rope(
        table.get("belay", above_ground, None),
        table.get("slack", SLACK, Rope.slack),
        table.get("clipping", Word("way of clipping", CLIPPINGS), Rope.clipping),
        table.get("gear", GEAR.whole, Rope.gear),
    )
    if rope.gear and not rope.by_hand:
        raise table.error("gear", 'pieces are placed by hand, so it needs clipping = "hand"')
    return rope


def _bolt(table: Table, name: str, panel: Panel | None) -> Bolt:
    if panel is None:
        if len(table.need("at", lambda value: POSITION.several(value, 2, 3))) == 2:
            raise table.error("at", "needs a 'panel' to be on, or three numbers for a point")
        return Bolt(name, table.need("at", above_ground))
    if panel.motion:
        raise table.error("panel", f"{panel.id!r} moves, and a bolt must be on something still")
    bolt = Bolt(name, table.need("at", POSITION.pair), panel)
    check_on_panel(table, panel, bolt.at, bolt.point)
    return bolt
