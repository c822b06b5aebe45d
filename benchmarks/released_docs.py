"""Runs the examples and commands in a release's docs against this working tree.

python benchmarks/released_docs.py [--revision REV] [PAGE ...]

From the revision's README, docs/*.md and examples/ it takes each Python block, each line of a shell
block, and each ``climber ...`` in running text. Each page runs in order in a scratch folder of its
own, with stand-ins for the files that it only names. A synopsis, such as ``climber run WALL``, is
checked against ``--help``. A command that opens a window runs under Xvfb until it has drawn for a
while, and is then interrupted. Whatever is shortened or skipped is listed with the reason.
"""

import argparse
import importlib.util
import itertools
import json
import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from app.desktop import x_server  # noqa: E402

RELEASE = "aa3532a"
PATIENCE = 900  # s for one example, which may have to compile the simulation
WINDOW_CPU_SECONDS = 2.5  # that a command must survive once its window is open,
WINDOW_SECONDS = 12.0  # or this long, if it is mostly idle
INTERRUPTED = 128 + signal.SIGINT

SKIPPED = {
    r"^(pip|apt-get) ": "it installs software",
    r"^python (play|run_tests)\.py": "it installs software; tests/test_first_start.py covers it",
    r"^python docs/images/": "it rewrites a picture in the checkout",
    r"^dask |--scheduler ": "it needs a cluster; tests/lab/test_cluster.py covers it",
    r"^climber bench --long": "it compiles afresh and simulates an hour",
}
# Only what takes minutes: a pattern, its replacement, and what that changes.
SHORTENED = [
    (
        r"1:32:11:log(.*)0:1:6",
        r"1:32:2:log\g<1>0:1:2 --seconds 1",
        "12 runs of 1 s, not 198",
    ),
    (r"--bisect drive.budget=1:24:log", r"\g<0> --tolerance 24", "only the two ends"),
    (
        r"sweep F\.toml",
        r"sweep shown.toml --seeds 1 --set drive.cancel_share=0.2 --tolerance 12",
        "the page's sweep file, with 4 short searches, not 72",
    ),
    (r"^climber bench$", r"\g<0> --rounds 1", "1 round, not 5"),
    (r"(budget_study|custom_law)\.py$", r"\g<0> --quick", "the example's own short form"),
    (r"train_agent\.py", r"\g<0> --steps 64 --episodes 2 --seconds 2", "64 steps, not 5,120"),
    (r"^climber generate .*", r"\g<0> --seconds 150", "a time limit of 150 s"),
    (r'generate\("6A", seed=3', r"\g<0>, seconds=150", "generate has 150 s"),
]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$|`(climber [^`]+)`", re.MULTILINE | re.DOTALL)
_PLACEHOLDER = re.compile(r"\[|\b(WALL|NAME|FILE|DIR|F|G)\b")


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def released_pages(revision):
    """The text of each page and example, by its path."""
    names = git("ls-tree", "-r", "--name-only", revision, "README.md", "docs", "examples").split()
    wanted = (name for name in names if re.fullmatch(r"(docs/)?[^/]+\.md|examples/.+\.py", name))
    return {name: git("show", f"{revision}:{name}") for name in wanted}


def examples_in(name, text):
    """Each example's kind and its text. Commands in running text come after the blocks."""
    if name.endswith(".py"):
        docstring = text.split('"""')[1]
        return [("sh", line) for line in re.findall(r"(?m)^(?:python|climber|pip) .*", docstring)]
    blocks = []
    inline = []
    for language, block, span in _BLOCK.findall(text):
        if language == "python":
            blocks.append(("python", block))
        elif language == "sh":
            lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in block.splitlines())
            blocks += [("sh", line) for line in lines if line]
        elif span:
            inline.append(("inline", " ".join(span.split()).replace("COMMAND", "run")))
    return blocks + inline


def write_inputs(folder, pages, page):
    """The files that the page's commands read: those that the docs show, or stand-ins."""
    shutil.copytree(ROOT / "walls", folder / "walls")
    (folder / "examples").mkdir()
    for name, text in pages.items():
        if name.startswith("examples/"):
            (folder / name).write_text(text, "utf-8")
    for language, block, _ in _BLOCK.findall(pages[page]):
        if language == "python" and "@lab.law" in block:
            (folder / "my_law.py").write_text(block, "utf-8")
        if language == "toml" and "\nwalls = " in block:
            (folder / "shown.toml").write_text(block, "utf-8")
    write_board_stand_ins(folder)
    if "friend.replay" in pages[page]:
        line = "climber run dyno --script walls/dyno.jsonl --record friend.replay"
        subprocess.run(argv_of(line), cwd=folder, check=True, capture_output=True)


def write_board_stand_ins(folder):
    holds = ("F5", "J8", "I11", "G13", "E15", "E18")
    moves = [{"description": at, "isStart": at == "F5", "isEnd": at == "E18"} for at in holds]
    problem = {"name": "Stand-in", "grade": "6B+", "isBenchmark": True, "moves": moves}
    (folder / "problems.json").write_text(json.dumps([problem]), "utf-8")

    problems = [
        {"grade": "6B+", "start": ["F5"], "middle": [f"{low}9", f"{high}13"], "finish": ["F18"]}
        for low, high in itertools.product("ABCDEFGHIJK", repeat=2)
    ]
    benchmarks = [each | {"benchmark": True} for each in problems[:105]]
    for name, listed in (("benchmarks.jsonl", benchmarks), ("usergraded.jsonl", problems[105:])):
        (folder / name).write_text("\n".join(map(json.dumps, listed)), "utf-8")
    (folder / "holds.csv").write_text("position,left_ease,right_ease\nF5,6,4\nF18,5,5\n", "utf-8")

    holes = [(1, "5,1", 28, 16), (2, "3,9", 20, 48), (3, "7,15", 36, 72), (4, "9,33", 44, 144)]
    tables = {
        "holes(id, name, x, y)": holes,
        "placements(id, layout_id, hole_id)": [(hole, 1, hole) for hole, *_ in holes],
        "layouts(id, name)": [(1, "Kilter Board Original")],
        "placement_roles(id, name)": [(12, "start"), (13, "middle"), (14, "finish"), (15, "foot")],
        "difficulty_grades(difficulty, boulder_name)": [(18, "6b/V4")],
        "climbs(uuid, layout_id, name, angle, frames, is_draft, is_listed)": [
            ("a", 1, "Crimp line", 45, "p1r15p2r12p3r13p4r14", 0, 1)
        ],
        "climb_stats(climb_uuid, angle, display_difficulty, benchmark_difficulty, "
        "ascensionist_count)": [("a", 45, 18.0, None, 5)],
    }
    with closing(sqlite3.connect(folder / "kilter.db")) as database, database:
        for table, rows in tables.items():
            database.execute(f"CREATE TABLE {table}")
            marks = ",".join("?" * len(rows[0]))
            database.executemany(f"INSERT INTO {table.partition('(')[0]} VALUES ({marks})", rows)


def argv_of(line):
    program, *arguments = shlex.split(line)
    return [sys.executable, *{"climber": ["-m", "climber"], "python": []}[program], *arguments]


def opens_window(line):
    is_viewer = line.startswith("climber replay ") and not re.search("--(out|verify|record)", line)
    return is_viewer or line.startswith(("climber play", "climber edit"))


def why_skipped(kind, text):
    if kind == "python":
        return None
    if "train_agent" in text and not importlib.util.find_spec("stable_baselines3"):
        return "it needs the 'learn' extra"
    if opens_window(text) and "DISPLAY" not in os.environ and not is_synopsis(kind, text):
        return "it needs Xvfb and xdotool"
    return next((why for pattern, why in SKIPPED.items() if re.search(pattern, text)), None)


def is_synopsis(kind, text):
    """Whether it only names a command or its options, as ``climber solve WALL`` does."""
    is_bare = len(text.split()) == 2 and text != "climber walls"  # which needs no arguments
    return kind == "inline" and (is_bare or bool(_PLACEHOLDER.search(text)))


@cache
def help_of(command):
    done = subprocess.run(argv_of(f"climber {command} --help"), capture_output=True, text=True)
    return "" if done.returncode else done.stdout


def check_synopsis(text):
    """What is wrong with it, or an empty string."""
    if not (shown := help_of(text.split()[1])):
        return "there is no such command"
    missing = set(re.findall(r"--[\w-]+", text)) - set(re.findall(r"--[\w-]+", shown))
    return f"--help lacks {', '.join(sorted(missing))}" if missing else ""


def run(argv, folder, in_window):
    """What went wrong, or an empty string."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        with psutil.Popen(argv, cwd=folder, stdout=log, stderr=log) as process:
            try:
                if in_window:
                    interrupt_once_drawing(process)
                status = process.wait(PATIENCE)
            except psutil.TimeoutExpired:
                process.kill()
                status = "none, as it was stopped at the time limit"
        log.seek(0)
        output = log.read()
    if status == (INTERRUPTED if in_window else 0) and "Traceback" not in output:
        return ""
    return f"exit status {status}\n{output[-2000:]}"


def interrupt_once_drawing(process):
    def wait_until(condition, seconds):
        deadline = time.monotonic() + seconds
        while process.poll() is None and time.monotonic() < deadline:
            if condition():
                return True
            time.sleep(0.3)
        return False

    def cpu_seconds():
        return sum(process.cpu_times()[:2])

    find = ["xdotool", "search", "--onlyvisible", "--name", "Climber"]
    if wait_until(lambda: subprocess.run(find, capture_output=True).stdout, PATIENCE):
        opened = cpu_seconds()
        wait_until(lambda: cpu_seconds() > opened + WINDOW_CPU_SECONDS, WINDOW_SECONDS)
        if process.poll() is None:
            process.send_signal(signal.SIGINT)


def try_example(kind, text, folder):
    """Its verdict, and a note."""
    if why := why_skipped(kind, text):
        return "skipped", why
    notes = []
    for pattern, replacement, note in SHORTENED:
        text, count = re.subn(pattern, replacement, text)
        notes += [note] * count
    if is_synopsis(kind, text):
        fault = check_synopsis(text)
        return ("FAILED", fault) if fault else ("synopsis", "")
    if kind == "python":
        fault = run([sys.executable, "-c", text], folder, in_window=False)
    else:
        fault = run(argv_of(text), folder, opens_window(text))
    if fault:
        return "FAILED", fault
    return ("shortened", "; ".join(notes)) if notes else ("ran", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pages", metavar="PAGE", nargs="*", help="such as docs/lab.md")
    parser.add_argument("--revision", default=RELEASE, help="(default: %(default)s)")
    options = parser.parse_args()
    pages = released_pages(options.revision)
    if unknown := set(options.pages) - set(pages):
        parser.error(f"{options.revision} has no {min(unknown)}")

    verdicts = Counter()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["PYTHONPATH"] = str(ROOT)
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            os.environ.pop(name, None)
        if shutil.which("Xvfb") and shutil.which("xdotool"):
            os.environ["DISPLAY"] = stack.enter_context(x_server())
        signal.signal(signal.SIGINT, signal.default_int_handler)  # or a child may ignore it
        for page in options.pages or pages:
            if not (examples := list(dict.fromkeys(examples_in(page, pages[page])))):
                continue
            print(f"\n{page}")
            folder = Path(tempfile.mkdtemp(dir=scratch))
            os.environ["CLIMBER_HOME"] = str(folder / "home")
            write_inputs(folder, pages, page)
            for kind, text in examples:
                verdict, note = try_example(kind, text, folder)
                verdicts[verdict] += 1
                title = f"Python, ending in {text.splitlines()[-1].strip()}"
                line = f"  {verdict:9}  {title if kind == 'python' else text}"
                print(f"{line}  ({note})" if note else line, flush=True)
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    sys.exit(1 if verdicts["FAILED"] else 0)


if __name__ == "__main__":
    main()
