"""Drops channels that training left unused, and pads the rest to a count that runs fast."""

from collections import Counter

import numpy as np
import onnx
from onnx import numpy_helper

BLOCK = ["Conv", "Clip", "Conv", "Clip", "Conv"]  # MobileNet's expand, depthwise and project
NEGLIGIBLE = 1e-5
LANES = 16  # onnxruntime's fast kernels want a multiple of this


def prune(graph: onnx.GraphProto) -> None:
    weights = {tensor.name: tensor for tensor in graph.initializer}
    readers = Counter(name for node in graph.node for name in node.input)
    for start in range(len(graph.node)):
        block = graph.node[start : start + len(BLOCK)]
        if [node.op_type for node in block] != BLOCK:
            continue
        expand, _, depthwise, _, project = block
        groups = [attribute for attribute in depthwise.attribute if attribute.name == "group"]
        if not groups or any(readers[node.output[0]] > 1 for node in block[:-1]):
            continue
        use = np.abs(numpy_helper.to_array(weights[project.input[1]])).max(axis=(0, 2, 3))
        count = LANES * -(-np.count_nonzero(use > NEGLIGIBLE) // LANES)
        kept = np.sort(np.argsort(-use, kind="stable")[:count])
        groups[0].i = count
        _keep(weights[project.input[1]], kept, count, axis=1)
        for name in [*expand.input[1:], *depthwise.input[1:]]:
            _keep(weights[name], kept, count, axis=0)


def _keep(tensor: onnx.TensorProto, channels: np.ndarray, count: int, axis: int) -> None:
    values = numpy_helper.to_array(tensor).take(channels, axis)
    padding = [(0, (count - len(channels)) * (each == axis)) for each in range(values.ndim)]
    tensor.CopyFrom(numpy_helper.from_array(np.pad(values, padding), tensor.name))
