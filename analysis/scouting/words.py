"""Play types and coverages as a coach says them, on the scouting page and on the bench alike."""

from typing import NamedTuple


class TypeWords(NamedTuple):
    label: str
    plays: str  # "12 post-ups"
    by: str  # "Wade in the post"
    verb: str  # "they post up more than most"


TYPES = {
    "pick_handler": TypeWords("Pick, handler", "plays off the pick", "off the pick", "attack off the pick"),
    "pick_roller": TypeWords("Pick, screener", "rolls and pops", "rolling or popping", "hit the screener"),
    "isolation": TypeWords("Isolation", "isolations", "in isolation", "isolate"),
    "post_up": TypeWords("Post-up", "post-ups", "in the post", "post up"),
    "spot_up": TypeWords("Spot-up", "spot-ups", "spotting up", "spot up"),
    "handoff": TypeWords("Handoff", "handoffs", "off handoffs", "attack off handoffs"),
    "off_screen": TypeWords("Off screen", "plays off screens", "off screens", "shoot off screens"),
    "cut": TypeWords("Cut", "cuts", "cutting", "find cutters"),
    "putback": TypeWords("Putback", "putbacks", "on putbacks", "get putbacks"),
    "transition": TypeWords("Transition", "fast breaks", "in transition", "run"),
}
OTHER = "other"


class CoverageWords(NamedTuple):
    column: str  # of a play or an action: whose part of the coverage it is
    when: str  # "picks against our drop"
    verb: str  # "they drop on 40% of picks"

    def against(self, ours: bool) -> str:
        return self.when.format(they="we" if ours else "they", their="our" if ours else "their")


COVERAGES = {
    "drop": CoverageWords("screener_coverage", "against {their} drop", "drop on"),
    "show": CoverageWords("screener_coverage", "against {their} show", "show on"),
    "switch": CoverageWords("screener_coverage", "against {their} switch", "switch"),
    "blitz": CoverageWords("screener_coverage", "against {their} blitz", "blitz"),
    "over": CoverageWords("coverage", "when {they} go over", "go over"),
    "under": CoverageWords("coverage", "when {they} go under", "go under"),
    "ice": CoverageWords("coverage", "against {their} ice", "ice"),
}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
