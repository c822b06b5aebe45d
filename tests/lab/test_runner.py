import os
import shutil
import sys
import time

import pytest

from climber import InputError
from climber.jobs.batch import Batch, WorkerOptions
from climber.jobs.journal import Journal
from climber.jobs.task import Job
from samples import ROOT

IDENTITY = {"its task": "squares"}
JOURNAL = ROOT / "tests" / "fixtures" / "journal-v1.jsonl"


class Squares:
    """A task that has nothing to do with climbing, and misbehaves on request."""

    def prepare(self):
        pass

    def __call__(self, job):
        print("noise that must not reach the pipe")
        if job.get("does") == "raise":
            raise ValueError("no\ngood")
        if job.get("does") == "exit":
            sys.exit(3)
        if job.get("does") == "hang":
            time.sleep(600)
        if job.get("does") == "die":
            os._exit(7)
        if "die once" in job and not os.path.exists(job["die once"]):  # noqa: PTH110
            os.mkdir(job["die once"])  # noqa: PTH102
            os._exit(7)
        return {"square": job["n"] ** 2}


def do(path, jobs, /, task=None, **worker_options):
    with (
        Journal(path, IDENTITY) as journal,
        Batch(
            task or Squares(), journal, WorkerOptions(progress=False, **worker_options), len(jobs)
        ) as batch,
    ):
        batch.run(Job(key, {"n": key} | job) for key, job in enumerate(jobs))
        return batch, [
            journal[key].error or journal[key].result["square"] for key in range(len(jobs))
        ]


def test_a_job_that_fails_or_kills_its_process_costs_only_itself(tmp_path):
    jobs = [{"does": "raise"}, {"does": "die"}, {}, {"die once": str(tmp_path / "died")}]
    batch, results = do(tmp_path / "j", [*jobs, {"does": "exit"}, {}], jobs=2)
    died = "its process died 3 times, with exit status 7"
    assert results == ["ValueError: no good", died, 4, 9, "SystemExit: 3", 25]
    assert batch.failed == 3
    assert (tmp_path / "died").exists()


def test_a_job_that_hangs_is_stopped_at_the_time_limit(tmp_path):
    _, results = do(tmp_path / "j", [{"does": "hang"}, {}], jobs=1, timeout=2)
    assert results == ["stopped at the time limit of 2 s", 1]


def test_a_task_that_cannot_get_ready_stops_the_batch_and_leaves_no_rows(tmp_path):
    class Unready(Squares):
        def prepare(self):
            raise ImportError("no such library")

    with pytest.raises(InputError, match="could not start: ImportError: no such library"):
        do(tmp_path / "j", [{}, {}], Unready(), jobs=1)
    assert len((tmp_path / "j").read_bytes().splitlines()) == 1


def test_a_stored_journal_is_taken_up_and_its_errors_are_retried_only_on_request(tmp_path):
    path = shutil.copy(JOURNAL, tmp_path / "j")
    with path.open("ab") as file:
        file.write(b'\0\0\0\n{"key": 1, "job": {"n": 1}, "result": {"squ')
    batch, results = do(path, [{}] * 3)
    assert (batch.resumed, batch.done, results) == (2, 1, ["ValueError: zero", 1, 4])
    batch, results = do(path, [{}] * 3, retry=True)
    assert (batch.resumed, batch.done, results) == (2, 1, [0, 1, 4])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("squares", "cubes", "different batch, which differs in its task"),
        ('"format": 1', '"format": 2', "needs a newer Climber"),
        ('{"format"', "[", "not a batch's journal"),
    ],
)
def test_another_journal_is_refused_and_left_as_it_was(old, new, cause, tmp_path):
    text = JOURNAL.read_text("utf-8").replace(old, new)
    (tmp_path / "j").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        Journal(tmp_path / "j", IDENTITY)
    assert (tmp_path / "j").read_text("utf-8") == text


def test_two_batches_cannot_share_a_journal(tmp_path):
    with Journal(tmp_path / "j", IDENTITY), pytest.raises(InputError, match="another batch is run"):
        Journal(tmp_path / "j", IDENTITY)
