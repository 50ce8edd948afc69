"""The control field on real frames, beside the formula in NumPy and floodlight."""

import numpy as np
from floodlight import XY, Pitch
from floodlight.models.space import DiscreteVoronoiModel

from benchmarks.measure import best_seconds, pin_to_core, show, whole_game
from tests.support.field_formula import formula_field, sampled_field
from weakside.engine.field import control_field
from weakside.engine.tracker import Tracker
from weakside.feeds import read_game
from weakside.kernels.records import NOBODY, TICK

FRAMES = 100


def real_scenes():
    game = read_game(whole_game())
    readings, scenes = Tracker(game.matchup).read(game.frames)
    whole = (scenes["player"] != NOBODY).all(axis=(1, 2))
    scenes = scenes[(readings["kind"] == TICK) & scenes["half_court"] & whole]
    return scenes[np.linspace(0, len(scenes) - 1, FRAMES).astype(int)]


def floodlight_seconds(scenes, motion_model):
    """Its time for a frame on the same 47 × 50 cells, given all frames at once with the mesh built."""
    metre = 0.3048
    pitch = Pitch((-47 * metre, 0), (-25 * metre, 25 * metre), "m", "fixed", 47 * metre, 50 * metre)
    model = DiscreteVoronoiModel(pitch, xpoints=47, motion_model=motion_model)
    teams = [XY(metre * scenes["xy"][:, side].reshape(-1, 10).astype(float), framerate=1) for side in (0, 1)]
    return best_seconds(lambda: model.fit(*teams), repeat=3) / len(scenes)


def main():
    pin_to_core()
    scenes = real_scenes()
    frames = [(xy[0], v[0], xy[1], v[1]) for xy, v in zip(scenes["xy"], scenes["velocity"], strict=True)]
    fields = np.array([control_field(*frame) for frame in frames])
    rng = np.random.default_rng(0)
    worst = np.abs(fields - [formula_field(*frame) for frame in frames]).max()
    mean = np.abs(fields - [sampled_field(*frame, rng, draws=4000) for frame in frames]).mean()
    show("worst error", f"{worst:.1e}", "against the formula in float64")
    show("mean error", f"{mean:.4f}", "against Monte Carlo, 4,000 draws")

    ours = best_seconds(lambda: [control_field(*frame) for frame in frames], repeat=50) / FRAMES
    in_numpy = best_seconds(lambda: [formula_field(*frame, dtype=np.float32) for frame in frames], repeat=10)
    baselines = {
        "the formula in float32 NumPy": in_numpy / FRAMES,
        "floodlight, taki_hasegawa": floodlight_seconds(scenes, "taki_hasegawa"),
        "floodlight, plain Voronoi": floodlight_seconds(scenes, "euclidean"),
    }
    for name, seconds in baselines.items():
        show(
            "control_field",
            f"{ours * 1e6:.1f} µs",
            f"{name}: {seconds * 1e6:,.0f} µs",
            f"{seconds / ours:.1f}×",
        )


if __name__ == "__main__":
    main()
