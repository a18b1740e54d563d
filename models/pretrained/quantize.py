"""An 8-bit copy of the hand model, for video. calibrate.py measures the ranges that it needs."""

import json
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .convert import TO_NCHW, TO_NHWC

RANGES = Path(__file__).with_name("hand_ranges.json")
# Without VNNI, a processor adds pairs of products in 16 bits, which full 8-bit weights overflow.
# Depthwise kernels are widened first.
POINTWISE_LIMIT, DEPTHWISE_LIMIT = 63, 127
CEILING = 6  # of ReLU6
FAINTEST = 0.05  # limits the gain of a channel that is never lit


def feature_maps(graph: onnx.GraphProto) -> list[str]:
    """The tensors to hold in 8 bits. A convolution's ReLU6 is part of it."""
    clipped = {node.input[0] for node in graph.node if node.op_type == "Clip"}
    outputs = [n.output[0] for n in graph.node if n.op_type in {"Mul", "Conv", "Clip", "Add"}]
    return [name for name in outputs if name not in clipped]


def quantize(model: onnx.ModelProto) -> onnx.ModelProto:
    """Adds Quantize and Dequantize pairs, which onnxruntime fuses into 8-bit kernels."""
    ranges = dict(zip(feature_maps(model.graph), json.loads(RANGES.read_text()), strict=True))
    result = onnx.ModelProto()
    result.CopyFrom(model)
    graph = _Rewriter(result.graph)
    nodes = list(result.graph.node)
    for expand, clip, depthwise in zip(nodes, nodes[1:], nodes[2:], strict=False):
        if clip.op_type == "Clip" and graph.is_depthwise(depthwise):
            graph.stretch_channels(expand, depthwise, *ranges[expand.input[0]])
    for node in nodes:
        if node.op_type == "Conv":
            graph.quantize_weights(node)
        graph.nodes.append(node)
        if node.output[0] in ranges:
            graph.quantize_output(node, *ranges[node.output[0]])
    graph.finish()
    _regroup_first_layer(result.graph)
    return result


def _regroup_first_layer(graph: onnx.GraphProto) -> None:
    """Reads four pixels as one of 12 channels, and writes two as one. It is the same sum, but
    onnxruntime's fast kernel cannot take 3 channels. The picture's bytes go in as they are."""
    constants = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
    nodes = list(graph.node)
    at = next(index for index, node in enumerate(nodes) if node.op_type == "Conv")
    convolution, clip, quantizer = nodes[at : at + 3]
    source, kernel, bias = convolution.input
    rows = constants[f"{kernel}_int"].transpose(0, 2, 3, 1)
    both = [np.pad(rows, [(0, 0), (0, 0), (left, 5 - left), (0, 0)]) for left in (0, 2)]
    constants[f"{kernel}_int"] = np.concatenate(both).reshape(-1, 3, 2, 12).transpose(0, 3, 1, 2)
    for name in [f"{kernel}_scale", f"{kernel}_zero", *nodes[at - 1].input]:
        constants[name] = np.tile(constants[name], 2)
    constants["fours"] = np.array([1, 224, 56, 12])
    constants["singles"] = np.array([1, 112, 112, len(rows)])
    result, quantizer.output[0] = quantizer.output[0], "pairs"
    nodes[: at + 3] = [
        helper.make_node("Reshape", ["picture", "fours"], ["grouped"]),
        helper.make_node("Transpose", ["grouped"], [f"{source}_int"], perm=TO_NCHW),
        *nodes[at - 3 : at],
        helper.make_node(
            "Conv", [source, kernel, bias], convolution.output, strides=[2, 1], pads=[0, 0, 1, 1]
        ),
        clip,
        quantizer,
        helper.make_node("Transpose", ["pairs"], ["pairs_last"], perm=TO_NHWC),
        helper.make_node("Reshape", ["pairs_last", "singles"], ["singles_last"]),
        helper.make_node("Transpose", ["singles_last"], [result], perm=TO_NCHW),
    ]
    graph.CopyFrom(_rebuilt(graph, nodes, constants))


def _rebuilt(
    graph: onnx.GraphProto, nodes: list[onnx.NodeProto], constants: dict[str, np.ndarray]
) -> onnx.GraphProto:
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items() if k in used]
    return helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors)


def _rounded(filters: np.ndarray) -> np.ndarray:
    """Each filter keeps its sum. An edge filter that lost it would respond to plain brightness."""
    rows = filters.reshape(len(filters), -1)
    whole, fractions = np.divmod(rows, 1)
    places = np.argsort(-fractions, kind="stable").argsort()
    return (whole + (places < fractions.sum(axis=1, keepdims=True).round())).reshape(filters.shape)


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.nodes: list[onnx.NodeProto] = []
        self.constants = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
        self.scales: dict[str, float] = {}

    def is_depthwise(self, node: onnx.NodeProto) -> bool:
        return node.op_type == "Conv" and self.constants[node.input[1]].shape[1] == 1

    def stretch_channels(
        self, expand: onnx.NodeProto, depthwise: onnx.NodeProto, low: float, high: float
    ) -> None:
        """Some channels span only a few of the 256 levels, and the next layer magnifies them a
        hundred times. This moves as much of that gain forward as no input can push to the ceiling.
        """
        _, kernel, bias = expand.input
        weights = self.constants[kernel]
        peaks = self.constants[bias] + np.maximum(weights * low, weights * high).sum(axis=(1, 2, 3))
        gains = CEILING / peaks.clip(FAINTEST, CEILING)
        for name, factors in (kernel, gains), (bias, gains), (depthwise.input[1], 1 / gains):
            self.constants[name] = (self.constants[name].T * factors).T

    def quantize_output(self, node: onnx.NodeProto, low: float, high: float) -> None:
        name = node.output[0]
        self.scales[name] = scale = (high - low) / 255
        grid = self._grid(name, np.float32(scale), np.uint8(round(-low / scale)))
        node.output[0] = f"{name}_float"
        self.nodes += [
            helper.make_node("QuantizeLinear", [node.output[0], *grid], [f"{name}_int"]),
            helper.make_node("DequantizeLinear", [f"{name}_int", *grid], [name]),
        ]

    def quantize_weights(self, node: onnx.NodeProto) -> None:
        source, kernel, bias = node.input
        values = self.constants[kernel]
        limit = DEPTHWISE_LIMIT if self.is_depthwise(node) else POINTWISE_LIMIT
        # The floor keeps the bias of a channel with no weights within 32 bits.
        scales = np.maximum(np.abs(values).max(axis=(1, 2, 3)) / limit, 1e-6)
        self._store(kernel, scales, np.int8)
        self._store(bias, scales * np.float32(self.scales[source]), np.int32)

    def finish(self) -> None:
        self.graph.CopyFrom(_rebuilt(self.graph, self.nodes, self.constants))

    def _store(self, name: str, scales: np.ndarray, kind: type) -> None:
        levels = _rounded((self.constants.pop(name).T / scales).T)
        self.constants[f"{name}_int"] = levels.astype(kind)
        grid = self._grid(name, scales, np.zeros(len(scales), kind))
        self.nodes.append(
            helper.make_node("DequantizeLinear", [f"{name}_int", *grid], [name], axis=0)
        )

    def _grid(self, name: str, scale: np.ndarray, zero: np.ndarray) -> list[str]:
        self.constants |= {f"{name}_scale": scale, f"{name}_zero": zero}
        return [f"{name}_scale", f"{name}_zero"]
