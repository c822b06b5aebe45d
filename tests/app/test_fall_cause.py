"""What the game says after a fall."""

from dataclasses import replace

import pytest
from scenes import climber, ladder, play

from climber.app.play.fall_cause import FallCause
from climber.base.terms import Event
from climber.boards.geometry.moonboard import moonboard
from climber.boards.problem import Problem

BOTH_HANDS = ("left_hand", "right_hand")


def blamed(frames):
    cause = FallCause(frames[0])
    for frame in frames[1:]:
        cause.update(frame, frame.events)
    return cause.lines


def test_letting_go_with_the_last_hand_is_not_blamed_on_the_foot_that_follows():
    simulation = climber(ladder(hands=9, feet=5))
    frames = [simulation.frame, *play(simulation, 0.5, release=("left_hand",))]
    frames += play(simulation, 1, release=("right_hand",))
    frames.append(replace(frames[-1], events=(Event("slip", "left_foot", detail="Foot."),)))
    [line] = blamed(frames)
    assert line.startswith("You let go with your right hand while the left hand had no hold.")


@pytest.mark.parametrize(
    ("hold", "words"), [("r9", "Catch as the ring"), ("r12", "The dyno fell short.")]
)
def test_a_dyno_that_was_not_caught_is_told_from_one_that_was_too_short(hold, words):
    simulation = climber(ladder())
    goals = dict.fromkeys(BOTH_HANDS, hold)
    frames = [simulation.frame, *play(simulation, 1, dyno=goals, charge=True)]
    assert words in blamed(frames + play(simulation, 2, launch=True))[0]


def test_a_slip_names_the_muscles_that_were_tired(stance):
    tired = replace(stance, trunk_reserve=0.1)
    slips = tuple(Event("slip", hand, detail=f"{hand} went.") for hand in BOTH_HANDS)
    first, second = blamed([tired, replace(tired, events=slips)])
    assert first == "left_hand went."
    assert second.startswith("The trunk was down to")


@pytest.mark.parametrize(("seconds_before", "first"), [(1.0, "Foot."), (10.0, "Hand.")])
def test_a_foot_is_blamed_only_if_it_went_just_before_the_hands(stance, seconds_before, first):
    foot = replace(stance, events=(Event("slip", "left_foot", detail="Foot."),))
    slips = tuple(Event("slip", hand, detail="Hand.") for hand in BOTH_HANDS)
    assert blamed([stance, foot, replace(stance, t=seconds_before, events=slips)])[0] == first


def test_a_slip_names_the_joules_that_had_just_run_out(stance):
    spent = replace(stance, t=1.0, pursue=stance.budget * (0, 1, 0, 0))
    slips = tuple(Event("slip", hand, detail="Hand.") for hand in BOTH_HANDS)
    lines = blamed([stance, spent, replace(spent, t=1.1, events=slips)])
    assert lines[1].startswith("The right shoulder was out of joules.")


def test_a_foot_is_blamed_if_the_climber_had_long_been_standing_with_no_hands(stance):
    hands_off = replace(stance, events=tuple(Event("release", hand) for hand in BOTH_HANDS))
    slips = Event("slip", "left_foot", detail="First."), Event("slip", "right_foot", detail="Next.")
    assert blamed([stance, hands_off, replace(stance, t=5.0, events=slips)]) == ["First."]


def test_a_slip_on_a_board_is_told_without_the_id_of_its_foothold():
    wall = moonboard({}).wall(Problem("Trial", ("F6",), (), ("E18",)))
    frames = play(climber(wall), 1, push=(0.0, -250.0, 150.0))
    events = (event for frame in frames for event in frame.events)
    slip = next(event for event in events if event.kind == "slip" and "foot" in event.limb)
    assert " off the kickboard under " in slip.detail
    assert slip.hold not in slip.detail
