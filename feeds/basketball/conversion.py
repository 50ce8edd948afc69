"""One way to read frames that are not in the units they claim."""

import numpy as np
from msgspec import Struct

from weakside.feeds.basketball.findings import Finding
from weakside.feeds.coordinates import Coordinates, Unit
from weakside.kernels.records import FRAME, Records

TIME_UNITS = {1e3: "milliseconds", 1e6: "microseconds", 1e9: "nanoseconds"}


class Conversion(Struct, frozen=True):
    """Frames come as if the provider's numbers were in `declared`, and those are really in `found`."""

    declared: Coordinates
    found: Coordinates
    height_unit: Unit | None = None  # where it is not that of x and y
    per_second: float = 1.0  # of the frames' `time`

    @classmethod
    def none(cls, declared: Coordinates) -> "Conversion":
        return cls(declared, declared)

    @property
    def heights(self) -> Coordinates:
        return self.found._replace(unit=self.height_unit or self.found.unit)

    def apply(self, records: Records) -> Records:
        if self == Conversion.none(self.declared):
            return records
        scale, zero = self.found.feet / self.declared.feet, np.zeros((1, 3))
        shift = (self.found.to_court(zero) - scale * self.declared.to_court(zero))[0, :2]
        records = copy_of(records)
        for places in (records["xy"], records["ball"][:, :2]):
            places *= scale
            places += shift
        records["error"] *= scale
        records["ball"][:, 2] *= self.heights.feet / self.declared.feet
        records["time"] /= self.per_second
        return records

    def notes(self) -> list[Finding]:
        notes = []
        if str(self.found) != str(self.declared):
            notes.append(Finding("coordinates", f"{self.looks_like()}, and were converted", "x"))
        if self.heights.unit != self.found.unit:
            notes.append(
                Finding("ball_height", f"the ball's height is read as {self.heights.unit_name}", "ball")
            )
        if self.per_second != 1:
            unit = TIME_UNITS.get(self.per_second, f"a count of {self.per_second:g} to the second")
            notes.append(Finding("time_unit", f"time is read as {unit}", "time"))
        return notes

    def looks_like(self) -> str:
        if self.found.origin_name == self.declared.origin_name:
            return f"the positions look like {self.found.unit_name}, not {self.declared}"
        return f"the positions look like {self.found}, not {self.declared}"


def copy_of(*parts: Records) -> Records:
    """The parts joined in a new array. Copying bytes is many times faster than copying field by field."""
    return np.frombuffer(
        bytearray().join(np.ascontiguousarray(part).view(np.uint8).data for part in parts), FRAME
    )
