"""The body that the game gives a player who has changed some of its settings."""

from climber.app.climber_choice import changed_body
from climber.levels import level_named

ELITE = level_named("egyptian").settings.body


def test_a_change_is_made_to_the_levels_own_climber():
    body = changed_body(ELITE, {"body.load": 5})
    assert (body.profile, body.fingers, body.load) == ("elite_male", ELITE.fingers, 5)


def test_a_named_profile_takes_its_place_though_it_is_the_default():
    body = changed_body(ELITE, {"body.profile": "intermediate_male"})
    assert (body.profile, body.fingers < ELITE.fingers) == ("intermediate_male", True)
