"""A set as a coach draws it: cuts are arrows, dribbles zigzag, passes are dashed, screens end in a bar."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.scouting.paths import Paths
from weakside.analysis.scouting.set_moves import Move

Points = NDArray[np.floating]  # (n, 2), in feet of the attack frame

SHORTEST_CUT = 5.5  # ft
DISC = 2.3  # ft from a player's spot at which his lines begin
HEAD = 1.6  # ft: an arrow's barbs, and half a screen's bar
ZIGZAG = 0.6  # ft to each side


class Stroke(NamedTuple):
    kind: Literal["cut", "dribble", "pass", "handoff", "screen"]
    line: str  # SVG paths
    end: str


class Frame(NamedTuple):
    spots: list[tuple[float, float]]  # of players 1 to 5, across the floor and along it
    holder: int
    strokes: list[Stroke]


def frames_of(path: Paths, moves: list[Move]) -> list[Frame]:
    """Two pictures, the second starting where the first ends."""
    last = path.shape[1] - 1
    middle = min(max(moves[(len(moves) - 1) // 2].step if moves else 0, last // 2), last // 2 + 1)
    men = np.minimum(path[1:], (-DISC, np.inf)).astype(np.float32)  # a trailer may start in the back court
    return [_frame(men, moves, *steps) for steps in ((0, middle), (middle, last))]


def _frame(men: Paths, moves: list[Move], first: int, last: int) -> Frame:
    passes = [move for move in moves if move.kind in ("pass", "handoff")]
    holders = [
        next((move.taker for move in passes[::-1] if move.step <= step), 0) for step in range(last + 1)
    ]
    here = [move for move in moves if first < max(move.step, 1) <= last]
    strokes = []
    for role, track in enumerate(men):
        screen = next((move for move in here[::-1] if move.giver == role and move not in passes), None)
        points = _smooth(track[first : (max(screen.step, 1) if screen else last) + 1])
        if screen:
            if _length(points) < DISC + 1:  # he stands where he is, facing his man
                toward = men[screen.taker, screen.step] - points[0]
                points = np.array([points[0], points[0] + (DISC + 1) * toward / max(np.hypot(*toward), 0.1)])
            strokes.append(_stroke("screen", _trimmed(points, DISC)))
        elif _length(points) >= SHORTEST_CUT:
            held = [role == holders[step] == holders[step + 1] for step in range(first, last)]
            strokes.append(_stroke("dribble" if 2 * sum(held) > len(held) else "cut", _trimmed(points, DISC)))
    for move in (move for move in here if move in passes):
        ends = np.array([men[move.giver, move.step - 1], men[move.taker, move.step]])
        if move.kind == "handoff":
            x, y = men[[move.giver, move.taker], move.step - 1 : move.step + 1].mean(axis=(0, 1))
            strokes.append(
                Stroke("handoff", "", f"M{y:.1f},{x:.1f}m-1.2,-.5h2.4m0,1h-2.4m.7,-1.7v2.4m1,0v-2.4")
            )
        elif _length(ends) > 2 * DISC + 1:
            strokes.append(_stroke("pass", _trimmed(_trimmed(ends, DISC)[::-1], DISC)[::-1]))
    return Frame(
        [(round(float(y), 1), round(float(x), 1)) for x, y in men[:, first]], holders[first], strokes
    )


def _smooth(points: Points) -> Points:
    """Chaikin's corner cutting."""
    for _ in range(2):
        inner = np.stack(
            [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1
        )
        points = np.vstack([points[:1], inner.reshape(-1, 2), points[-1:]])
    return points


def _along(points: Points) -> Points:
    return np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))


def _length(points: Points) -> float:
    return float(_along(points)[-1])


def _trimmed(points: Points, start: float) -> Points:
    """Less its first feet, with a point about every foot."""
    along = _along(points)
    at = np.linspace(start, along[-1], max(round(along[-1] - start), 2))
    return np.column_stack([np.interp(at, along, axis) for axis in points.T])


def _stroke(kind: Literal["cut", "dribble", "pass", "screen"], points: Points) -> Stroke:
    ahead = np.gradient(points, axis=0)
    ahead /= np.maximum(np.hypot(*ahead.T), 1e-6)[:, None]
    aside, tip = ahead[:, ::-1] * (1, -1), points[-1]
    if kind == "dribble":
        swing = ZIGZAG * (-1.0) ** np.arange(len(points))
        swing[0] = swing[-3:] = 0
        points = points + swing[:, None] * aside
    if kind == "screen":
        end = [tip + HEAD * aside[-1], tip - HEAD * aside[-1]]
    else:
        end = [tip - HEAD * (ahead[-1] + aside[-1] / 2), tip, tip - HEAD * (ahead[-1] - aside[-1] / 2)]
    return Stroke(kind, _svg(points), _svg(np.array(end)))


def _svg(points: Points) -> str:
    return "M" + " ".join(f"{y:.1f},{x:.1f}" for x, y in points)
