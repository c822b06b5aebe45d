import json
import sys
from functools import partial

import numpy as np
import pytest
from audit import ghost_force, residual_share, work_over_budget
from experiments import wait_for
from scenes import climber, column, ladder, play

from climber import InputError, Settings, Simulation, lab, load_wall
from climber.base.declarations import declaration_scope, named_by
from climber.energy.laws import BUILT_IN_LAWS, known_laws
from climber.jobs.background import BackgroundCall
from climber.jobs.fingerprint import fingerprint
from climber.jobs.user_code import TaskWithUserCode
from climber.sim.scripts.script import Script
from samples import ROOT

EXAMPLE = ROOT / "examples" / "custom_law.py"
NOTHING, STILL = np.zeros(4), np.zeros((4, 3))


def test_a_greedy_law_is_cut_to_its_budgets_and_moves_the_body_by_its_limbs_alone():
    lab.law(lambda state: 30 * state.offsets - state.velocities - lab.FALL, name="Greedy One")
    sim = climber(ladder(), drive__law="greedy-one", drive__budget=6)
    frames = [sim.frame, *play(sim, 1, shift=(0, 0.15, 0))]
    assert frames[-1].com[2] - frames[0].com[2] > 0.05
    assert (column(frames, "pursue") <= column(frames, "budget") + 1e-9).all()
    assert frames[1].pursue == pytest.approx(frames[1].budget)
    assert frames[-1].energy.external_work == pytest.approx(0, abs=1e-9)
    assert work_over_budget(frames) < 1.1
    assert ghost_force(frames, mass=70) < 0.02
    assert residual_share(frames) < 0.05


def test_a_law_that_pushes_from_outside_is_booked_as_external_work():
    lab.law(
        lambda s: 2 * s.offsets - s.velocities / 2 - lab.FALL, name="crane", delivery="keyjoints"
    )
    last = play(climber(ladder(), drive__law="crane"), 1, shift=(0, 0.15, 0))[-1]
    assert (last.energy.spent, last.energy.external_work > 50) == (0, True)


def test_a_law_may_do_its_own_accounts_and_cannot_spoil_what_it_is_told():
    @lab.law
    def vandal(state):
        cost, changes = state.shares.copy(), STILL - lab.FALL
        for array in state[:6]:
            array[:] = np.nan
        return lab.Drive(changes, cost, NOTHING)

    last = play(climber(ladder(), drive__law="vandal"), 0.1)[-1]
    assert last.cancel.tolist() == [0.2] * 4
    assert np.isfinite(last.com).all()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda state: state.offset, r"raised AttributeError: .*\(test_own_laws.py, line \d+\)"),
        (lambda: 0, "raised TypeError"),
        (lambda state: None, r"shape \(4, 3\), not None"),
        (lambda state: "up", "not 'up'"),
        (lambda state: [[1, 2], [3]], r"shape \(4, 3\), not \[\["),
        (lambda state: state.offsets.T, r"shape \(4, 3\), not \(3, 4\)"),
        (lambda state: STILL / [[1], [0], [1], [1]], "NaN or infinity .* right_shoulder"),
        (lambda state: STILL + 1e300, "asked for 1e\\+300 m/s"),
        (lambda state: lab.Drive(STILL, 0.0, NOTHING), r"cancel as an array of shape \(4,\)"),
        (lambda state: lab.Drive(STILL, NOTHING - 1, NOTHING), "less than no joules"),
        (lambda state: lab.Drive(STILL, NOTHING, state.budgets + 1), "at left_shoulder, whose"),
    ],
)
def test_a_bad_answer_names_the_law_and_the_cause(function, cause):
    lab.law(function, name="bad")
    with pytest.raises(InputError, match=f"^law 'bad' .*{cause}"):
        climber(ladder(), drive__law="bad").step()


def test_a_built_in_law_cannot_be_replaced_and_a_lambda_needs_a_name():
    with pytest.raises(InputError, match="built-in"):
        lab.law(lambda state: STILL, name="Joule")
    with pytest.raises(InputError, match="needs a name"):
        lab.law(lambda state: STILL)


def test_only_the_joule_law_is_compiled_and_no_table_of_laws_can_be_written_to():
    lab.law(lambda state: STILL, name="mine")
    assert list(known_laws()) == ["force", "core", "elastic", "reset", "joule", "mine"]
    assert [name for name, law in known_laws().items() if law.compiled] == ["joule"]
    for table in (BUILT_IN_LAWS, known_laws()):
        with pytest.raises(TypeError):
            table["joule"] = table["force"]


