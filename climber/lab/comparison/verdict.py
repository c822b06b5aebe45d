"""A comparison as text. A case's faults come from its measures, never from its name."""

import math
from collections.abc import Iterator

from climber.base.terms import TICK
from climber.lab.comparison.case import Case
from climber.lab.comparison.columns import columns_for
from climber.lab.measures import ARRIVED, command_spans
from climber.lab.scenario import Scenario

MOST_JITTER = 0.005  # m
MOST_TILT = 5.0  # degrees
LEAST_CARRIED = 0.9  # of the weight
LEAST_GIVE = 0.5  # of the way that the shove would carry a free body in one tick


def faults(case: Case, cases: list[Case]) -> Iterator[str]:
    """The ways in which one of the cases does not move as a climber would."""
    measures = case.measures

    def over(name: str, limit: float) -> bool:
        return measures[name] is not None and measures[name] > limit

    if case.trajectory.events["stuck"]:
        yield "gets stuck"
    if measures["outcome"] == "fell":
        yield "falls"
    elif not measures["topped"] and any(other.measures["topped"] for other in cases):
        yield "does not top"
    if measures["arrived"] is not None and measures["arrival"] is None:
        yield "never arrives"
    if over("overshoot", ARRIVED):
        yield f"overshoots by {1e3 * measures['overshoot']:.0f} mm"
    if over("jitter", MOST_JITTER):
        yield f"keeps moving by {1e3 * measures['jitter']:.0f} mm"
    if over("sag", ARRIVED):
        yield f"sags by {1e3 * measures['sag']:.0f} mm"
    if over("tilt", MOST_TILT):
        yield f"tilts by {measures['tilt']:.0f} degrees"
    if measures["shove"] is not None and measures["shove"] < LEAST_GIVE * case.free_shove_distance:
        yield "ignores a shove"
    elif measures["shove"] is not None and measures["recovery"] is None:
        yield "does not recover from a shove"
    # A body in the air is not carried either, and nor is one that the on-foot motor moves.
    carried = measures["carried"]
    if case.trajectory.climbing.all() and carried is not None and carried < LEAST_CARRIED:
        yield f"floats, with {carried:z.0%} of its weight on the holds"


def as_text(scenario: Scenario, cases: list[Case]) -> str:
    """The printed result: what was run, the table, and each case's faults."""
    columns = [["", "", *(case.label for case in cases)]]
    columns += [[each.heading, each.unit, *map(each.text, cases)] for each in columns_for(cases)]
    widths = [max(map(len, column)) for column in columns]
    lines = [_summary(scenario, cases), ""]
    for label, *cells in zip(*columns, strict=True):
        lines.append("  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
    lines.append("")
    found = ["; ".join(faults(case, cases)) for case in cases]
    for case, wrong in zip(cases, found, strict=True):
        lines.append(f"{case.label:{widths[0]}}  {wrong or 'no fault'}")
    sound = [case for case, wrong in zip(cases, found, strict=True) if not wrong]
    if len(sound) == 1 < len(cases):
        lines += ["", f"Only {sound[0].label} has no fault{_merits(sound[0])}."]
    return "\n".join(lines)


def _summary(scenario: Scenario, cases: list[Case]) -> str:
    longest = max(cases, key=lambda case: case.trajectory.last.tick).trajectory
    spans = list(command_spans(longest))
    shifts = [span for span in spans if any(span.command.shift)]
    pushes = [span for span in spans if any(span.command.push)]
    parts = [f"{scenario.wall.name}, for {longest.last.t:.1f} s"]
    if len(shifts) == 1:
        size = math.hypot(*shifts[0].command.shift)
        parts.append(f"the targets move {size:.2g} m at {shifts[0].start * TICK:.1f} s")
    elif shifts:
        parts.append(f"the figures of movement are medians over {len(shifts)} shifts")
    if len(pushes) == 1:
        size = math.hypot(*pushes[0].command.push)
        parts.append(f"a shove of {size:.4g} N s comes at {pushes[0].start * TICK:.1f} s")
    return "; ".join(parts) + "."


def _merits(case: Case) -> str:
    """A clause that lists what a faultless case does well, if that is two things or more."""
    measures = case.measures
    merits = {
        "tops": measures["topped"],
        "arrives and stays": measures["arrival"] is not None,
        "gives to a shove and recovers": measures["recovery"] is not None,
        "carries its own weight": case.trajectory.climbing.all(),
    }
    *most, last = [merit for merit, holds in merits.items() if holds] or [""]
    return f": it {', '.join(most)}, and {last}" if most else ""
