"""The page of climber run --report, in a real browser."""

import dataclasses
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from lab.browser import chromium
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from climber import Simulation, load_wall
from climber.lab.report import charts
from climber.lab.report.log import MOST_PICTURES, RunLog
from samples import ROOT, edited

NAME = "<script>document.title='ran'</script> =1+1 $\\x$ &amp; 壁"
HOLD = "</table><img src=x onerror=alert(1)>"


def test_the_page_stands_alone_plays_and_keeps_a_users_text_as_text(tmp_path):
    text = edited(ROOT / "walls" / "ladder.toml", '"Ladder"', json.dumps(NAME))
    text = text.replace('"l7"', json.dumps(HOLD)).replace("A vertical wall", "<b>Bold</b>")
    (tmp_path / "wall.toml").write_text(text, encoding="utf-8")
    (tmp_path / "s.jsonl").write_text(
        json.dumps({"t": 0, "reach": "left_hand", "hold": HOLD}), "utf-8"
    )
    arguments = "run wall.toml --script s.jsonl --seconds 0.8 --report out.html --json"
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "climber", *arguments.split()]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path, env=env))

    with chromium() as browser:

        def find(selector):
            return browser.find_element(By.CSS_SELECTOR, selector)

        def each(selector, expression):
            found = f"[...document.querySelectorAll(arguments[0])].map((e) => {expression})"
            return browser.execute_script(f"return {found}", selector)

        browser.get((tmp_path / result["report"]).as_uri())
        assert browser.title.startswith(NAME)
        assert find("h1").text == NAME
        assert find("header p").text.startswith("<b>Bold</b>")
        assert HOLD in each("#events td", "e.textContent")
        assert len(each("script", "1")) == 1
        assert all(each("[src], [href]", "(e.src || e.href).startsWith('data:')"))

        assert each("section:has(.chart)", "e.id") == [
            "joules",
            "account",
            "loads",
            "forearms",
            "muscles",
        ]
        assert all(width > 500 for width in each(".chart img", "e.naturalWidth"))
        assert each("#totals td", "e.textContent")[1] == f"{result['energy']['muscle_work']:.1f}"

        seen = set()
        WebDriverWait(browser, 30, 0.05).until(
            lambda _: seen.add(find("#picture").get_attribute("src")) or len(seen) > 3
        )
        chart = find("#joules .chart")
        across = charts.LEFT + (charts.RIGHT - charts.LEFT) * 0.55 - 0.5
        click = ActionChains(browser).move_to_element_with_offset
        click(chart, round(across * chart.size["width"]), 0).click().perform()
        assert (find("#clock").text, find("#play").text) == ("0.40 s", "Play")
        cursor = (find("#joules i").rect["x"] - chart.rect["x"]) / chart.size["width"]
        assert cursor == pytest.approx((charts.LEFT + charts.RIGHT) / 2, abs=0.005)
        WebDriverWait(browser, 30).until(lambda _: each("#picture", "e.naturalWidth") == [400])
        assert browser.get_log("browser") == []


def test_a_long_run_keeps_few_pictures_and_its_plots_keep_the_peaks():
    with Simulation(load_wall("ladder")) as simulation:
        frame = simulation.frame
    log = RunLog()
    for tick in range(5001):
        loads = frame.loads + (tick == 1234)
        log.add(dataclasses.replace(frame, tick=tick, t=tick / 60, loads=loads))
    ticks = [each.tick for each in log.frames]
    assert MOST_PICTURES / 2 < len(ticks) <= MOST_PICTURES + 1
    assert (ticks[0], ticks[-1], len(set(np.diff(ticks[:-1])))) == (0, 5000, 1)
    peaks = charts._binned(log, log.series("loads"), np.max)
    assert len(peaks) <= charts.MOST_POINTS
    assert peaks.max() == frame.loads.max() + 1
