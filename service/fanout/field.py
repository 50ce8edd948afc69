"""The control field, added to a stored tick for the viewers that ask for it."""

from base64 import b64encode

import msgspec

from weakside.engine.events import Tick
from weakside.engine.field import field_bytes, tick_field
from weakside.engine.models.sets import ModelSet

_decode_tick = msgspec.json.Decoder(Tick).decode


def with_field(tick: bytes, models: ModelSet, court: str) -> bytes:
    field = b64encode(field_bytes(tick_field(_decode_tick(tick), models, court)))
    return b'%s,"field":"%s"}' % (tick[:-1], field)
