"""Reading the game from positions, one frame at a time. `step.read_frames` is the way in."""
