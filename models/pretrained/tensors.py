"""Reading constant tensors out of a TFLite file."""

import numpy as np
import tflite
from numpy.typing import NDArray

DTYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


def read_constant(model: tflite.Model, tensor: tflite.Tensor) -> NDArray | None:
    """The tensor's dense values, or None if it is computed at run time."""
    buffer = model.Buffers(tensor.Buffer())
    if buffer.DataLength() == 0:
        return None
    values = buffer.DataAsNumpy().view(DTYPES[tensor.Type()])
    shape = [tensor.Shape(axis) for axis in range(tensor.ShapeLength())]
    if tensor.Sparsity() is None:
        return values.reshape(shape)

    # Compressed rows, on the last axis only.
    last = tensor.Sparsity().DimMetadata(len(shape) - 1)
    starts = _read_indices(last.ArraySegmentsType(), last.ArraySegments())
    columns = _read_indices(last.ArrayIndicesType(), last.ArrayIndices())
    dense = np.zeros((len(starts) - 1, shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(starts)), columns] = values
    return dense.reshape(shape)


def unpack(kind: type, table):
    """A FlatBuffers union member as `kind`."""
    member = kind()
    member.Init(table.Bytes, table.Pos)
    return member


def _read_indices(kind: int, table) -> NDArray:
    return unpack(INDEX_VECTORS[kind], table).ValuesAsNumpy().astype(np.intp)
