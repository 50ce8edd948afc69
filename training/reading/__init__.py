"""The tracker's classifiers: who has the ball, and what each arc of the ball was."""
