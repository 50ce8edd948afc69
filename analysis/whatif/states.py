"""The states of a play: who has the ball, in which spot, and how much is left on the shot clock.

A spot is a region and whether the handler is contested there: `2 * region + contested`.
"""

REGIONS = ("rim", "paint", "midrange", "corner_three", "arc_three", "heave")
RIM, PAINT, MIDRANGE, CORNER_THREE, ARC_THREE, HEAVE = range(len(REGIONS))
POINTS = (2, 2, 2, 3, 3, 3)
PRESSURES = ("open", "contested")

# Feet from the rim. A layup leaves the hand a stride short of where a scorer marks it, so the rim is wide.
RIM_ENDS, HEAVE_BEGINS = 6.0, 32.0
# A defender nearer than this contests: room counts for more the farther out a shot is.
CONTESTED_WITHIN = (3.0, 3.5, 4.0, 5.0, 5.0, 5.0)

SHOT_CLOCK = 24.0
STEP_SECONDS = 0.5
STEPS = 48  # step i has between i and i + 1 half seconds left
SLICES = 12
STEPS_PER_SLICE = STEPS // SLICES
