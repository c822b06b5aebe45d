"""A model player on a mountain. It has no script: it reads the rock, and clicks with its hands."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Array, Vector
from climber.base.vectors import vector
from climber.control.drive.grip_budget import expected_capacity
from climber.levels.checkpoints import Checkpoints
from climber.levels.playtest.errors import KEY_DELAY, REACTION, HumanErrors
from climber.levels.playtest.model_player import MOST_TRIES
from climber.levels.playtest.on_the_wall import FailedTryError, WallPlayer
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.simulation import Simulation
from climber.solver import mountain as ascent
from climber.wall.contact_site import on_rock
from climber.wall.mountain.ledges import BREAK, line_x
from climber.wall.mountain.plan import Line, Pitch

EASIEST_FIRST = ("slab", "wall", "corner", "crack", "roof")
# Where it likes a hand's next hold.
RISE = 0.27  # m above the other hand
ASIDE = 0.22  # m to the hand's own side of the line
UNDER_HIP = 0.5  # m, and where it likes a foot's
FOOT_ASIDE = 0.12
SPOT = 0.07  # m between the places round there that it looks at
_SPOTS = sorted(SPOT * np.array(list(np.ndindex(11, 11))) - 5 * SPOT, key=np.linalg.norm)
STANDING_BACK = 0.5  # m from the rock, where its line of sight begins
FAILURE_COST = 0.1  # m of reach, for each time that a place has let it down
PULLED_UP = np.array([0.0, -1.0, 0.8])  # from a hold to the body later on: right, up and out
GOOD_GRIP = 1.3  # body weights, past which a better hold is not worth a longer reach
GRIP_WORTH = 0.6  # m of that, for each body weight
RUN_OUT = 4.0  # m above the last protection, from which it places a piece
TIRED = 0.3  # of a reserve, under which it looks for a rest
MOST_MISSES = 8  # with no new high point, after which it gives up the try
MOST_MANTLE = 8 * TICKS_PER_SECOND


class PitchClimbed(NamedTuple):
    """How one pitch went."""

    line: Line
    is_topped: bool
    failures: list[tuple[str | None, str]]  # the clip that each went back to, and what went wrong


class MountainPlayer:
    """After a fall it goes back to the last clip, as the game offers."""

    def __init__(self, simulation: Simulation, seed: int, *, rests: bool = True) -> None:
        self._simulation = simulation
        self._errors = HumanErrors(seed)
        self._rests = rests
        self._player = self._new_player()
        self._failed: list[Vector] = []  # places that a hand did not get to, or came off
        self.checkpoints = Checkpoints()

    @property
    def frame(self) -> Frame:
        return self._simulation.frame

    def ascend(self) -> Iterator[PitchClimbed]:
        """Take the easier line of each pitch, as far as the flag or a pitch that stops it."""
        wall = self._simulation.wall
        assert wall.mountain
        assert wall.goal
        first = wall.mountain.pitch_at(float(self.frame.com[2]))
        for pitch in wall.mountain.pitches[first.number - 1 :]:
            line = min(pitch.lines, key=lambda each: EASIEST_FIRST.index(each.kind))
            yield (climbed := self.climb(pitch, line))
            if not climbed.is_topped:
                return
        self._walk_to(*wall.goal.at[:2])

    def climb(self, pitch: Pitch, line: Line) -> PitchClimbed:
        """Climb until it stands on the next ledge, or has used up its tries from one clip."""
        failures: list[tuple[str | None, str]] = []
        while sum(clip == self.checkpoints.bolt for clip, _ in failures) < MOST_TRIES:
            try:
                self._try(pitch, line)
            except FailedTryError as error:
                failures.append((self.checkpoints.bolt, f"At {self.frame.com[2]:.1f} m: {error}"))
                self.checkpoints.go_back(self._simulation)
                self._player = self._new_player()
            else:
                return PitchClimbed(line, True, failures)
        return PitchClimbed(line, False, failures)

    def _walk_to(self, x: float, y: float) -> None:
        """Walk in from the edge, and then along the ledge."""
        for goal in ((float(self.frame.com[0]), y), (x, y)):
            for _ in range(ascent.MOST_WALK):
                east, north = goal - self.frame.com[:2]
                if math.hypot(east, north) < ascent.ARRIVED or self.frame.outcome == "topped":
                    break
                heading = math.degrees(math.atan2(-east, north)) + self._errors.look()
                self._player.step(Command(look=(heading, 0), move=(0, ascent.WALKING)))
            self._player.step(Command(move=(0, 0)))
            self._player.wait(self._errors.delay(REACTION))

    def _new_player(self) -> WallPlayer:
        simulation = self._simulation
        return WallPlayer(simulation, self._errors, lambda: self.checkpoints.watch(simulation))

    def _try(self, pitch: Pitch, line: Line) -> None:
        self._player.follow(Command(assist=True))
        if self.frame.state == "ground":
            self._pull_on(line.x, pitch.y - ascent.STAND_OFF)
        highest, misses = 0.0, 0
        while not (self.frame.can_mantle and self._hands().min() > pitch.high - RISE):
            is_stuck = misses > 1 and all(self.frame.holds[:2])
            if is_stuck or not any(self.frame.holds[2:]):
                self._move_a_foot()
            self._move_a_hand(pitch, line)
            self._protect()
            if self.frame.least_reserve < TIRED:
                self._rest(2 * TIRED)
            height = float(self._hands().sum())
            highest, misses = (height, 0) if height > highest + SPOT else (highest, misses + 1)
            if misses > MOST_MISSES:
                raise FailedTryError("It saw no way on.")
        self._mantle(pitch)

    def _hands(self) -> Array:
        """The heights of the hands."""
        return self.frame.tips[:2, 2]

    def _pull_on(self, x: float, y: float) -> None:
        player = self._player
        if self._rests:
            player.wait(ascent.MOST_REST, lambda: self.frame.least_reserve > ascent.RESTED)
        self._walk_to(x, y)
        player.step(Command(look=(self._errors.look(), 0), move=(0, ascent.WALKING / 2)))
        player.wait(self._errors.delay(KEY_DELAY))
        player.step(Command(move=(0, 0)))
        player.press(Command(pull_on=True))
        player.wait(ascent.MOST_PULL, lambda: all(self.frame.holds[:2]))

    def _move_a_hand(self, pitch: Pitch, line: Line) -> None:
        """Move a free hand, or else the lower. One that does not get there stays free."""
        frame = self.frame
        if frame.state != "climb" or not any(frame.holds[:2]):
            raise FailedTryError("The climber came off.")
        hand = min(HANDS, key=lambda each: (bool(frame.holds[each]), frame.tips[each, 2]))
        other = frame.tips[1 - hand]
        height = min(other[2] + RISE * bool(frame.holds[hand]), pitch.high - BREAK[0])
        section = next((each for each in line.sections if height < each.high), line.sections[-1])
        aside = ASIDE * (2 * hand - 1) * (section.kind != "crack")
        self._send(hand, (line_x(line, section, height) + aside, height))

    def _move_a_foot(self) -> None:
        """Step up with a free foot, or else the lower, as the assist has not."""
        frame = self.frame
        foot = min(FEET, key=lambda each: (bool(frame.holds[each]), frame.tips[each, 2]))
        x, _, z = frame.keyjoints[foot].tolist()
        self._send(foot, (x + FOOT_ASIDE * (2 * (foot % 2) - 1), z - UNDER_HIP))

    def _send(self, limb: int, liked: tuple[float, float]) -> None:
        """Click on the best hold near a place, which is given as across and up."""
        held = [vector(self.frame.tips[hand]) for hand in HANDS if hand != limb]
        place = self._best_hold(limb, liked)
        try:
            self._player.follow(Command(reach={LIMBS[limb]: place}))
        except FailedTryError:
            if not (self.frame.state == "climb" and any(self.frame.holds[:2])):
                self._failed += [place, *held]
                raise
        if not self.frame.holds[limb]:
            self._failed.append(place)

    def _best_hold(self, limb: int, liked: tuple[float, float]) -> Vector:
        """Move the cursor outward from that place, and read the grip that it shows."""
        frame = self.frame
        (rock,) = self._simulation.wall.rocks
        _, up, out = frame.face
        root = frame.keyjoints[limb]
        middle = root + np.array([liked[0] - root[0], 0, 0]) + up * (liked[1] - root[2]) / up[2]
        least, best = math.inf, None
        for offset in _SPOTS:
            if math.hypot(*offset) > least:
                break
            origin = middle + offset @ frame.face[:2] + out * STANDING_BACK
            if not (hit := rock.cast(origin, -out, 3 * STANDING_BACK)):
                continue
            point = vector(origin - hit[0] * out)
            cost = math.hypot(*offset) + GRIP_WORTH * max(GOOD_GRIP - self._grip(limb, point), 0.0)
            cost += FAILURE_COST * sum(math.dist(point, each) < 2 * SPOT for each in self._failed)
            is_gain = not frame.holds[limb] or point[2] > frame.tips[limb, 2] + SPOT
            if cost < least and is_gain:
                least, best = cost, point
        if best is None:
            raise FailedTryError("It saw no hold.")
        return best

    def _grip(self, limb: int, point: Vector) -> float:
        """Body weights, from where the body is or will be, whichever is less."""
        (rock,) = self._simulation.wall.rocks
        if not (site := on_rock(rock, np.array(point), foot=limb in FEET)):
            return 0.0
        grip = self._simulation.settings.grips.on(limb, site)
        lines = [self.frame.com - point]
        if limb in HANDS:
            lines.append(PULLED_UP @ self.frame.face)
        return min(expected_capacity(grip, line, pulling=limb in HANDS) for line in lines)

    def _protect(self) -> None:
        rope = self.frame.rope
        assert rope
        bolts = self._simulation.wall.bolts
        last = rope.clip_point(rope.clipped[-1], bolts)[2] if rope.clipped else 0.0
        is_run_out = rope.can_place and self.frame.com[2] - last > RUN_OUT
        if (rope.in_reach or is_run_out) and all(self.frame.holds[:2]):
            self._player.follow(Command(clip=True))

    def _rest(self, enough: float) -> None:
        """Stand with the hips in, for as long as that gives anything back."""
        if not (self._rests and all(self.frame.holds)) or self.frame.least_reserve > enough:
            return
        self._player.follow(Command(shift=ascent.HIPS_IN))
        self._player.wait(ascent.PAUSE)
        before = 0.0
        while before + ascent.LEAST_GAIN < self.frame.least_reserve < enough:
            before = self.frame.least_reserve
            self._player.wait(TICKS_PER_SECOND)

    def _mantle(self, pitch: Pitch) -> None:
        player = self._player
        player.wait(TICKS_PER_SECOND)
        self._rest(ascent.MANTLING_RESERVE)
        player.follow(Command(move=(0, 1), jump=True))
        player.wait(MOST_MANTLE, lambda: self.frame.state == "ground")
        player.follow(Command(move=(0, 0)))
        if not (self.frame.state == "ground" and self.frame.com[2] > pitch.high):
            raise FailedTryError("The mantle did not go.")
