"""From one row for each player and ball seen, as files list them, to frames."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.records import MAX_PLAYERS, Floats, Records

Codes = NDArray[np.int32]
BALL, IGNORED = -1, -2
HIGHEST = 1e5  # a ball's height in any unit


@kernel()
def number_frames(who: Codes, clock_changes: NDArray[np.bool_], people: int) -> NDArray[np.int64]:
    """The frame of each row, where nothing marks one but a change of clock or somebody listed again."""
    frames = np.empty(len(who), np.int64)
    last_seen = np.full(people, -1)
    frame = -1
    for row in range(len(who)):
        if clock_changes[row] or last_seen[who[row]] == frame:
            frame += 1
        frames[row] = last_seen[who[row]] = frame
    return frames


@kernel(nogil=True)
def place_sightings(
    frames: Records,
    first_rows: NDArray[np.int64],
    sizes: NDArray[np.int64],
    who: Codes,
    xyz: Floats,
    farthest: float,
    errors: Floats,
    extrapolated: NDArray[np.bool_],
    home_count: int,
    lineups: Codes,
) -> int:
    """Fill in `frames`, and add to `lineups` each time the lineup changes. Returns how many it then holds.

    `who` numbers the home players and then the away players, each by id. `errors` and `extrapolated`
    may be empty. `lineups` is (frames, 2, MAX_PLAYERS), and a short lineup is padded with IGNORED.
    """
    count = 0
    rows = np.empty((2, MAX_PLAYERS), np.int64)
    seen = np.empty(2, np.int64)
    for index in range(len(frames)):
        frame = frames[index]
        seen[0] = seen[1] = 0
        for row in range(first_rows[index], first_rows[index] + sizes[index]):
            if who[row] == IGNORED or not (abs(xyz[row, 0]) < farthest and abs(xyz[row, 1]) < farthest):
                continue
            if who[row] == BALL:
                if np.isnan(frame.ball[0]):
                    frame.ball[0], frame.ball[1] = xyz[row, 0], xyz[row, 1]
                    frame.ball[2] = xyz[row, 2] if abs(xyz[row, 2]) < HIGHEST else np.nan
                continue
            side = int(who[row] >= home_count)
            slot = seen[side]
            while slot > 0 and who[rows[side, slot - 1]] > who[row]:
                slot -= 1
            if seen[side] == MAX_PLAYERS or (slot > 0 and who[rows[side, slot - 1]] == who[row]):
                continue
            for later in range(seen[side], slot, -1):
                rows[side, later] = rows[side, later - 1]
            rows[side, slot] = row
            seen[side] += 1
        changed = count == 0
        for side in range(2):
            for slot in range(MAX_PLAYERS):
                code = IGNORED
                if slot < seen[side]:
                    row = rows[side, slot]
                    code = who[row]
                    frame.xy[side, slot, 0], frame.xy[side, slot, 1] = xyz[row, 0], xyz[row, 1]
                    if len(errors):
                        frame.error[side, slot] = errors[row]
                    if len(extrapolated):
                        frame.extrapolated[side, slot] = extrapolated[row]
                lineups[count, side, slot] = code
                changed = changed or code != lineups[count - 1, side, slot]
        count += changed
        frame.lineup = count - 1
    return count
