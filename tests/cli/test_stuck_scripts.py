"""A script that waits for a move that cannot end, as each command shows it."""

import json
import re

import pytest

from climber import lab

CAUSE = r"Line 2: The left hand came \d+ cm short of hold 'l14'\."


@pytest.fixture(autouse=True)
def _script(tmp_path):
    lines = [{"wait": 0, "assist": True}, {"wait": 0.1, "reach": "left_hand", "hold": "l14"}]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, lines)), "utf-8")


def test_a_run_and_its_replay_say_when_and_why(command):
    status, out, _ = command("run ladder --script s.jsonl --record r")
    headline, _, *earlier, event = out.partition("\n\n")[0].splitlines()
    assert any("Blocked. The left hand is" in line for line in earlier)
    assert status == 0
    assert re.fullmatch(r"Ladder: unfinished after .*; the script got stuck", headline)
    seconds, detail = re.fullmatch(rf"  ([\d.]+) s  Stuck\. ({CAUSE})", event).groups()

    status, out, _ = command("replay r --verify")
    assert status == 0
    assert out.splitlines()[1] == f"  The script got stuck at {seconds} s. {detail}"
    stuck = json.loads(command("replay r --json")[1])["takes"][0]["stuck"]
    assert (f"{stuck['t']:.2f}", stuck["limb"], stuck["hold"]) == (seconds, "left_hand", "l14")


def test_a_report_says_so_in_its_header(command, tmp_path):
    (tmp_path / "s.jsonl").write_text(
        '{"wait": 0, "reach": "left_hand", "at": [0, -3, 2]}', "utf-8"
    )
    assert command("run ladder --script s.jsonl --seconds 0.1 --report r.html")[0] == 0
    header = (tmp_path / "r.html").read_text("utf-8").partition("</header>")[0]
    assert "The script got stuck at 0.02 s. Line 1: The left hand " in header


def test_a_comparison_counts_it_as_a_fault(tmp_path):
    (row,) = lab.compare(cases=[{}], script=tmp_path / "s.jsonl").rows
    assert row["faults"].startswith("gets stuck")
