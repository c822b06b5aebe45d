"""Puts the page together. Every text goes through ``escape``, whoever wrote it."""

import base64
import hashlib
import io
from collections.abc import Iterable
from html import escape
from importlib import resources
from pathlib import Path

from climber.base.files.writing import write_atomically
from climber.lab.report.charts import LEFT, RIGHT, bin_ticks, charts, time_span
from climber.lab.report.log import RunLog
from climber.render.export.video import pictures
from climber.sim.replay.recorder import environment
from climber.sim.settings import Settings
from climber.wall.model import Wall

PICTURE_SIZE = (400, 480)
QUALITY = 70  # of a picture, as WebP
MOST_EVENTS = 1000  # listed


def save_report(wall: Wall, settings: Settings, log: RunLog, path: Path) -> None:
    """Write the page of a run."""
    style = _asset("page.css")
    script = _asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += f"script-src 'sha256-{digest}'"
    name = escape(wall.name)
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{name}: a Climber report</title>
<style>{style}</style>
<header><h1>{name}</h1><p>{escape(wall.description)}</p>{_headline(log, settings)}
{_stuck_notice(log)}</header>
<main data-span="{time_span(log)!r}" data-left="{LEFT}" data-right="{RIGHT}">
<aside>{_animation(wall, log)}</aside>
<div>{_charts(log)}{_account(log)}{_events(log)}{_settings(settings)}</div>
</main>
<script>{script}</script>
</html>
"""
    write_atomically(path, page.encode(errors="replace"))


def _headline(log: RunLog, settings: Settings) -> str:
    first = log.frames[0]
    last = log.last
    kinds = [event.kind for _, event in log.events]
    facts = {
        "Outcome": f"{last.outcome}, seen" if last.seen else last.outcome,
        "Time": f"{last.t:.2f} s",
        "Height gained": f"{last.com[2] - first.com[2]:z.2f} m",
        "Grabs": kinds.count("grab"),
        "Slips": kinds.count("slip"),
        "Budgets spent": f"{last.energy.spent:,.0f} J",
        "Law": settings.drive.law,
        "Body": Path(settings.body.model).name,
    }
    items = (f"<div><dt>{key}<dd>{escape(str(value))}</div>" for key, value in facts.items())
    return f"<dl>{''.join(items)}</dl>"


def _stuck_notice(log: RunLog) -> str:
    return "".join(
        f'<p id="stuck">The script got stuck at {t:.2f} s. {escape(event.detail)}</p>'
        for t, event in log.events
        if event.kind == "stuck"
    )


def _animation(wall: Wall, log: RunLog) -> str:
    """The player's HTML. Its pictures are in a template, so that none is decoded early."""
    stills = []
    for picture, frame in pictures(wall, log.frames, PICTURE_SIZE):
        data = io.BytesIO()
        picture.save(data, "WEBP", quality=QUALITY, method=2)
        stills.append((frame.t, _inline("image/webp", data.getvalue())))
    reel = "\n".join(f'<img data-t="{t!r}" src="{source}" alt="">' for t, source in stills)
    width, height = PICTURE_SIZE
    return f"""<img id="picture" src="{stills[0][1]}" width="{width}" height="{height}"
 alt="The climb, animated">
<div id="controls"><button id="play" type="button">Play</button>
<input id="scrub" type="range" min="0" max="{len(stills) - 1}" value="0" aria-label="Time">
<output id="clock">0.00 s</output>
<select id="speed" aria-label="Speed"><option value="0.25">×0.25<option value="1" selected>×1
<option value="4">×4</select></div>
<p class="note">Click or drag on a plot to go to that moment.</p>
<template id="reel">{reel}</template>"""


def _charts(log: RunLog) -> str:
    sections = "".join(
        f'<section id="{name}"><h2>{escape(title)}</h2><p class="note">{escape(caption)}</p>'
        f'<div class="chart"><img src="{_inline("image/svg+xml", svg)}" alt="{escape(title)}"'
        ' draggable="false"><i></i></div></section>\n'
        for name, title, caption, svg in charts(log)
    )
    if (size := bin_ticks(log)) > 1:
        sections += f'<p class="note">A point is the mean of {size} ticks, or the peak load.</p>'
    return sections


def _account(log: RunLog) -> str:
    before, after = log.frames[0].energy, log.last.energy
    on_foot = {
        "of which the motor": after.motor_work,
        "of which jumps": after.jump_work,
        "of which landings": after.landing_work,
        "of which clings": after.cling_work,
    }
    entries = {
        "muscle work, net": after.muscle_work,
        "+ external work": after.external_work,
        **(on_foot if any(on_foot.values()) else {}),
        "− dissipated": after.dissipated,
        "+ residual": after.residual,
        "= potential gained": after.potential - before.potential,
        "+ kinetic gained": after.kinetic - before.kinetic,
    }
    table = _table(("", "joules"), ((name, f"{value:z,.1f}") for name, value in entries.items()))
    return f'<section id="totals"><h2>The account at the end</h2>{table}</section>'


def _events(log: RunLog) -> str:
    rows = (
        (f"{t:.2f}", event.kind, event.limb.replace("_", " "), event.hold, event.detail)
        for t, event in log.events[:MOST_EVENTS]
    )
    table = _table(("time (s)", "what", "limb", "hold", "why"), rows)
    count = len(log.events)
    title = f"Events ({count}" + (f", the first {MOST_EVENTS})" if count > MOST_EVENTS else ")")
    return f'<details id="events"><summary>{title}</summary>{table}</details>'


def _settings(settings: Settings) -> str:
    given = (row for row in settings.flat().items() if row[1] is not None)
    tables = _table(("setting", "value"), given) + _table(("made with", ""), environment().items())
    return f'<details id="settings"><summary>Settings and versions</summary>{tables}</details>'


def _table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}" for cell in head)]
    lines += ["".join(f"<td>{escape(str(cell))}" for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _inline(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _asset(name: str) -> str:
    return resources.files("climber.lab.report").joinpath(name).read_text(encoding="utf-8")
