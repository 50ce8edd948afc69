"""What a model set's nets make of scenes, with no engine around them."""

from typing import NamedTuple

import numpy as np

from weakside.kernels.features.record import FEATURES
from weakside.training.eav.features import Describer


class Odds(NamedTuple):
    """Each is (scenes, 5). `value` is 0 where the attacker or the handler is missing."""

    p_pass: np.ndarray
    p_make: np.ndarray
    value: np.ndarray


def options_of(models, scenes, indexes, profiles, court="nba"):
    features = Describer(court, models.manifest.frozen)(scenes, indexes, profiles)
    is_handler, value = (features[:, FEATURES.index(name)] for name in ("is_handler", "spot_value"))
    p_pass = np.maximum(models.pass_net(features)[:, 0], is_handler)
    return Odds(*(each.reshape(-1, 5) for each in (p_pass, models.shot_net(features), value)))
