"""The control field as the paper states it, in plain NumPy: the kernel's slow twin."""

import numpy as np
from scipy.special import ndtr

from weakside.kernels.space.grid import cell_centres

R, A, S = 0.2, 20.0, 20.0


def arrivals(xy, velocity, error, court, dtype):
    """The mean and variance of each player's arrival time at each cell: (players, rows, 50) each."""
    qx, qy = cell_centres(court).astype(dtype)
    px, py = np.asarray(xy, dtype).T[..., None, None]
    vx, vy = np.asarray(velocity, dtype).T[..., None, None]
    dx, dy = qx - (px + R * vx), qy - (py + R * vy)
    d = np.sqrt(dx * dx + dy * dy)
    u = np.clip((dx * vx + dy * vy) / np.maximum(d, 1e-9), -S, S)
    run = (S * S - u * u) / (2 * A)
    mean = R + np.where(d <= run, (np.sqrt(u * u + 2 * A * d) - u) / A, (S - u) / A + (d - run) / S)
    return mean, 0.15**2 + (np.asarray(error, dtype)[:, None, None] / 10) ** 2 + (0.1 * mean) ** 2


def clark_minimum(means, variances):
    m1, v1 = means[0], variances[0]
    for m2, v2 in zip(means[1:], variances[1:], strict=True):
        theta = np.sqrt(v1 + v2)
        alpha = (m2 - m1) / theta
        first, bump = ndtr(alpha), theta * np.exp(-alpha * alpha / 2) / (2 * np.pi) ** 0.5
        square = (m1 * m1 + v1) * first + (m2 * m2 + v2) * (1 - first) - (m1 + m2) * bump
        m1 = m1 * first + m2 * (1 - first) - bump
        v1 = square - m1 * m1
    return m1, v1


def formula_field(offense, offense_v, defense, defense_v, court="nba", error=((0,), (0,)), dtype=np.float64):
    mo, vo = clark_minimum(*arrivals(offense, offense_v, error[0], court, dtype))
    md, vd = clark_minimum(*arrivals(defense, defense_v, error[1], court, dtype))
    return ndtr((md - mo) / np.sqrt(vo + vd))


def sampled_field(offense, offense_v, defense, defense_v, rng, draws=400):
    """The same probability by Monte Carlo, with no approximation of the minimum."""
    firsts = []
    for xy, velocity in ((offense, offense_v), (defense, defense_v)):
        mean, variance = arrivals(xy, velocity, (0,), "nba", np.float32)
        noise = rng.standard_normal((draws, len(mean), 1, 1), np.float32)
        firsts.append((mean + np.sqrt(variance) * noise).min(axis=1))
    return (firsts[0] < firsts[1]).mean(axis=0)
