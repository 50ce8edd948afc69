"""An invented game that looks like basketball and knows what happened in it."""

from weakside.feeds.synthetic.game import SyntheticGame, synthetic_game, synthetic_plays
from weakside.feeds.synthetic.truth import Truth

__all__ = ["SyntheticGame", "Truth", "synthetic_game", "synthetic_plays"]
