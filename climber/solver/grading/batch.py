"""Grades many walls, on every core or on a cluster."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from climber.base.files.writing import make_folder
from climber.jobs.batch import Batch, WorkerOptions
from climber.jobs.existing_journal import must_set_aside, set_aside
from climber.jobs.fingerprint import fingerprint, urdf_digests
from climber.jobs.journal import Journal
from climber.jobs.task import Job, JsonObject
from climber.jobs.user_code import TaskWithUserCode
from climber.jobs.versions import versions
from climber.sim.settings import Settings
from climber.solver.grading.grader import UNSOLVED, Grade, grade
from climber.wall.model import Wall

JOURNAL = "grades.jsonl"
GRADING_CODE = ("solver",)  # what a grade depends on, besides the simulation
_PLAIN_FIELDS = (
    "solved",
    "difficulty",
    "fingers",
    "grade",
    "grade_low",
    "grade_high",
    "v_grade",
    "level",
    "reason",
    "crux",
    "limit",
    "searched_with",
    "seconds",
)


@dataclass(frozen=True)
class _Grading:
    """The task that a worker runs: it grades the wall that a job names."""

    walls: Sequence[Wall]
    settings: Settings
    seconds: float
    seed: int

    def prepare(self) -> None:
        from climber.sim.simulation import compile_simulation

        compile_simulation(self.settings.body)

    def __call__(self, job: JsonObject) -> JsonObject:
        wall = self.walls[job["wall"]]
        return as_record(grade(wall, self.settings, seconds=self.seconds, seed=self.seed))


def as_record(result: Grade) -> JsonObject:
    """A grade as JSON data, without its script."""
    record = {name: getattr(result, name) for name in _PLAIN_FIELDS}
    return record | {"needs": list(result.needs), "search_seconds": result.solution.seconds}


def with_every_key(record: JsonObject) -> JsonObject:
    """A job that failed has only its ``error``. This gives it the keys of a wall with no grade."""
    ungraded: JsonObject = {"solved": False, "difficulty": UNSOLVED, "needs": []}
    ungraded["reason"] = record.get("error")
    return dict.fromkeys((*_PLAIN_FIELDS, "search_seconds")) | ungraded | record


def grade_many(
    walls: Sequence[Wall],
    settings: Settings,
    seconds: float,
    seed: int,
    worker_options: WorkerOptions,
    folder: Path | None = None,
    force: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> list[JsonObject]:
    """Grade each wall, and return a record for each, with an ``error`` where that failed.

    With a folder, results are kept there as they come, and a second run does only what is left.
    """
    task = TaskWithUserCode(_Grading(walls, settings, seconds, seed), settings.user_code)
    identity = {
        "settings": settings.flat(),
        **{f"its {name}": mark for name, mark in urdf_digests([settings.body.model]).items()},
        "seconds": seconds,
        "seed": seed,
        "versions": versions(*GRADING_CODE),
        **{
            f"its {kind} {name}": fingerprint(each)
            for (kind, name), each in settings.user_code.items()
        },
    }
    jobs = [Job(i, {"wall": i, "digest": fingerprint(wall)}) for i, wall in enumerate(walls)]
    with ExitStack() as stack:
        if folder is None:
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        make_folder(folder)
        if must_set_aside(folder / JOURNAL, identity, force):
            set_aside(folder / JOURNAL, [folder / JOURNAL], tell)
        journal = stack.enter_context(Journal(folder / JOURNAL, identity))
        with Batch(task, journal, worker_options, len(jobs), GRADING_CODE) as batch:
            batch.run(jobs)
        entries = [journal[job.key] for job in jobs]
    return [{"error": entry.error} if entry.error else entry.result for entry in entries]
