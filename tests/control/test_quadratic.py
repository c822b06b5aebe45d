import daqp
import numpy as np
import pytest
from monkey import random_commands
from scenes import climber, ladder

from climber.control.whole_body.qp import UNBOUNDED, Program, begin, minimise


def plain(program):
    """The Hessian, the gradient, whole rows, and the upper and lower bounds."""
    size, count = program.size, program.count
    rows = program.rows[:count].copy()
    for row, start in zip(rows, program.starts[:count], strict=True):
        if start >= 0:
            row[4:] = 0
            row[:] = np.roll(row, start)
    upper = np.triu(program.hessian[:size, :size])
    return (
        upper + np.triu(upper, 1).T,
        program.gradient[:size].copy(),
        rows[:, :size].copy(),
        np.append(program.most[:size], program.upper[:count]),
        np.append(program.least[:size], program.lower[:count]),
    )


def check_against_daqp(program):
    """Returns how many bounds are in force."""
    hessian, gradient, rows, upper, lower = plain(program)
    ours = program.solution[: program.size]
    values = np.append(ours, rows @ ours)
    assert (values <= upper + 1e-7).all()
    assert (values >= lower - 1e-7).all()
    theirs, _, status, _ = daqp.solve(hessian, gradient, rows, upper, lower, primal_tol=1e-9)
    if status > 0:
        cost, least = (x @ hessian @ x / 2 + gradient @ x for x in (ours, theirs))
        assert cost <= least + 1e-6 * abs(least) + 1e-9
    return (np.minimum(upper - values, values - lower) < 1e-7).sum() * (status > 0)


@pytest.mark.parametrize("size", [1, 4, 12, 28])
def test_random_programs_are_solved_as_daqp_solves_them(size):
    rng, program, in_force = np.random.default_rng(size), Program(), []
    for _ in range(100):
        begin(program, size)
        root, count = rng.normal(size=(size + 2, size)), rng.integers(60)
        program.hessian[:size, :size] = root.T @ root
        program.gradient[:size] = rng.normal(0, 10, size)
        program.most[:size] = rng.choice([0, 0.3, UNBOUNDED], size)
        rows = rng.normal(size=(count + 1, size))
        program.rows[:count, :size] = rows[rng.integers(count + 1, size=count)]  # some twice
        program.count, program.starts[:count] = count, -1
        program.upper[:count] = rng.uniform(0, 1, count)
        program.lower[:count] = rng.choice([0, -0.5, -UNBOUNDED], count, p=[0.1, 0.4, 0.5])
        minimise(program)
        in_force.append(check_against_daqp(program))
    assert np.median(in_force) >= size / 2


def test_a_wild_climbs_programs_are_solved_as_daqp_solves_them():
    sim = climber(ladder(30, hands=10, feet=6, rungs=18))
    commands, stance, in_force = random_commands(sim, seed=3), sim._stance, []
    for _ in range(900):
        if sim.step(next(commands)).state != "climb":
            sim.reset()
            continue
        in_force.append(check_against_daqp(stance.wish.program))  # of the effort
        stance.move_limbs()
        in_force.append(check_against_daqp(stance.wish.program))  # of a motion
    assert np.count_nonzero(in_force) > 200
