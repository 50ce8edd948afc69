"""Ways in which a feed or a file is not what it claims, each as a change to good frames."""

import numpy as np

from weakside.engine.frames import Frames, Lineup


def changed(frames, *changes):
    frames = Frames(frames.records.copy(), frames.lineups)
    for change in changes:
        frames = change(frames) or frames
    return frames


def placed(scale=1.0, shift=(0, 0), height=None):
    def change(frames):
        for places in (frames.records["xy"], frames.records["ball"][:, :2]):
            places[:] = (places + shift) * scale
        frames.records["ball"][:, 2] *= np.max(scale) if height is None else height

    return change


def field(name, new):
    def change(frames):
        frames.records[name] = new(frames.records[name])

    return change


def turned(frames):
    for places in (frames.records["xy"], frames.records["ball"][:, :2]):
        places[:] = places[..., ::-1].copy()


def sides_swapped(frames):
    frames.records["xy"] = frames.records["xy"][:, ::-1].copy()
    return Frames(frames.records, [Lineup(away, home) for home, away in frames.lineups])


def sides_mixed(frames):
    lineups = [Lineup(home[:3] + away[3:], away[:3] + home[3:]) for home, away in frames.lineups]
    return Frames(frames.records, lineups)


def folded(frames):
    for places in (frames.records["xy"], frames.records["ball"]):
        places[..., 0] = -np.abs(places[..., 0])


def toward_one_basket(frames):
    far = frames.records["ball"][:, 0] > 0
    frames.records["xy"][far] *= -1
    frames.records["ball"][far, :2] *= -1


def with_benches(frames):
    """Nothing wrong: wearables also report the seven who sit."""
    seats = np.stack([np.arange(7) * 2.5 + 14, np.full(7, -30)], axis=1)
    frames.records["xy"][:, :, 5:12] = seats * (-1, 1), seats
    sitting = [tuple(f"{side}{seat}" for seat in range(7)) for side in "yz"]
    return Frames(
        frames.records, [Lineup(home + sitting[0], away + sitting[1]) for home, away in frames.lineups]
    )


def noisy(frames):
    """Nothing wrong: positions from a broadcast wander by a foot."""
    frames.records["xy"] += np.random.default_rng(0).normal(0, 1, frames.records["xy"].shape)


def no_clocks(frames):
    frames.records["game_clock"] = frames.records["shot_clock"] = np.nan


METRES_FROM_A_CORNER = placed(0.3048, (47, 25))
MILLISECONDS = field("time", lambda time: time * 1000)
FRAME_NUMBERS = field("time", lambda time: np.round(time * 25))
CLOCK_UP = field("game_clock", lambda clock: 720 - clock)
