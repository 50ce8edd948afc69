"""All that the tracker remembers, as one record, and what it hands back.

Positions are in fixed court coordinates, a `side` is 0 for home and 1 for away, players are codes, and
times are seconds since the game's first frame.
"""

import numpy as np

from weakside.kernels.court import Court
from weakside.kernels.records import FRAME, MAX_PLAYERS, ON_COURT, READING, SCENE

HISTORY = 512  # frames: over eight seconds at 60 Hz, longer than any shot takes to settle
QUEUE = 8  # touches, or arcs, that can wait for a verdict
NEVER = -1e9

# The classifiers, by their place in the forest.
HAS_BALL, IS_SHOT, IS_MADE, IS_SHOOTER, IS_THREE = range(5)
IS_TURNOVER, IS_REBOUNDED, IS_LOSER, IS_BAD_PASS, IS_FUMBLE, IS_REBOUNDER = range(5, 11)
CLASSIFIERS = 11
MAX_FEATURES = 136  # kernels check no bounds, so a test does
FEATURES_VERSION = 4  # raise it with any change to what they are told

BOTH_SIDES = (2, ON_COURT)

# A cleaned frame, and what the tracker made of it.
SAMPLE = np.dtype(
    [
        ("time", "f8"),
        ("elapsed", "f8"),
        ("game_clock", "f8"),
        ("shot_clock", "f8"),
        ("period", "i4"),
        ("score", "i4", (2,)),
        ("ball", "f4", (3,)),
        ("player", "i4", BOTH_SIDES),
        ("xy", "f4", (*BOTH_SIDES, 2)),
        ("error", "f4", BOTH_SIDES),
        ("extrapolated", "u1", BOTH_SIDES),
        ("jumped", "u1", BOTH_SIDES),  # his track starts again here
        ("coasting", "f4", BOTH_SIDES),  # seconds since his last believable position
        ("reach", "f4", BOTH_SIDES),  # to the ball, along the floor
        ("nearest", "f4", (2,)),
        ("mean_x", "f4", (2,)),
        ("lean", "f4"),  # log odds that home has the ball
        ("clock_running", "u1"),
        ("holder", "i4"),
        ("chance", "i4"),
        ("chance_time", "f4"),
    ],
    align=True,
)

TOUCH_STATE = np.dtype(
    [
        ("scene", SCENE),  # at the catch
        ("start", "f8"),
        ("last_held", "f8"),
        ("release", "i8"),  # the last frame with the ball in hand
        ("player", "i4"),
        ("number", "i4"),
        ("dribbles", "i4"),
        ("ball_low", "u1"),
    ],
    align=True,
)

# One rise and fall of the ball, high enough to be a shot.
ARC = np.dtype(
    [
        ("trough", "i8"),  # frames
        ("peak", "i8"),
        ("landing", "f8"),  # when it was next below the net; NEVER until then
        ("shot_odds", "f4"),  # these four are filled in as it is settled
        ("went_in", "u1"),
        ("thrower", "i4"),
        ("value", "i4"),
        ("since_rim", "f4"),  # at the trough: how long ago the ball was last at a rim
    ],
    align=True,
)

# The arc judged last.
LAST_ARC = np.dtype(
    [("release", "f8"), ("height", "f8"), ("from_hoop", "f8"), ("rise", "f8"), ("player", "i4")], align=True
)

# A classifier's input.
EXAMPLE = np.dtype(
    [
        ("time", "f8"),
        ("game_clock", "f8"),
        ("period", "i4"),
        ("model", "i4"),  # the first of those that share this input
        ("side", "i4"),
        ("player", "i4"),
        ("feature_count", "i4"),
        ("features", "f4", (MAX_FEATURES,)),
    ],
    align=True,
)

# The possession's latest miss.
MISS = np.dtype(
    [
        ("open", "u1"),  # its rebound is still to be told
        ("noted", "u1"),  # `scene` and `players` are filled in
        ("free_throw", "u1"),
        ("shooter", "i4"),
        ("chance", "i4"),
        ("release", "f8"),
        ("landing", "f8"),
        ("scene", SCENE),
        ("players", EXAMPLE, BOTH_SIDES),
    ],
    align=True,
)

