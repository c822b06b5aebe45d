"""Converts between an ape index, which is fingertip span less height, and the arms' stretch."""

from functools import lru_cache

from climber.base.errors import located
from climber.body.links import merge_links, reference_body
from climber.body.model_file import text_of
from climber.body.profiles import extra_height

# Metres from a hand's tip to the ends of its fingers, in the reference body.
PAST_PADS = 0.012
PAST_KNUCKLE = 0.094


def ape_index_of(height: float, build: str, span: float, file: str = "human") -> float:
    """In metres, of a body at a size."""
    with located(file):
        body = merge_links(text_of(file), build, span)
    left, right = (body.origin(body.keyjoint(hand)) for hand in range(2))
    arm = left[2] - body.point("left_hand_tip")[2]
    fingers = PAST_PADS if "left_knuckle" in body.places else PAST_KNUCKLE
    scale = height / (reference_body().height + extra_height(build))
    across = (right[0] - left[0] + 2 * arm) * height / body.height
    return float(across + 2 * fingers * scale - height)


@lru_cache(maxsize=32)
def span_for(ape_index: float, height: float, build: str, file: str = "human") -> float:
    """The setting ``body.span`` that gives an ape index."""
    usual, longer = (ape_index_of(height, build, span, file) for span in (1.0, 1.1))
    return 1 + 0.1 * (ape_index - usual) / (longer - usual)
