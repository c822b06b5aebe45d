"""Measures the sweep's figures in docs/lab.md. Each takes under a minute on an idle machine.

python benchmarks/sweep.py [throughput] [memory]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from climber import lab  # noqa: E402
from climber.sim.simulation import compile_simulation  # noqa: E402

CLIMBS = 40
SHORT_RUNS = ("--vary", "drive.budget=1:24:100", "--vary", "drive.cancel_share=0:1:100")
MILESTONES = (1_000, 5_000, 9_500)  # runs done
SAMPLE_SECONDS = 0.2


def throughput(folder):
    """Whole sweeps, from the call to the table, with the workers' start-up."""
    compile_simulation()
    rates, tables = {}, set()
    print("| processes | climbs of `ladder` a second | over one process |\n|---|---|---|")
    for jobs in (1, 2):
        vary, start = {"drive.budget": f"12:24:{CLIMBS}"}, time.perf_counter()
        done = lab.sweep("ladder", vary, out=folder / str(jobs), jobs=jobs, plot=[], progress=False)
        rates[jobs] = CLIMBS / (time.perf_counter() - start)
        tables.add(done.files[0].read_bytes())
        print(f"| {jobs} | {rates[jobs]:.2f} | {rates[jobs] / rates[1]:.2f} |", flush=True)
    if len(tables) > 1:
        sys.exit("the two sweeps gave different rows")


def memory(folder):
    """Resident memory through the command's 10,000 runs of 0.1 s, and as it writes their table."""
    command = [sys.executable, "-m", "climber", "sweep", "ladder", *SHORT_RUNS, "--seconds", "0.1"]
    command += ["--jobs", "2", "--plot", "none", "--out", str(folder)]
    print("| runs done | the command, MB | its larger worker, MB |\n|---|---|---|")
    waiting, done, read, peak = list(MILESTONES), -1, 0, 0.0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as sweep:
        while sweep.poll() is None:
            time.sleep(SAMPLE_SECONDS)
            with suppress(psutil.Error, FileNotFoundError):
                with (folder / "journal.jsonl").open("rb") as journal:
                    journal.seek(read)
                    done, read = done + journal.read().count(b"\n"), journal.tell()
                own, *workers = (p.memory_info().rss / 1e6 for p in (sweep, *sweep.children()))
                peak = max(peak, own)
                if waiting and workers and done >= waiting[0]:
                    print(f"| {waiting.pop(0):,} | {own:.1f} | {max(workers):.1f} |", flush=True)
    if sweep.returncode:
        sys.exit("the sweep failed")
    print(f"| {done:,}, and the table written | {peak:.1f} at most | |")


TABLES = {"throughput": throughput, "memory": memory}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"no table {min(unknown)!r}; choose from {', '.join(TABLES)}")
    for name in sys.argv[1:] or TABLES:
        print(f"\n{name}\n")
        with tempfile.TemporaryDirectory() as temporary:
            TABLES[name](Path(temporary))
