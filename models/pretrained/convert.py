"""TFLite to ONNX, for the operators that MediaPipe's models use.

The result takes one RGB uint8 picture, (height, width, 3), and gives TFLite's outputs in its order.
Inside, feature maps are NCHW.
"""

import numpy as np
import onnx
import tflite
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from .catalogue import Pretrained
from .prune import prune
from .tensors import read_constant, unpack

TO_NCHW = [0, 3, 1, 2]
TO_NHWC = [0, 2, 3, 1]


def convert(flatbuffer: bytes, pretrained: Pretrained) -> onnx.ModelProto:
    return _Converter(tflite.Model.GetRootAs(flatbuffer)).convert(pretrained)


class _Converter:
    """Has one method for each operator, named after it, which returns the output's ONNX name."""

    def __init__(self, model: tflite.Model) -> None:
        self.model = model
        self.graph = model.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []
        # For each TFLite tensor: its values if constant, else its ONNX name once computed.
        self.values = {
            index: read_constant(model, self.graph.Tensors(index))
            for index in range(self.graph.TensorsLength())
        }

    def convert(self, pretrained: Pretrained) -> onnx.ModelProto:
        source = self.graph.Inputs(0)
        size = ["height", "width"] if pretrained.any_size else self.shape(source)[1:3]
        picture = helper.make_tensor_value_info("picture", TensorProto.UINT8, [*size, 3])
        self.values[source] = self.normalise("picture", pretrained.black)

        for index in range(self.graph.OperatorsLength()):
            op = self.graph.Operators(index)
            name = tflite.opcode2name(self.model.OperatorCodes(op.OpcodeIndex()).BuiltinCode())
            inputs = [self.values[tensor] for tensor in op.InputsAsNumpy()]
            self.values[op.Outputs(0)] = getattr(self, name.lower())(op, *inputs)

        outputs = [
            helper.make_tensor_value_info(
                self.channels_last(tensor), TensorProto.FLOAT, [None] * len(self.shape(tensor))
            )
            for tensor in self.graph.OutputsAsNumpy()
        ]
        graph = helper.make_graph(self.nodes, pretrained.module, [picture], outputs, self.weights)
        prune(graph)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)

    def node(self, kind: str, *inputs: str | NDArray, **attributes) -> str:
        names = [self.constant(item) if not isinstance(item, str) else item for item in inputs]
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], output, **attributes))
        return output

    def constant(self, values: NDArray) -> str:
        self.weights.append(numpy_helper.from_array(np.asarray(values), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def shape(self, tensor: int) -> list[int]:
        return self.graph.Tensors(tensor).ShapeAsNumpy().tolist()

    def channels_last(self, tensor: int) -> str:
        name = self.values[tensor]
        return self.node("Transpose", name, perm=TO_NHWC) if len(self.shape(tensor)) == 4 else name

    def normalise(self, picture: str, black: float) -> str:
        planes = self.node(
            "Transpose", self.node("Unsqueeze", picture, np.array([0])), perm=TO_NCHW
        )
        scaled = self.node(
            "Mul", self.node("Cast", planes, to=TensorProto.FLOAT), np.float32((1 - black) / 255)
        )
        return self.node("Add", scaled, np.float32(black)) if black else scaled

    def activate(self, x: str, options) -> str:
        match options.FusedActivationFunction():
            case tflite.ActivationFunctionType.NONE:
                return x
            case tflite.ActivationFunctionType.RELU:
                return self.node("Relu", x)
            case tflite.ActivationFunctionType.RELU6:
                return self.node("Clip", x, np.float32(0), np.float32(6))
        raise NotImplementedError(f"activation {options.FusedActivationFunction()}")

    def window(self, op, options, kernel: tuple[int, ...]) -> dict[str, list[int]]:
        """SAME padding puts the odd pixel last. Free sizes must divide by the stride."""
        strides = [options.StrideH(), options.StrideW()]
        total = [0, 0]
        if options.Padding() == tflite.Padding.SAME:
            sizes = self.shape(op.Inputs(0))[1:3]
            total = [
                max(span - (size % stride or stride), 0)
                for span, size, stride in zip(kernel, sizes, strides, strict=True)
            ]
        pads = [pad // 2 for pad in total] + [pad - pad // 2 for pad in total]
        return {"kernel_shape": list(kernel), "strides": strides, "pads": pads}

    def scale_channels(self, x: str, gains: NDArray) -> str:
        """As a convolution, so that onnxruntime keeps its blocked layout and fuses the next Add."""
        return self.node("Conv", x, gains.reshape(-1, 1, 1, 1), group=gains.size)

    def dequantize(self, op, values):
        return values.astype(np.float32)

    def densify(self, op, values):
        return values

    def conv_2d(self, op, x, kernel, bias):
        options = unpack(tflite.Conv2DOptions, op.BuiltinOptions())
        window = self.window(op, options, kernel.shape[1:3])
        return self.activate(
            self.node("Conv", x, kernel.transpose(TO_NCHW), bias, **window), options
        )

    def depthwise_conv_2d(self, op, x, kernel, bias):
        options = unpack(tflite.DepthwiseConv2DOptions, op.BuiltinOptions())
        window = self.window(op, options, kernel.shape[1:3])
        y = self.node("Conv", x, kernel.transpose(3, 0, 1, 2), bias, group=len(bias), **window)
        return self.activate(y, options)

    def max_pool_2d(self, op, x):
        options = unpack(tflite.Pool2DOptions, op.BuiltinOptions())
        window = self.window(op, options, (options.FilterHeight(), options.FilterWidth()))
        return self.activate(self.node("MaxPool", x, **window), options)

    def fully_connected(self, op, x, kernel, bias):
        options = unpack(tflite.FullyConnectedOptions, op.BuiltinOptions())
        return self.activate(self.node("Gemm", x, kernel, bias, transB=1), options)

    def prelu(self, op, x, slopes):
        # onnxruntime's own PRelu would take half of the model's time.
        positive = self.scale_channels(self.node("Relu", x), 1 - slopes)
        return self.node("Add", self.scale_channels(x, slopes), positive)

    def add(self, op, x, y):
        return self.activate(self.node("Add", x, y), unpack(tflite.AddOptions, op.BuiltinOptions()))

    def relu(self, op, x):
        return self.node("Relu", x)

    def logistic(self, op, x):
        return self.node("Sigmoid", x)

    def mean(self, op, x, axes):
        assert axes.tolist() == [1, 2]
        return self.node("Flatten", self.node("GlobalAveragePool", x))

    def pad(self, op, x, amounts):
        return self.node("Pad", x, amounts[TO_NCHW].T.ravel().astype(np.int64))

    def resize_bilinear(self, op, x, size):
        assert unpack(tflite.ResizeBilinearOptions, op.BuiltinOptions()).HalfPixelCenters()
        scales = np.array([1, 1, *(size / self.shape(op.Inputs(0))[1:3])], np.float32)
        return self.node("Resize", x, "", scales, mode="linear")

    def depth_to_space(self, op, x):
        block = unpack(tflite.DepthToSpaceOptions, op.BuiltinOptions()).BlockSize()
        return self.node("DepthToSpace", x, blocksize=block, mode="DCR")

    def reshape(self, op, *_):
        shape = self.shape(op.Outputs(0))
        shape[1] = -1  # the number of anchors follows the picture's size
        return self.node("Reshape", self.channels_last(op.Inputs(0)), np.array(shape))

    def concatenation(self, op, *parts):
        axis = unpack(tflite.ConcatenationOptions, op.BuiltinOptions()).Axis()
        return self.node("Concat", *parts, axis=axis)
