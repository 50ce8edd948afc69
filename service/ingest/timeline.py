"""Where each of a feed's frames belongs in its game. Nothing else judges a frame's time.

in step   A frame that is later than the last, by under an hour, is taken. Any other starts a doubt.
in doubt  Frames that follow on from the doubted one are held. Any other ends the doubt, and the held
          ones are refused. When enough are held, or no more can be waited for, they are all taken or all
          refused, by what the period and the clock say.
"""

import math

from msgspec import Struct

from weakside.feeds.protocol import Frame, Refusal
from weakside.service.game_log.base import GameRecord, Jump

MAX_JUMP_SECONDS = 3600.0
ANOTHER_DAY_SECONDS = 6 * 3600.0  # no game pauses for so long
UNIX_SECONDS = 1e9  # Unix time is past this, so a jump as large is a change of origin
NEXT_FRAME_SECONDS = 1.0  # the slowest feeds run at 2 Hz
LONGEST_STEP = 1000 * NEXT_FRAME_SECONDS  # time may turn out to be in milliseconds
FINE_UNITS = (1e6, 1e9)  # in a second. A game's first frames may show that it is timed in one of these
MAX_TIME = 1e19  # past Unix time in nanoseconds
FRAMES_TO_BELIEVE = 50
FEWEST_TO_BELIEVE = 3  # from a feed that is slow, or waits for its acks
FRAMES_TO_TAKE_BACK = 250  # after a jump, in which it can still turn out to have been a mistake
FRAMES_TO_SETTLE = 5  # jumps closer together than this are one
RESENT_TO_KNOW_A_FEED = 25
CLOCK_WOBBLE_SECONDS = 2.0  # by which a clock goes back after a whistle
CLOCK_PUT_BACK_SECONDS = 30.0  # and by which the referees may put it back

ANOTHER_ID = "feed a new game under another id, or delete the stored one first"


class Stretch(Struct, gc=False):
    """Frames to store, in order of time, and the timeline as they leave it."""

    frames: list[Frame]
    jump: Jump | None
    shift: float | None
    second: float
    clocks: tuple[int | None, float | None]


