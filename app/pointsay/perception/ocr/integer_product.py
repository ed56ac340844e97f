"""A product of matrices in 8-bit integers, as a node of a network. It is up to three times as quick as in floats."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pointsay.perception.ocr.onnx_graph import RUNTIME, Network, OnnxNode
from pointsay.perception.runtime import open_session

Floats = NDArray[np.float32]


def integer_product(
    network: Network, source: bytes, weights: Floats, bias: Floats, result: bytes
) -> OnnxNode:
    """`source @ weights + bias`, with a scale for each column of the weights."""
    return _product(network, source, weights, bias, result, signed=_signed_weights_are_exact())


def _product(
    network: Network, source: bytes, weights: Floats, bias: Floats, result: bytes, *, signed: bool
) -> OnnxNode:
    scales = np.maximum(np.abs(weights).max(axis=0), np.float32(1e-12)) / np.float32(127)
    zero = np.array(0, np.int8) if signed else np.array(128, np.uint8)
    tensors = {
        b".weights": (np.rint(weights / scales) + zero).astype(zero.dtype),
        b".scales": scales,
        b".zero": zero,
        b".bias": bias.ravel(),
    }
    names = [network.add(result + ending, values) for ending, values in tensors.items()]
    return OnnxNode(b"DynamicQuantizeMatMul", [source, *names], [result], domain=RUNTIME)


@cache
def _signed_weights_are_exact() -> bool:
    """They are the quicker kind, but an x86 processor without VNNI adds their products in 16 bits, and overflows."""
    network, ones = Network(), np.ones((64, 64), np.float32)
    network.nodes.append(_product(network, b"x", ones, 0 * ones[0], b"sums", signed=True))
    (sums,) = open_session(network.to_bytes(), threads=1).run(None, {"x": ones})
    return bool(np.allclose(sums, 64))
