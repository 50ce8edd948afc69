"""The control field, added to a stored tick for the viewers that ask for it."""

from base64 import b64encode

import msgspec

from weakside.engine.events import Tick
from weakside.engine.field import field_bytes, tick_areas, tick_field
from weakside.engine.models.sets import ModelSet

_decode_tick = msgspec.json.Decoder(Tick).decode


class DrawnTick(Tick, kw_only=True, tag="tick"):
    """A tick as it is sent. `field` and `areas` are there only for those who ask."""

    field: str | msgspec.UnsetType = msgspec.UNSET
    areas: str | msgspec.UnsetType = msgspec.UNSET


def with_field(tick: bytes, models: ModelSet, court: str) -> bytes:
    field = b64encode(field_bytes(tick_field(_decode_tick(tick), models, court)))
    return b'%s,"field":"%s"}' % (tick[:-1], field)


def with_areas(tick: bytes, models: ModelSet, court: str) -> bytes:
    return b'%s,"areas":"%s"}' % (tick[:-1], b64encode(tick_areas(_decode_tick(tick), models, court)))
