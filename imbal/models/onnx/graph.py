"""Write an ONNX graph as one would write NumPy: each operation on a `Tensor` adds a node.

A tensor is rows × columns unless a comment says otherwise, so a single value for each row is rows × 1.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from imbal.errors import InputError

OPSETS = {"": 21, "ai.onnx.ml": 5}  # the first whose trees keep doubles
IR_VERSION = 10
ML_OPERATORS = ("LabelEncoder", "TreeEnsemble")
MOST_BYTES = 2**31 - 2**20  # Protocol Buffers end at 2 GB


class NotExportable(InputError):
    def __init__(self, cause: str, mend: str) -> None:
        super().__init__(f"the model cannot be exported to ONNX: {cause}. {mend}")


class Graph:
    """The nodes so far. What is computed twice is stored once, and what no output needs is left out."""

    def __init__(self, reserved_names: Collection[str]) -> None:
        self._inputs: list[Tensor] = []
        self._nodes: dict[str, onnx.NodeProto] = {}  # by the name of their result
        self._names: dict[bytes, str] = {}  # by the hash of a node
        self._prefix = "_"
        while any(name.startswith(self._prefix) for name in reserved_names):
            self._prefix += "_"

    def input(self, name: str, dtype: type) -> "Tensor":
        """Add an input of shape [N], and give it as rows × 1."""
        self._inputs.append(Tensor(self, name, dtype))
        return self._inputs[-1].apply("Unsqueeze", self.constant([1], np.int64))

    def constant(self, value: Any, dtype: type = np.float64) -> "Tensor":
        return self.node("Constant", [], dtype, value=np.asarray(value, dtype))

    def repeated(self, row: Any, dtype: type = np.float64) -> "Tensor":
        """Give every row these values."""
        rows = self._inputs[0].apply("Shape", dtype=np.int64)
        shape = rows.apply("Concat", [1], axis=0)
        return self.constant([row], dtype).apply("Expand", shape)

    def node(
        self, operator: str, inputs: Sequence["Tensor"], dtype: type, outputs: int = 1, **attributes: Any
    ) -> "Tensor":
        """Add an operator, and give the first of its outputs. An attribute that is an array becomes a tensor."""
        for key, value in attributes.items():
            if isinstance(value, np.ndarray):
                attributes[key] = numpy_helper.from_array(value)
        domain = "ai.onnx.ml" if operator in ML_OPERATORS else ""
        node = helper.make_node(operator, [each.name for each in inputs], [], domain=domain, **attributes)
        digest = hashlib.sha256(node.SerializeToString()).digest()
        name = self._names.setdefault(digest, f"{self._prefix}{len(self._names)}")
        node.output.extend([name, *(f"{name}.{number}" for number in range(1, outputs))])
        self._nodes.setdefault(name, node)
        return Tensor(self, name, dtype)

    def model(self, outputs: Mapping[str, tuple["Tensor", int]]) -> onnx.ModelProto:
        """Finish the graph. Each output comes with its width, and one of width 1 gets the shape [N]."""
        last_nodes = []
        described = []
        for name, (tensor, width) in outputs.items():
            shaped = tensor.flattened() if width == 1 else tensor
            last_nodes.append(helper.make_node("Identity", [shaped.name], [name]))
            described.append(_described(name, tensor.dtype, ["N"] if width == 1 else ["N", width]))
        nodes = self._with_all_they_need(last_nodes)
        if sum(node.ByteSize() for node in nodes) > MOST_BYTES:
            raise NotExportable("it would take over 2 GB, which is the format's limit", "Fit fewer or smaller trees.")
        inputs = [_described(each.name, each.dtype, ["N"]) for each in self._inputs]
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        graph = helper.make_graph(nodes, "model", inputs, described)
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

    def _with_all_they_need(self, last_nodes: list[onnx.NodeProto]) -> list[onnx.NodeProto]:
        needed = {name for node in last_nodes for name in node.input}
        earlier = []
        for name, node in reversed(self._nodes.items()):
            if name in needed:
                needed.update(node.input)
                earlier.append(node)
        return [*reversed(earlier), *last_nodes]


def _described(name: str, dtype: type, shape: list[str | int]) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, _element_type(dtype), shape)


def _element_type(dtype: type) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


@dataclass(frozen=True, eq=False)
class Tensor:
    """A value in a graph. A number or an array beside it becomes a constant of its type."""

    graph: Graph
    name: str
    dtype: type  # as in NumPy, where strings are objects
    __array_ufunc__ = None  # so that an array on the left leaves the operation to this class

    def apply(self, operator: str, *others: Any, dtype: type | None = None, **attributes: Any) -> "Tensor":
        """Apply any operator, with this as its first input. `dtype` is the result's, if it has another."""
        return self.graph.node(operator, [self, *map(self._like, others)], dtype or self.dtype, **attributes)

    def _like(self, other: Any) -> "Tensor":
        return other if isinstance(other, Tensor) else self.graph.constant(other, self.dtype)

    def __add__(self, other: Any) -> "Tensor":
        return self.apply("Add", other)

    def __sub__(self, other: Any) -> "Tensor":
        return self.apply("Sub", other)

    def __mul__(self, other: Any) -> "Tensor":
        return self.apply("Mul", other)

    def __truediv__(self, other: Any) -> "Tensor":
        return self.apply("Div", other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> "Tensor":
        return self._like(other) - self

    def __rtruediv__(self, other: Any) -> "Tensor":
        return self._like(other) / self

    def __matmul__(self, other: np.ndarray) -> "Tensor":
        # ONNX Runtime would fold a scalar factor into a neighbouring MatMul, in single precision.
        return self.apply("Gemm", other)

    def __mod__(self, divisor: float) -> "Tensor":
        """The remainder of floats by a positive divisor. As in Python, it is never negative."""
        remainder = self.apply("Mod", divisor, fmod=1)
        return where(remainder < 0, remainder + divisor, remainder)

    def __floordiv__(self, divisor: float) -> "Tensor":
        return (self / divisor).apply("Floor")

    def __gt__(self, other: Any) -> "Tensor":
        return self.apply("Greater", other, dtype=bool)

    def __ge__(self, other: Any) -> "Tensor":
        return self.apply("GreaterOrEqual", other, dtype=bool)

    def __lt__(self, other: Any) -> "Tensor":
        return self.apply("Less", other, dtype=bool)

    def equals(self, other: Any) -> "Tensor":
        return self.apply("Equal", other, dtype=bool)

    def is_nan(self) -> "Tensor":
        return self.apply("IsNaN", dtype=bool)

    def astype(self, dtype: type) -> "Tensor":
        return self.apply("Cast", dtype=dtype, to=_element_type(dtype))

    def clip(self, least: float, most: float) -> "Tensor":
        return self.apply("Clip", least, most)

    def take(self, columns: Any) -> "Tensor":
        return self.apply("Gather", self.graph.constant(columns, np.int64), axis=1)

    def sum(self) -> "Tensor":
        """The sum of each row."""
        return self.apply("ReduceSum", self.graph.constant([1], np.int64))

    def max(self) -> "Tensor":
        """The largest value of each row."""
        return self.apply("ReduceMax", self.graph.constant([1], np.int64))

    def argmax(self) -> "Tensor":
        """The first column that has each row's largest value."""
        return self.apply("ArgMax", dtype=np.int64, axis=1)

    def flattened(self) -> "Tensor":
        """Rows × 1 in the shape [N]."""
        return self.apply("Squeeze", self.graph.constant([1], np.int64))

    def rows_of(self, table: np.ndarray, dtype: type = np.float64) -> "Tensor":
        """Look up these row numbers in a table. A table of one dimension gives rows × 1."""
        rows = self.graph.constant(table.reshape(len(table), -1), dtype)
        return rows.apply("Gather", self.flattened(), axis=0)

    def mapped(self, mapping: Mapping[Any, Any], default: Any, dtype: type) -> "Tensor":
        """Give each string's or float's value in the mapping, or else the default."""
        if not mapping:
            return self.graph.repeated([default], dtype)
        return self.apply(
            "LabelEncoder",
            dtype=dtype,
            keys_tensor=np.array(list(mapping), self.dtype),
            values_tensor=np.array(list(mapping.values()), dtype),
            default_tensor=np.array([default], dtype),
        )


def where(condition: Tensor, chosen: Any, otherwise: Any) -> Tensor:
    """As `np.where`, where one of the two choices is a tensor."""
    typed = chosen if isinstance(chosen, Tensor) else otherwise
    return condition.apply("Where", typed._like(chosen), typed._like(otherwise), dtype=typed.dtype)


def hstack(tensors: Sequence[Tensor]) -> Tensor:
    return tensors[0].apply("Concat", *tensors[1:], axis=1)


def total(tensors: Sequence[Tensor]) -> Tensor:
    """Add from left to right, which rounds as a loop in Python does."""
    return sum(tensors[1:], tensors[0])
