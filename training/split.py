"""Which games a model may learn from. Every model shares this split, so none sees another's test games."""

import hashlib
from typing import Literal

Split = Literal["train", "validation", "test"]

TEST_SHARE, VALIDATION_SHARE = 0.2, 0.1


def split_of(game_id: str) -> Split:
    """A game's split depends on its id alone, so adding games moves none. Leading zeros do not count."""
    digest = hashlib.sha256(game_id.lstrip("0").encode()).digest()
    draw = int.from_bytes(digest[:8]) / 2**64
    if draw < TEST_SHARE:
        return "test"
    return "validation" if draw < TEST_SHARE + VALIDATION_SHARE else "train"
