"""The control field on real frames, beside the formula in NumPy and floodlight."""

import sys
import time
from timeit import Timer

import numpy as np

from benchmarks.measure import best_seconds, output_of, pin_to_core, show, vector_instructions, whole_game
from tests.support.field_formula import formula_field, sampled_field
from weakside.engine.field import control_field
from weakside.engine.tracker import Tracker
from weakside.feeds import read_game
from weakside.kernels.records import NOBODY, TICK

FRAMES = 100
AVX2_ALONE = {
    "NUMBA_CPU_NAME": "x86-64-v3",
    "NUMBA_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def real_scenes():
    game = read_game(whole_game())
    readings, scenes = Tracker(game.matchup).read(game.frames)
    whole = (scenes["player"] != NOBODY).all(axis=(1, 2))
    scenes = scenes[(readings["kind"] == TICK) & scenes["half_court"] & whole]
    return scenes[np.linspace(0, len(scenes) - 1, FRAMES).astype(int)]


def floodlight_seconds(scenes, motion_model):
    """Its time for a frame on the same 47 × 50 cells, given all frames at once with the mesh built."""
    from floodlight import XY, Pitch
    from floodlight.models.space import DiscreteVoronoiModel

    metre = 0.3048
    pitch = Pitch((-47 * metre, 0), (-25 * metre, 25 * metre), "m", "fixed", 47 * metre, 50 * metre)
    model = DiscreteVoronoiModel(pitch, xpoints=47, motion_model=motion_model)
    teams = [XY(metre * scenes["xy"][:, side].reshape(-1, 10).astype(float), framerate=1) for side in (0, 1)]
    return best_seconds(lambda: model.fit(*teams), repeat=3) / len(scenes)


def compare(what, ours, name, theirs):
    show(what, f"{ours * 1e6:.1f} µs", f"{name}: {theirs * 1e6:,.0f} µs", f"{theirs / ours:.1f}×")


def against_numpy(frames, instructions):
    def seconds(field, repeat, **options):
        # CPU time: on a busy machine the slower one would be interrupted more often.
        timer = Timer(lambda: [field(*frame, **options) for frame in frames], timer=time.thread_time)
        return min(timer.repeat(repeat, 1)) / len(frames)

    worst = max(np.abs(control_field(*frame) - formula_field(*frame)).max() for frame in frames)
    # In turns, so that both meet the same moments of a busy machine.
    turns = [(seconds(control_field, 10), seconds(formula_field, 1, dtype=np.float32)) for _ in range(20)]
    ours, in_numpy = np.min(turns, axis=0)
    compare(f"control_field, {instructions}", ours, "the formula in float32 NumPy", in_numpy)
    show("worst error", f"{worst:.1e}", "against the formula in float64")
    return ours


def main():
    pin_to_core()
    scenes = real_scenes()
    frames = [(xy[0], v[0], xy[1], v[1]) for xy, v in zip(scenes["xy"], scenes["velocity"], strict=True)]
    if sys.argv[1:] == ["--avx2"]:
        against_numpy(frames, "AVX2 alone")
        return
    ours = against_numpy(frames, vector_instructions())
    if vector_instructions() == "AVX-512":
        print(output_of(sys.executable, "-m", __spec__.name, "--avx2", env=AVX2_ALONE), end="")
    rng = np.random.default_rng(0)
    mean = np.mean([abs(control_field(*frame) - sampled_field(*frame, rng, draws=4000)) for frame in frames])
    show("mean error", f"{mean:.4f}", "against Monte Carlo, 4,000 draws")
    for name, model in (("taki_hasegawa", "taki_hasegawa"), ("plain Voronoi", "euclidean")):
        compare("control_field", ours, f"floodlight, {name}", floodlight_seconds(scenes, model))


if __name__ == "__main__":
    main()
