"""From torch to ONNX, checked."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from weakside.engine.models.nets import open_net

TOLERANCE = 1e-4


def export_onnx(
    net: torch.nn.Module, inputs: Mapping[str, torch.Tensor], outputs: Sequence[str], path: Path
) -> float:
    """Write `net` with a free batch size, and return onnxruntime's largest difference from torch on `inputs`.

    The engine's events must not depend on how frames were chunked, so a net is refused unless each row's
    result is the same to the bit in batches of two or more. Linear, ReLU, sigmoid, clamp, products and sums
    of two tensors pass; exp, softplus and reductions may not. A single row is summed in another order.
    """
    net.eval()
    with warnings.catch_warnings():
        # The exporter that replaces this one needs another package, and writes larger graphs.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            net,
            tuple(rows[:2] for rows in inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "rows"} for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )
    session = open_net(path)

    def run(span: slice) -> np.ndarray:
        return side_by_side(session.run(None, {name: rows[span].numpy() for name, rows in inputs.items()}))

    with torch.no_grad():
        expected = net(*inputs.values())
    whole = run(slice(None))
    difference = float(np.abs(whole - side_by_side(expected if len(outputs) > 1 else [expected])).max())
    if not difference <= TOLERANCE:
        raise RuntimeError(f"{path} differs from its torch net by {difference}")
    for size in (2, 5, 17):
        for start in range(0, min(len(whole) - size, 200), size):
            if not np.array_equal(run(slice(start, start + size)), whole[start : start + size]):
                raise RuntimeError(f"{path} gives other results in batches of {size}")
    return difference


def side_by_side(outputs: Sequence[np.ndarray | torch.Tensor]) -> np.ndarray:
    return np.hstack([np.asarray(output).reshape(len(output), -1) for output in outputs])
