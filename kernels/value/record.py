"""A tick as the value net sees it: the play, the ball, and five attackers, each with the man who guards him.

The court is mirrored to put the handler at y ≥ 0. Every feature is scaled to about ±1, and 0 is ordinary or
unknown. "Along" is toward the rim and "across" at right angles to it.
"""

import numpy as np

from weakside.kernels.records import ON_COURT

# Raise this whenever a feature changes its meaning: nets trained before are then refused.
STATE_VERSION = 3

# How a player has played, beside how well he shoots.
STYLE_FEATURES = ("rim_share", "three_share", "foul_rate", "usage")
STYLE = np.dtype([(name, "f4") for name in STYLE_FEATURES])
PLAYER_FEATURES = ("height", "guard_height", "rim_skill", "mid_skill", "three_skill", *STYLE_FEATURES)

ATTACKER_FEATURES = (
    *("has_ball", "risk", "p_make", "shot_points", "is_three"),  # risk is 1 − P(pass)
    *("depth", "side", "rim_distance", "at_rim", "at_rim_soon", "past_arc"),
    *("speed", "speed_along", "speed_across", "push_along"),
    *("handler_distance", "near_handler", "meeting_handler", "near_teammates"),
    *("room", "room_soon", "tight", "crowd", "in_path", "goal_side"),
    *("guard_along", "guard_across", "guard_closing", "guard_sliding", "guard_on_ball"),
    *("screens_ball", "screened"),
    *("near_ball", "near_ball_soon"),  # only while nobody holds it
    *PLAYER_FEATURES,
)
CLOCK_FEATURES = ("clock", "hurry", "time_to_spare", "period_left", "period_ending", "chance_time", "early")
SPACE_FEATURES = ("space_holes", "space_open", "space_ball")
ACTION_KINDS = ("pick", "handoff", "off_ball_screen", "drive", "closeout", "isolation")
PLAY_FEATURES = (
    *CLOCK_FEATURES,
    *("touch_time", "just_caught", "dribbled", "second_chance", "half_court"),
    *("defenders_back", "in_paint", "rim_guarded", "rim_height", "scramble", "defense_speed"),
    *("passing", "penetration", "pressure", "best_lately"),  # of the last few seconds
    *("loose", "loose_time", "lofted", "after_shot"),
    *("flight_height", "flight_rise", "flight_along", "flight_at_rim"),
    *SPACE_FEATURES,
    *ACTION_KINDS,  # how lately each was told
)
# These show what the handler has begun to do. They inform the scene's value, and never an option's.
BALL_FEATURES = ("has_height", "ball_height", "overhead", "rise", "offset", "ball_speed", "ball_along")

ATTACKER = np.dtype([(name, "f4") for name in ATTACKER_FEATURES])
PLAY = np.dtype([(name, "f4") for name in PLAY_FEATURES])
BALL = np.dtype([(name, "f4") for name in BALL_FEATURES])
# The handler comes first, or whoever last had the ball; then his teammates by slot.
# `stakes` is the share of each action's worth that is not lost on the way: holding, shooting, then each pass.
STATE = np.dtype(
    [("stakes", "f4", (1 + ON_COURT,)), ("ball", BALL), ("play", PLAY), ("attackers", ATTACKER, (ON_COURT,))]
)
STATE_SIZE = STATE.itemsize // 4

# The handler's actions: the last four are passes, by teammate. His options are the same without HOLD.
HOLD, SHOOT, FIRST_PASS = range(3)
MATES = ON_COURT - 1
ACTIONS = FIRST_PASS + MATES
# By the handler's slot, those of his teammates, in the order of the actions.
TEAMMATES = [[slot for slot in range(ON_COURT) if slot != handler] for handler in range(ON_COURT)]
# The defense's actions. The last four go by the handler's teammate: double the ball and leave him open.
STAY, DEFENSES = 0, 1 + MATES

# The net's columns, which are the fields of an Outlook.
EPV, Q = 0, slice(1, 1 + ACTIONS)
HABIT = slice(Q.stop, Q.stop + ACTIONS)
LIKELY = slice(HABIT.stop, HABIT.stop + ON_COURT)
OUTLOOK_SIZE = LIKELY.stop

HOLE_FEATURES = ("one", "own", "epv", "at_rim", "p_pass", "likely", "mass", "from_ball", "from_man", "soon")
HOLE_VALUE_FEATURES = HOLE_FEATURES[:5]

# What else has been found at a tick. NaN is unknown.
FOUND = np.dtype(
    [
        ("space", "f4", (len(SPACE_FEATURES),)),
        ("since", "f4", (len(ACTION_KINDS),)),  # seconds since the latest action of each kind
        ("odds", "f4", (ON_COURT, 3)),  # by slot: P(pass), P(make) and the shot's value
    ]
)

# What is carried from tick to tick within a run of live play.
MEMORY = np.dtype(
    [
        ("run", "i8"),
        ("elapsed", "f8"),
        ("held", "f8"),  # when somebody last had the ball
        ("holder", "i8"),  # his code
        ("after_shot", "?"),  # a shot has been told since
        ("lofted", "f8"),  # how surely the ball has since gone as high as a shot
        ("ball", "f4", (3,)),
        ("odds", "f4", (ON_COURT, 3)),  # as they were then
        ("passing", "f8"),
        ("penetration", "f8"),
        ("pressure", "f8"),
        ("best_lately", "f8"),
        ("guard", "i8", (ON_COURT,)),  # for each attacker, the slot of his defender
        ("cost", "f8", (ON_COURT, ON_COURT)),  # of each defender guarding each attacker
    ],
    align=True,
)