# How the possession's latest run of live play ended.
LOSS = np.dtype(
    [
        ("seen", "u1"),  # with the ball and its height in view
        ("stopped", "u1"),  # by a whistle or a cut
        ("expired", "u1"),  # the shot clock had just run out
        ("overran", "u1"),  # and play went on to a whistle with no reset, which is a violation
        ("player", "i4"),  # these two are the verdict, or NOBODY
        ("kind", "i4"),
        ("held", "f8", (ON_COURT,)),  # how long before the end each attacker last held the ball
        ("scene", SCENE),
        ("team", EXAMPLE),
        ("players", EXAMPLE, (ON_COURT,)),
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("court", [(name, "f8") for name in Court._fields]),
        ("origin", "f8"),  # these two in the feed's time
        ("last_time", "f8"),
        ("count", "i8"),  # frames so far; frame n is history[n % HISTORY]
        ("first", "i8"),  # the first frame since the last cut
        ("frame_step", "f8"),
        ("next_tick", "i8"),
        ("ball_doubted", "f8"),  # seconds for which the ball has been somewhere it could not have reached
        ("cut_ahead", "u1"),  # while what is open is settled at a cut; these two are from beyond it
        ("next_frame", FRAME),
        ("next_codes", "i4", (2, MAX_PLAYERS)),
        # clocks
        ("clock_moved", "f8"),
        ("clock_step", "f8"),
        ("clock_started", "f8"),
        ("shot_clock_moved", "f8"),
        ("shot_clock_reset", "f8"),
        ("shot_clock_started", "f8"),
        ("restart", "f8", (2,)),  # where the ball was when the game clock last started
        ("reset_x", "f8"),  # and when the shot clock was reset
        ("started_x", "f8"),
        # ends and offense
        ("home_attacks", "f8"),  # evidence that home attacks +x
        ("home_nearer", "f8", (3,)),  # how much nearer to the ball home has been, over three spans
        ("at_rim", "f8", (2,)),  # when the ball was last at the −x and the +x rim
        ("lean", "f8"),
        ("doubt", "f8"),  # evidence that the defense has the ball
        ("undoubted", "f8"),  # when that was last too little for a change of hands
        # the possession
        ("possession", "i4"),
        ("possession_open", "u1"),
        ("possession_scene", SCENE),
        ("offense", "i4"),
        ("direction", "i4"),
        ("points", "i4"),
        ("ending", "i4"),  # of this chance, as far as a shot or free throw has given one; else UNKNOWN
        ("last_result", "i4"),  # likewise, of the possession
        ("first_touch", "i4"),  # the number before its first
        ("miss", MISS),
        ("loss", LOSS),
        ("clock_skipped", "f8"),  # in cuts since the last live frame
        ("last_play", "f8"),  # the feed's time and the clock at the possession's latest live frame
        ("last_play_clock", "f8"),
        ("last_live", "f8"),
        ("chance", "i4"),
        ("chance_start", "f8"),
        ("chance_over", "f8"),  # when a miss or a reset ended the chance; NEVER while it lasts
        ("scored", "f8"),  # when the ball went in; NEVER once it is back in play
        ("run", "i4"),
        ("run_start", "f8"),
        ("in_play", "u1"),
        ("stoppage_due", "u1"),
        # the ball
        ("holder", "i4"),
        ("touch_number", "i4"),
        ("touch_count", "i4"),
        ("ball_high", "f8"),  # when it was last out of everyone's reach
        ("through_net", "f8"),
        ("fell_wide", "f8"),  # ft from the hoop at which it last fell past the net
        ("rising", "u1"),
        ("trough", "i8"),
        ("peak", "i8"),
        ("trough_since_rim", "f8"),
        ("last_arc", LAST_ARC),
        ("near_shot", "f8"),  # the release of the likeliest recent arc
        ("near_shot_odds", "f8"),
        ("arc_count", "i4"),
        ("tip", TOUCH_STATE),  # for a shot that no touch led to
        ("touches", TOUCH_STATE, (QUEUE,)),
        ("arcs", ARC, (QUEUE,)),
        ("history", SAMPLE, (HISTORY,)),
    ],
    align=True,
)

OUTPUT_SIZE = 208
MOST_PER_FRAME = 160  # readings or examples: both queues emptied at once

OUTPUT = np.dtype(
    [
        ("count", "i8"),
        ("example_count", "i8"),
        ("keep_examples", "u1"),
        ("example", EXAMPLE),  # the one being built
        ("readings", READING, (OUTPUT_SIZE,)),
        ("scenes", SCENE, (OUTPUT_SIZE,)),
        ("examples", EXAMPLE, (OUTPUT_SIZE,)),
    ],
    align=True,
)