def test_a_scope_hides_earlier_laws_and_forgets_its_own_and_their_files(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    lab.law(lambda state: STILL, name="outer")
    for _ in range(2):
        with declaration_scope():
            lab.load_laws(EXAMPLE)
            first = known_laws()["damped"]
            lab.load_laws(EXAMPLE)
            assert known_laws()["damped"] is first
            assert "outer" not in known_laws()
    assert Settings().override({"drive.law": "outer"}).drive.law == "outer"
    with pytest.raises(InputError, match="unknown law 'damped'"):
        Settings().override({"drive.law": "damped"})


def test_the_example_law_tops_the_ladder_from_the_command_line(command):
    script = ROOT / "walls" / "ladder.jsonl"
    _, out, _ = command(
        "run ladder --set drive.law=damped --json --laws", EXAMPLE, "--script", script
    )
    result = json.loads(out)
    assert (result["outcome"], result["settings"]["drive.law"]) == ("topped", "damped")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = (", "laws.py, line 1: not valid Python"),
        ("print('hello')\nimport nowhere", "No module named 'nowhere' (laws.py, line 2)"),
        ("def forgotten(state): ...", "it declares no law"),
    ],
)
def test_a_bad_law_file_exits_2(source, cause, command, tmp_path):
    (tmp_path / "laws.py").write_text(source, "utf-8")
    status, out, err = command("run ladder --laws laws.py")
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("run ladder --config", 'drive.law = "evil.py"'),
        ("run ladder --config", 'drive.law = "evil:law"'),
        ("run ladder --config", 'laws = "evil.py"'),
        ("sweep", 'walls = ["ladder"]\nlaws = ["evil.py"]'),
        ("sweep", 'walls = ["ladder"]\nvary.drive.law = ["evil"]'),
        ("sweep", 'walls = ["ladder"]\nscheduler = "tcp://127.0.0.1:port"'),
        ("sweep", 'walls = ["ladder"]\nscript = "evil.py"'),
    ],
)
def test_a_data_file_cannot_bring_in_code(line, text, command, tmp_path):
    (tmp_path / "evil.py").write_text("open('ran', 'w').close()")
    (tmp_path / "theirs.toml").write_text(text, "utf-8")
    assert command(line, "theirs.toml")[0] == 2
    assert not (tmp_path / "ran").exists()


def test_a_fingerprint_follows_a_laws_constants_and_helpers_but_not_its_comments():
    def of(source):
        space = {"__name__": "mine"}
        exec(source, space)
        return fingerprint(space["law"])

    source = "import numpy\nK = numpy.ones(3)\ndef f(x): return 2 * x\ndef law(s): return K * f(s)"
    assert of("# A comment.\nOTHER = 1\n" + source) == of(source)
    assert len({of(source), of(source.replace("ones", "zeros")), of(source.replace("2", "3"))}) == 3


def test_each_job_gets_a_fresh_copy_of_its_laws_and_leaves_none_behind():
    class Counting:
        def __call__(self, job):
            lab.law(lambda state: STILL, name=job["declares"])
            calls = known_laws()["counter"].drive.function.keywords["calls"]
            calls.append(1)
            return {"laws": list(known_laws())[len(BUILT_IN_LAWS) :], "calls": len(calls)}

    lab.law(partial(lambda state, calls: STILL, calls=[]), name="counter")
    task = TaskWithUserCode(
        Counting(), named_by(("drive.law", name) for name in ("joule", "counter"))
    )
    for name in ("first", "second"):
        assert task({"declares": name}) == {"laws": ["counter", name], "calls": 1}
    assert list(known_laws())[len(BUILT_IN_LAWS) :] == ["counter"]


def test_a_background_call_can_simulate_under_the_law_that_its_settings_name():
    def first_tick(settings):
        with Simulation(load_wall("ladder"), settings) as simulation:
            return simulation.step().cancel.tolist()

    lab.law(lambda state: lab.Drive(STILL - lab.FALL, NOTHING + 0.125, NOTHING), name="mine")
    call = BackgroundCall(first_tick, Settings().override({"drive.law": "mine"}))
    wait_for(lambda: call.done)
    assert call.result() == [0.125] * 4


def test_a_sweep_may_replace_a_law_of_ones_own_that_its_script_names(tmp_path):
    lab.law(lambda state: STILL, name="mine")
    script = Script(changes={"drive.law": "mine"})
    usual = {"script": script, "seconds": 0.05, "out": tmp_path, "plot": [], "jobs": 1}
    assert lab.sweep("ladder", {"drive.law": ["joule"]}, **usual).outcomes == {"unfinished": 1}


def test_grading_runs_a_law_of_ones_own_in_its_workers(command, tmp_path):
    law = "from climber import lab\nlab.law(lambda state: 1 / 0, name='broken')"
    (tmp_path / "laws.py").write_text(law, "utf-8")
    _, _, err = command("grade ladder --laws laws.py --set drive.law=broken --jobs 1")
    assert "law 'broken' raised ZeroDivisionError" in err
