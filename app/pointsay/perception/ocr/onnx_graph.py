"""An ONNX file, taken apart far enough to swap some of its nodes.

It is a protobuf message, and the field numbers are those of onnx.proto. A few edits do not warrant shipping the
libraries that write one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RUNTIME = b"com.microsoft"  # the domain of onnxruntime's own operations

_GRAPH, _DOMAINS = 7, 8  # of a model
_NODE, _TENSOR, _INPUT, _OUTPUT = 1, 5, 11, 12  # of a graph
_TAKES, _GIVES, _OPERATION, _ATTRIBUTE, _DOMAIN = 1, 2, 4, 5, 7  # of a node
_SIZE, _TYPE, _NAME, _DATA = 1, 2, 8, 9  # of a tensor
_TYPES = {"float32": 1, "uint8": 2, "int8": 3}

RawBytes = bytes | memoryview


class OnnxNode(NamedTuple):
    operation: bytes
    takes: Sequence[bytes]
    gives: Sequence[bytes]
    attributes: Sequence[bytes] = ()  # each is a message
    domain: bytes = b""


class Network:
    """A graph with one output, and one input: floats of any shape, called "x". It starts empty."""

    def __init__(self) -> None:
        self.nodes: list[OnnxNode] = []
        self._tensors: dict[bytes, RawBytes] = {}
        self._rest = {_DOMAINS: [memoryview(_field(2, 11))]}  # the version of the standard operations

    @classmethod
    def read(cls, model: bytes) -> "Network":
        """The shapes that the file notes, for its input and for inner values, are left out."""
        network = cls()
        network._rest = _message(memoryview(model))
        graph = _message(network._rest.pop(_GRAPH)[0])
        network.nodes = [_read_node(node) for node in graph[_NODE]]
        network._tensors = {bytes(_message(each)[_NAME][0]): each for each in graph[_TENSOR]}
        return network

    def floats(self, name: bytes) -> NDArray[np.float32]:
        tensor = memoryview(self._tensors[name])
        shape = [value for number, value in _fields(tensor) if number == _SIZE and isinstance(value, int)]
        return np.frombuffer(_message(tensor)[_DATA][0], np.float32).reshape(shape)

    def add(self, name: bytes, values: np.ndarray) -> bytes:
        """Keep a tensor under `name`, which is returned."""
        sizes = b"".join(_field(_SIZE, size) for size in values.shape)
        kind = _field(_TYPE, _TYPES[values.dtype.name])
        self._tensors[name] = sizes + kind + _field(_NAME, name) + _field(_DATA, values.tobytes())
        return name

    def to_bytes(self) -> bytes:
        """What the last node gives is the output. Tensors that no node takes are left out."""
        taken = {name for node in self.nodes for name in node.takes}
        graph = [
            *(_field(_NODE, _write_node(node)) for node in self.nodes),
            *(_field(_TENSOR, tensor) for name, tensor in self._tensors.items() if name in taken),
            _field(_INPUT, _field(1, b"x") + _field(2, _field(1, _field(1, _TYPES["float32"])))),
            _field(_OUTPUT, _field(1, self.nodes[-1].gives[0])),
        ]
        rest = [_field(number, each) for number, contents in self._rest.items() for each in contents]
        runtime = _field(_DOMAINS, _field(1, RUNTIME) + _field(2, 1))
        return b"".join((_field(1, 8), *rest, runtime, _field(_GRAPH, b"".join(graph))))  # format version 8


def attribute(name: bytes, value: int | Sequence[int]) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, 2)
    return _field(1, name) + b"".join(_field(8, each) for each in value) + _field(20, 7)


def _read_node(message: memoryview) -> OnnxNode:
    parts = _message(message)
    operation, takes, gives, attributes = (
        [bytes(each) for each in parts[number]] for number in (_OPERATION, _TAKES, _GIVES, _ATTRIBUTE)
    )
    return OnnxNode(operation[0], takes, gives, attributes, b"".join(parts[_DOMAIN]))


def _write_node(node: OnnxNode) -> bytes:
    parts = {_TAKES: node.takes, _GIVES: node.gives, _ATTRIBUTE: node.attributes}
    listed = b"".join(_field(number, each) for number, contents in parts.items() for each in contents)
    return listed + _field(_OPERATION, node.operation) + _field(_DOMAIN, node.domain)


def _field(number: int, value: int | RawBytes) -> bytes:
    if isinstance(value, int):
        return _write_number(number << 3) + _write_number(value)
    return _write_number(number << 3 | 2) + _write_number(len(value)) + value


def _message(message: memoryview) -> dict[int, list[memoryview]]:
    """The fields that are not plain numbers."""
    parts = defaultdict(list)
    for number, value in _fields(message):
        if not isinstance(value, int):
            parts[number].append(value)
    return parts


def _fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(message):
        key, at = _read_number(message, at)
        value, at = _read_number(message, at)
        if key & 7 == 2:
            yield key >> 3, message[at : at + value]
            at += value
        else:
            yield key >> 3, value


def _write_number(value: int) -> bytes:
    low = bytearray()
    while value > 0x7F:
        low.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*low, value])


def _read_number(data: memoryview, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] & 0x80:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | data[at] << shift, at + 1
