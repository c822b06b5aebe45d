from climber.render.quality import LEVELS, QualityGovernor

COSTS = dict(zip(LEVELS, (2.0, 1.0, 0.85, 0.7, 0.5), strict=True))


def play(governor, seconds, usual):
    """Each frame's quality, on a machine that takes ``usual`` seconds for one at medium."""
    names = []
    while seconds > 0:
        names.append(governor.quality.name)
        governor.record_frame(frame := usual * COSTS[governor.quality])
        seconds -= frame
    return names


def test_a_slow_machine_soon_gets_the_best_quality_that_makes_thirty_frames_a_second():
    governor = QualityGovernor(LEVELS[0])
    play(governor, 2.5, 0.04)
    assert set(play(governor, 60, 0.04)) == {"lower"}


def test_quality_comes_back_after_a_busy_spell_but_no_higher_than_it_began():
    governor = QualityGovernor(LEVELS[1])
    assert play(governor, 5, 0.2)[-1] == "lowest"
    assert play(governor, 30, 0.005)[-1] == "medium"


def test_a_stall_or_a_chosen_quality_changes_nothing():
    governor = QualityGovernor(LEVELS[1])
    play(governor, 0.3, 0.02)
    governor.record_frame(3.0)
    assert set(play(governor, 5, 0.02)) == {"medium"}
    assert set(play(QualityGovernor(LEVELS[0], fixed=True), 20, 0.2)) == {"high"}


def test_a_step_up_that_keeps_failing_is_tried_less_and_less():
    governor = QualityGovernor(LEVELS[0])
    play(governor, 120, 0.018)
    assert play(governor, 120, 0.018).count("high") < 40
