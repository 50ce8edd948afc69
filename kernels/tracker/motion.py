"""Velocity and acceleration from noisy positions."""

from weakside.kernels.records import NOBODY, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import oldest_frame, sample, slot_of

WINDOW_SECONDS = 0.485  # five frames at 8.33 Hz, thirteen at 25
SHORTEST_CURVE = 0.2  # s: over less, a parabola fits the noise


@routine
def fit_motion(state: Record, frame: int, side: int, player: int) -> tuple[float, float, float, float]:
    """(vx, vy, ax, ay) in ft/s and ft/s² at a frame, from that frame and earlier ones only.

    A Savitzky–Golay fit for uneven steps: least squares of p(t) = p₀ + v t + a t² / 2 over the window,
    evaluated at its newest end, t = 0. A track too short for that gets a line, and a new one zeros.
    """
    now = sample(state, frame).elapsed
    n = t1 = t2 = t3 = t4 = x0 = x1 = x2 = y0 = y1 = y2 = span = 0.0
    slot = 0
    for index in range(frame, oldest_frame(state) - 1, -1):
        row = sample(state, index)
        if player == NOBODY or row.player[side, slot] != player:
            slot = slot_of(row, side, player)
        t = row.elapsed - now
        if slot == NOBODY or (t < -WINDOW_SECONDS and n >= 2):
            break
        x, y, span = float(row.xy[side, slot, 0]), float(row.xy[side, slot, 1]), -t
        n, t1, t2, t3, t4 = n + 1, t1 + t, t2 + t * t, t3 + t * t * t, t4 + t * t * t * t
        x0, x1, x2 = x0 + x, x1 + x * t, x2 + x * t * t
        y0, y1, y2 = y0 + y, y1 + y * t, y2 + y * t * t
        if row.jumped[side, slot]:
            break
    if span == 0:
        return 0.0, 0.0, 0.0, 0.0
    # Centring each sum removes p₀, which leaves two equations.
    tt, tq, qq = t2 - t1 * t1 / n, t3 - t1 * t2 / n, t4 - t2 * t2 / n
    xt, xq, yt, yq = x1 - x0 * t1 / n, x2 - x0 * t2 / n, y1 - y0 * t1 / n, y2 - y0 * t2 / n
    if n < 4 or span < SHORTEST_CURVE:
        return xt / tt, yt / tt, 0.0, 0.0
    scale = 1 / (tt * qq - tq * tq)
    return (
        (xt * qq - xq * tq) * scale,
        (yt * qq - yq * tq) * scale,
        2 * (xq * tt - xt * tq) * scale,
        2 * (yq * tt - yt * tq) * scale,
    )
