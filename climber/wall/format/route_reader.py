"""The tables of a wall file that say what to climb: ``[route]`` and ``[[problems]]``."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.terms import LIMBS, Vector
from climber.base.values import Number, Reference, Word, flag, fold_id, identifier, text
from climber.wall.format.course_reader import above_ground
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import OPEN_FEET, Problem, Route
from climber.wall.rules import check_limb_may_take

MAX_PROBLEMS = 2000

FINISH_HEIGHT = Number(0, 1000, "m")
FINISH_SECONDS = Number(0.5, 600, "s")
CHALK = Number(0, 1000, "dips")

_ROUTE_KEYS = (
    *("start", "finish", "finish_height", "finish_seconds", "top_out"),
    *("footless", "feet_on", "no_matching", "chalk"),
)


class RouteReader:
    """Reads the routes of one file, which refer to its panels and holds."""

    def __init__(self, panels: Mapping[str, Panel], holds: Mapping[str, Hold]) -> None:
        self._panel = Reference("panel", panels)
        self._hold = Reference("hold", holds)

    def route(self, top: Table, unfinished: bool) -> Route:
        """The wall's own route. An ``unfinished`` one may lack a start or a finish."""
        table = top.table("route")
        table.allow(*_ROUTE_KEYS)
        route = self._route(table, None)
        if unfinished:
            return route
        if not route.start and ("start" in table or "spawn" not in top):
            table.table("start")  # which says so if the key is missing
            raise table.error("start", "needs a hold or a point for at least one limb")
        if "finish" in table and not route.finish:
            raise table.error("finish", "needs at least one hold")
        if not (route.finish or "finish_height" in table or route.top_out or "goal" in top):
            raise table.error(None, "needs 'finish' holds, a 'finish_height' or 'top_out = true'")
        return route

    def problems(self, tables: list[Table]) -> tuple[Problem, ...]:
        """Any may lack a start or a finish, so that one half-set problem does not bar the rest."""
        problems: dict[str, Problem] = {}
        for table in tables:
            table.allow("name", "grade", "description", "holds", "feet", "open_feet", *_ROUTE_KEYS)
            name = table.need("name", identifier)
            table.label = f"problem {name!r}"
            if earlier := problems.get(fold_id(name)):
                raise table.error("name", f"there is already a problem {earlier.name!r}")
            problems[fold_id(name)] = self._problem(table, name)
        return tuple(problems.values())

    def _problem(self, table: Table, name: str) -> Problem:
        holds = table.get("holds", self._hold_ids, ())
        feet = table.get("feet", self._hold_ids, ())
        for_feet = frozenset(feet)
        if both := [id for id in holds if id in for_feet]:
            raise table.error("feet", f"hold {both[0]!r} is in 'holds' too, which feet may use")
        return Problem(
            name,
            holds,
            self._route(table, for_feet),
            feet,
            open_feet=table.get("open_feet", Word("choice", OPEN_FEET), ""),
            grade=table.get("grade", text, ""),
            description=table.get("description", text, ""),
            read_as=name,
        )

    def _route(self, table: Table, feet_only: frozenset[str] | None) -> Route:
        """A problem says which holds are ``feet_only``. With None, each hold says it itself."""
        rules = Route(
            footless=table.get("footless", flag, False),
            feet_on=table.get("feet_on", self._panel_ids, ()),
            no_matching=table.get("no_matching", flag, False),
            chalk=table.get("chalk", CHALK.whole, None),
        )

        def taken(limb: str, value: object) -> str:
            hold = self._hold(value)
            if feet_only is not None and hold.feet_only != (hold.id in feet_only):
                hold = replace(hold, feet_only=not hold.feet_only)
            return check_limb_may_take(hold, limb, rules).id

        def finish(value: object) -> tuple[str, ...]:
            return tuple(dict.fromkeys(taken(LIMBS[0], name) for name in _listed(value)))

        def place(limb: str, value: object) -> str | Vector:
            return above_ground(value) if isinstance(value, list) else taken(limb, value)

        start = {}
        if "start" in table:
            limbs = table.table("start")
            limbs.allow(*LIMBS)
            start = {
                limb: limbs.need(limb, partial(place, limb)) for limb in LIMBS if limb in limbs
            }
        return replace(
            rules,
            start=start,
            finish=table.get("finish", finish, ()),
            finish_seconds=table.get("finish_seconds", FINISH_SECONDS, Route.finish_seconds),
            finish_height=table.get("finish_height", FINISH_HEIGHT, None),
            top_out=table.get("top_out", flag, False),
        )

    def _hold_ids(self, value: object) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._hold(name).id for name in _listed(value)))

    def _panel_ids(self, value: object) -> tuple[str, ...]:
        if not (names := _listed(value)):
            raise InputError("needs at least one panel; for none, write 'footless = true'")
        return tuple(dict.fromkeys(self._panel(name).id for name in names))


def _listed(value: object) -> list[object]:
    """A list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]
