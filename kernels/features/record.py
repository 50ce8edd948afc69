"""What the nets know about one option: the handler's shot, or his pass to a teammate who then shoots."""

import numpy as np

from weakside.kernels.court import ZONES

# Raise this whenever a feature changes its meaning: model folders made before are then refused.
FEATURES_VERSION = 2

# As published, with everyone where he stands. "Along" is toward the rim and "across" at right angles to it.
PAPER_SHOT = (
    "rim_distance",
    "rim_angle",  # from the line between rim and centre court; over π/2 behind the rim
    "defender_distance",
    "defender_angle",  # at the shooter, between the rim and the nearest defender
    "close_defenders",
    "speed_along",
    "speed_across",
    "acceleration_along",
    "acceleration_across",
    "defender_speed_along",
    "defender_speed_across",
    "defender_acceleration_along",
    "defender_acceleration_across",
    "shot_clock",
)
PAPER_PASS = (
    "pass_length",
    "passer_rim_distance",
    "rim_distance",
    "pass_angle",  # at the rim, between passer and target
    "passer_defender_distance",
    "defender_distance",
    "lane_distance",  # of the defender nearest the ball's path
    "lane_angle",  # at the passer, between the target and that defender
    "backcourt",
    "shot_clock",
)

# The spot is where the shot would come from: the handler's place, or where a pass would meet a teammate.
SPOT = ("is_handler", "spot_distance", "spot_angle", "spot_value", "behind_board", "line_room")
SHOOTER = ("height", "skill", "speed", "touch_time", "chance_time")
PASSING = ("passer_speed", "passer_speed_along", "target_speed_along", "teammate_distance", "defense_speed")

# Sums over the defenders, each of which can only grow as one comes closer to the shooter.
PRESSURE = ("front_tight", "front_near", "front_loose", "tight", "near", "taller_near", "stepping_out")
# Likewise, as one comes closer to the ball's path.
THREAT = (
    *("on_passer", "on_target", "tight_on_target", "fronting", "shadow"),
    *("in_lane", "lane_start", "lane_middle", "lane_end", "race"),
)
# The same, and left as plain counts: of defenders in the ball's way, and of those who would beat it.
OBSTACLES = ("blockers", "race_won")

# A row ends with the sums that are put on a scale of diminishing returns.
DIMINISHING = PRESSURE + THREAT
FEATURES = (*dict.fromkeys(PAPER_SHOT + PAPER_PASS + SPOT + SHOOTER + PASSING + OBSTACLES), *DIMINISHING)
OPTION = np.dtype([(name, "f4") for name in FEATURES])

# What is known of a player at one instant. Skill is in log-odds above the league, by zone.
PROFILE = np.dtype([("height", "f4"), ("skill", "f4", (len(ZONES),))])