class Timeline:
    """Is told of each frame, and keeps its decisions in order until they are asked for."""

    def __init__(self, record: GameRecord) -> None:
        progress = record.progress
        self.last = -math.inf if progress.time is None else progress.time
        self._count, self._jump, self._shift = progress.frames, progress.jump, progress.shift
        self._second = progress.second
        self._period, self._clock = progress.clocks
        self._note_clocks(progress.period, progress.game_clock)
        self._age = record.age
        self._joined = not progress.frames  # this connection is known to be feeding this game
        self._resent = 0  # frames in a row
        self._strayed = False  # since the last of them, a run of frames was refused as old
        self._held: list[Frame] = []
        self._after_held: list[Stretch | Refusal] = []
        self._doubted, self._agreeing = math.nan, 0  # a doubt goes on after its first frames are refused
        self._pace = math.nan  # the step between its last two
        self._taken: list[Frame] = []
        self._decisions: list[Stretch | Refusal] = []

    @property
    def held(self) -> int:
        return len(self._held)

    def may_have(self, frame: Frame) -> bool:
        """Whether the log could hold this frame. Only after time has gone back can it hold a later one."""
        return frame.time <= self.last or (self._shift is not None and not self._joined)

    def comes_next(self, frame: Frame) -> bool:
        """Whether this frame is new and leaves no doubt, so that `place` would just take it."""
        soon = 0 < frame.time - self.last <= NEXT_FRAME_SECONDS * self._second
        return soon and self._joined and not self._agreeing and frame.time < MAX_TIME

    def take_next(self, frame: Frame) -> Stretch:
        self._take(frame)
        return self._stretch()

    def decisions(self) -> list[Stretch | Refusal]:
        self._close_stretch()
        decisions, self._decisions = self._decisions, []
        return decisions

    def resent(self) -> None:
        """A frame came that the log already has."""
        self._end_doubt()
        self._resent, self._strayed = self._resent + 1, False

    def place(self, frame: Frame) -> None:
        """A frame came that the log does not have."""
        time, step = frame.time, self._since(self.last, frame.time)
        self._pace = self._since(self._doubted, time)
        follows_doubt = 0 < self._pace <= (FINE_UNITS[-1] if self._count == 1 else LONGEST_STEP)
        if abs(time) >= MAX_TIME:
            self.refuse(Refusal("time_jump", "time is too large to be in seconds", "time", time))
        elif self._in_step(time) and not (follows_doubt and self._outweighs(time)):
            self._end_doubt()
            if self._joined or not self._is_another_game(frame, step):
                self._take(frame)
            else:
                self._refuse_game(frame)
        else:
            if not follows_doubt:
                self._end_doubt()
            self._held.append(frame)
            self._doubted, self._agreeing = time, self._agreeing + 1
            if len(self._held) >= FRAMES_TO_BELIEVE:
                self.settle()

    def refuse(self, refusal: Refusal) -> None:
        self._close_stretch()
        (self._after_held if self._held else self._decisions).append(refusal)

    def settle(self) -> None:
        """Decide on the held frames now."""
        if not self._held:
            return
        first, period = self._held[0], self._held[0].period or 0
        if self._count == 1 and self._agreeing >= FEWEST_TO_BELIEVE and self._pace > LONGEST_STEP:
            self._second = FINE_UNITS[self._pace > FINE_UNITS[0]]
        step = self._since(self.last, first.time)
        clock_goes_on = self._clock_went_back(first) <= CLOCK_WOBBLE_SECONDS
        opens_connection = not (self._joined or self._resent) and first.game_clock is not None
        lone_is_enough = opens_connection or period > (self._period or math.inf)
        if self._agreeing < FEWEST_TO_BELIEVE and not lone_is_enough:
            self._refuse_held()
        elif self._in_gap(first.time) and clock_goes_on:  # the last jump was a mistake
            self._take_held(self._shift or 0.0)
        elif self._is_another_game(first, step):
            self._refuse_game(first)
        elif step > 0:
            later = first.time > self.last + (self._shift or 0.0)  # than the events, with no shift
            self._take_held(0.0 if self._shift and later else self._shift)
        elif clock_goes_on:  # time has started again
            self._take_held((self._shift or 0.0) + self.last - first.time + NEXT_FRAME_SECONDS * self._second)
        else:
            self._refuse_held()
            self._strayed = True

    def _since(self, earlier: float, time: float) -> float:
        return (time - earlier) / self._second

    def _in_step(self, time: float) -> bool:
        step = self._since(self.last, time)
        if 0 < step <= NEXT_FRAME_SECONDS or not self._count:
            return True
        in_milliseconds = self.last < time / 1000 <= self.last + NEXT_FRAME_SECONDS
        return 0 < step <= MAX_JUMP_SECONDS and not in_milliseconds

    def _outweighs(self, time: float) -> bool:
        """Whether a frame that follows both the last one taken and the held ones belongs with the held."""
        closely = self._pace <= max(NEXT_FRAME_SECONDS, self._since(self.last, time))
        return closely and len(self._held) >= FEWEST_TO_BELIEVE and not self._resent

    def _in_gap(self, time: float) -> bool:
        if (jump := self._jump) is None or not jump.before < time < jump.after:
            return False
        return self._count - jump.frames <= (FRAMES_TO_TAKE_BACK if jump.frames else 1)

    def _clock_went_back(self, frame: Frame) -> float:
        """By how many seconds, within a period; infinite between periods, and 0 if that is not known."""
        if frame.period and frame.period != self._period:
            return math.copysign(math.inf, (self._period or 0) - frame.period)
        if frame.game_clock is None or self._clock is None:
            return 0.0
        # Between periods a clock is often set before the period is changed.
        in_a_break = self._clock < 1 and (frame.period != 1 or self._joined or frame.time > self.last)
        return 0.0 if in_a_break else frame.game_clock - self._clock

    def _is_another_game(self, frame: Frame, step: float) -> bool:
        """The less is known of a connection, the more closely its first new frame must carry the game on."""
        back = self._clock_went_back(frame)
        if self._joined:
            return back > CLOCK_PUT_BACK_SECONDS
        if self._strayed:  # it began like this game, and never came back to it
            return step > 0 or back <= CLOCK_WOBBLE_SECONDS
        if self._resent >= RESENT_TO_KNOW_A_FEED or (self._resent and 0 < step <= NEXT_FRAME_SECONDS):
            return False
        if self._age > ANOTHER_DAY_SECONDS:
            return True
        if 0 < step <= MAX_JUMP_SECONDS:
            # Unix time shows that this is the same night, when a warm-up's clock is set for the tip-off.
            unix = self._since(0, self.last) > UNIX_SECONDS
            return back == math.inf if unix else back > CLOCK_PUT_BACK_SECONDS
        periods_on = int(frame.period) - self._period if frame.period and self._period else None
        if periods_on is None and None in (frame.game_clock, self._clock):  # only time can tell
            return not 0 < step <= ANOTHER_DAY_SECONDS
        goes_straight_on = back >= -CLOCK_PUT_BACK_SECONDS or periods_on == 1
        another_day = ANOTHER_DAY_SECONDS < step < UNIX_SECONDS and not goes_straight_on
        return back > CLOCK_WOBBLE_SECONDS or another_day

    def _take(self, frame: Frame) -> None:
        jump = self._jump
        if self._since(self.last, frame.time) > NEXT_FRAME_SECONDS and not (
            jump and jump.frames and self._count - jump.frames < FRAMES_TO_SETTLE
        ):
            self._jump = Jump(max(self.last, -MAX_TIME), frame.time, self._count)
        self.last, self._count, self._joined, self._resent = frame.time, self._count + 1, True, 0
        self._note_clocks(frame.standing()[0], frame.game_clock)
        self._taken.append(frame)

    def _note_clocks(self, period: int | None, clock: float | None) -> None:
        if period and period != self._period:
            self._period, self._clock = period, None
        if clock is not None:
            self._clock = clock

    def _take_held(self, shift: float | None) -> None:
        held, self._shift = self._let_go(), shift
        if held[0].time <= self.last:
            self._jump = None
        for frame in held:
            self._take(frame)
        self._end_doubt()

    def _refuse_held(self) -> None:
        refusals = []
        for frame in self._held:
            if frame.time <= self.last:
                problem = "time_order", f"time must increase, and the last frame's was {self.last}"
            else:
                problem = "time_jump", f"time jumps from {self.last}; it must be in seconds"
            refusals.append(Refusal(*problem, "time", frame.time))
        self._let_go(*refusals)

    def _let_go(self, *refusals: Refusal) -> list[Frame]:
        self._close_stretch()
        self._decisions += [*refusals, *self._after_held]
        held, self._held, self._after_held = self._held, [], []
        return held

    def _refuse_game(self, frame: Frame) -> None:
        stored = _describe(self.last, self._period, self._clock)
        sent = _describe(frame.time, frame.standing()[0], frame.game_clock)
        ago = f", {self._age / 3600:.0f} hours ago" if self._age > ANOTHER_DAY_SECONDS else ""
        message = f"the game stored under this id stopped at {stored}{ago}, and {sent} does not carry it on"
        self._let_go(Refusal("wrong_game", f"{message}: {ANOTHER_ID}"))

    def _end_doubt(self) -> None:
        if self._agreeing:
            self._refuse_held()
            self._doubted, self._agreeing = math.nan, 0

    def _close_stretch(self) -> None:
        if self._taken:
            self._decisions.append(self._stretch())

    def _stretch(self) -> Stretch:
        frames, self._taken = self._taken, []
        return Stretch(frames, self._jump, self._shift, self._second, (self._period, self._clock))


def _describe(time: float, period: int | None, clock: float | None) -> str:
    known = [f"period {period}"] * bool(period) + ([] if clock is None else [f"clock {clock:.0f}"])
    return f"time {time:.2f}" + (f" ({', '.join(known)})" if known else "")
