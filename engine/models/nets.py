"""Running a net in onnxruntime."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnxruntime

from weakside.engine.errors import WeaksideError
from weakside.kernels.records import Floats


def open_net(path: Path) -> onnxruntime.InferenceSession:
    """A session on the calling thread alone, which is fastest for a few rows and gives repeatable sums."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except FileNotFoundError:
        raise WeaksideError(f"the model folder {path.parent} has no {path.name}") from None
    except Exception as error:  # onnxruntime's errors share no other base
        raise WeaksideError(f"{path} is not a net that onnxruntime can load") from error


class Net:
    """A matrix in and a matrix out, each given as its name and width. A row does not depend on its batch."""

    def __init__(self, path: Path, takes: tuple[str, int], gives: tuple[str, int]) -> None:
        self._session = session = open_net(path)
        ends = [(each.name, *each.shape[1:]) for each in (*session.get_inputs(), *session.get_outputs())]
        if ends != [takes, gives]:
            raise WeaksideError(f"{path} does not turn this version's {takes[0]} into {gives[0]}")
        self._takes, self._gives = takes[0], gives[0]

    def __call__(self, rows: Floats) -> Floats:
        if len(rows) == 1:  # onnxruntime sums a single row in another order
            return self(rows.repeat(2, axis=0))[:1]
        answers: Floats = self._session.run([self._gives], {self._takes: rows})[0]
        return answers

    def bound(self, rows: Floats, answers: Floats) -> Callable[[], object]:
        """A call that reads and writes these very arrays, which the caller must keep."""
        binding = self._session.io_binding()
        binding.bind_input(self._takes, "cpu", 0, rows.dtype, rows.shape, rows.ctypes.data)
        binding.bind_output(self._gives, "cpu", 0, answers.dtype, answers.shape, answers.ctypes.data)
        # Past the Python wrapper, whose checks for GPUs take as long as four of a net's layers.
        return partial(self._session._sess.run_with_iobinding, binding._iobinding, onnxruntime.RunOptions())
