"""Which of a feed's timestamps to believe. One wrong one must not silence the rest of the game."""

from weakside.service.game_log.base import Jump, Progress

MAX_TIME = 1e11  # Unix time in milliseconds is past this, and in seconds will not be for 3,000 years
MAX_JUMP_SECONDS = 3600.0
NEXT_FRAME_SECONDS = 1.0  # the slowest feeds run at 2 Hz
FRAMES_TO_BELIEVE_A_JUMP = 50
FRAMES_IN_DOUBT = 250  # after a jump, in which it can still turn out to have been a mistake
FRAMES_TO_SETTLE = 5  # jumps closer together than this are one

Problem = tuple[str, str, str]  # a refusal's code, message and field


class Timing:
    """A jump of under an hour is taken at once, since most are real. If frames then keep coming from inside
    the gap that it left, it was not, and the game goes back. Resent frames never fall in that gap."""

    def __init__(self, progress: Progress) -> None:
        self.count, self.jump = progress.frames, progress.jump
        self.last = self._resumed_at = -MAX_TIME if progress.time is None else progress.time
        self._doubted, self._agreeing = -MAX_TIME, 0

    def is_resent(self, time: float) -> bool:
        return self.count > 0 and time <= self._resumed_at and not self._in_gap(time)

    def problem(self, time: float) -> Problem | None:
        last = self.last
        if abs(time) >= MAX_TIME:
            return "time_jump", "time is too large to be in seconds", "time"
        if not self.count or 0 < time - last <= NEXT_FRAME_SECONDS:
            return None
        if time <= last:
            if self._in_gap(time) and self._believed(time):
                return None
            return "time_order", f"time must increase, and the last frame's was {last}", "time"
        in_milliseconds = last < time / 1000 <= last + NEXT_FRAME_SECONDS
        if (time - last > MAX_JUMP_SECONDS or in_milliseconds) and not self._believed(time):
            return "time_jump", f"time jumps from {last}; it must be in seconds", "time"
        return None

    def accept(self, time: float) -> None:
        if time < self.last:
            self.jump, self._resumed_at = None, -MAX_TIME
        elif time - self.last > NEXT_FRAME_SECONDS:
            jump = self.jump
            if not (jump and jump.frames and self.count - jump.frames < FRAMES_TO_SETTLE):
                self.jump = Jump(self.last, time, self.count)
        self.count += 1
        self.last, self._agreeing = time, 0

    def _in_gap(self, time: float) -> bool:
        if (jump := self.jump) is None or not jump.before < time < jump.after:
            return False
        # A feed may well resend from before its first stored frame, so only a lone first frame is in doubt.
        return self.count - jump.frames <= (FRAMES_IN_DOUBT if jump.frames else 1)

    def _believed(self, time: float) -> bool:
        """After a real break, such as a power cut, the frames that follow agree with each other."""
        agrees = 0 < time - self._doubted <= NEXT_FRAME_SECONDS
        self._doubted, self._agreeing = time, self._agreeing + 1 if agrees else 0
        return self._agreeing >= FRAMES_TO_BELIEVE_A_JUMP
