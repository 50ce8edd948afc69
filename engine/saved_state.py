"""State that goes into a snapshot. Putting it back raises ValueError if the code now keeps another shape."""

from functools import cache
from typing import Any
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray


class State(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """Read back with `msgspec.convert`, which refuses a field that has gone or is of another type."""


class SavedArray(State):
    layout: int
    data: bytes

    @classmethod
    def of(cls, array: NDArray[Any]) -> "SavedArray":
        return cls(_layout(array.dtype, array.shape), array.tobytes())

    def copy_to(self, array: NDArray[Any]) -> None:
        if self.layout != _layout(array.dtype, array.shape):
            raise ValueError("the array was saved with other fields or another shape")
        array[...] = np.frombuffer(self.data, array.dtype).reshape(array.shape)


@cache
def _layout(dtype: np.dtype[Any], shape: tuple[int, ...]) -> int:
    return crc32(repr((dtype.descr, shape)).encode())
