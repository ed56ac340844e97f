"""PP-OCRv6's recognition network, edited so that it does less work.

It takes `strip`, one line in grey levels and of any height, and gives the likeliest of its `classes` at each step
along the line, with their `chances`.

Most of the work is products of matrices, which are done in 8-bit integers. Their inputs are scaled by their largest
value, so a batch would make each line's reading depend on the others. The network takes one line at a time.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper

from resources.ocr_models.graphs import RUNTIME, Floats, Graph

_WEIGHTS, _BIAS = "linear_8.w_0", "linear_8.b_0"  # of the last layer
_LAST_LATIN = "\u017f"
_SAMPLE = 32  # one in so many of the other characters stands for them all
_LEAD = 20.0  # in logits. Past 18, the others had at most 1.3% of the chance at any of 8,300 steps


def prepare(published: onnx.ModelProto, note: str) -> onnx.ModelProto:
    graph = Graph(published)
    _take_grey(graph)
    _free_height(graph)
    _replace_mixers(graph)
    _replace_head(graph)
    return graph.finish(
        helper.make_tensor_value_info("strip", TensorProto.UINT8, [1, 1, "height", "width"]),
        [
            helper.make_tensor_value_info("classes", TensorProto.INT64, ["steps"]),
            helper.make_tensor_value_info("chances", TensorProto.FLOAT, ["steps"]),
        ],
        note,
    )


def _take_grey(graph: Graph) -> None:
    first, rest = graph.nodes[0], graph.cut(0)
    graph.add(first.input[1], graph.tensors[first.input[1]].sum(axis=1, keepdims=True))
    scaled = graph.then("Div", graph.then("Cast", "strip", to=TensorProto.FLOAT), np.float32(127.5))
    first.input[0] = graph.then("Sub", scaled, np.float32(1))
    graph.nodes += rest


def _free_height(graph: Graph) -> None:
    """A pooling over three rows wants a strip of 48 pixels. It gets an uncounted row of padding below."""
    (at,) = graph.find(["AveragePool"])
    next(each for each in graph.nodes[at].attribute if each.name == "pads").ints[2] = 1


def _replace_mixers(graph: Graph) -> None:
    """A mixer widens each place's channels, bends them, narrows them again, and often adds what it was given."""
    for at in graph.find(["Conv", "Gelu", "Conv"]):
        widen, _, narrow, *rest = graph.cut(at)
        # With the sum inside them, onnxruntime merges both transpositions into the convolutions beside them.
        turned = values = graph.then("Transpose", widen.input[0], perm=(0, 2, 3, 1))
        for conv in (widen, narrow):
            weights, bias = (graph.tensors[name] for name in conv.input[1:])
            values = _product(graph, values, weights.squeeze((2, 3)).T, bias)
            if conv is widen:
                values = graph.then("Gelu", values, domain=RUNTIME)
        last = narrow
        if rest[0].op_type == "Add" and widen.input[0] in rest[0].input:
            values, last = graph.then("Add", values, turned), rest.pop(0)
        graph.nodes += [helper.make_node("Transpose", [values], last.output, perm=(0, 3, 1, 2)), *rest]


def _replace_head(graph: Graph) -> None:
    """Of 18,710 classes, 317 are Latin. The rest are weighed only at steps where none of those is far ahead."""
    listed = next(each.value for each in graph.model.metadata_props if each.key == "character")
    alphabet = ["", *listed.removesuffix("\n").split("\n"), " "]
    is_latin = np.array([character <= _LAST_LATIN for character in alphabet])
    latin, sample = np.flatnonzero(is_latin), np.flatnonzero(~is_latin)[::_SAMPLE]
    weights, bias = graph.tensors[_WEIGHTS], graph.tensors[_BIAS]
    head = graph.cut(next(at for at, node in enumerate(graph.nodes) if _WEIGHTS in node.input))[0]
    steps = graph.then("Flatten", head.input[0], axis=2)

    def top(scores: str) -> str:
        return graph.then("ReduceMax", scores, axes=[1], keepdims=0)

    def likeliest(scores: str) -> tuple[str, str]:
        return graph.then("ArgMax", scores, axis=1, keepdims=0), top(graph.then("Softmax", scores))

    near, far = (_product(graph, steps, weights[:, some], bias[some]) for some in (latin, sample))
    close = graph.then("Less", graph.then("Sub", top(near), top(far)), np.float32(_LEAD))
    doubtful = graph.then("Squeeze", graph.then("NonZero", close), axes=[0])
    classes, chances = likeliest(near)
    quick = graph.then("Gather", latin, classes), chances
    thorough = likeliest(_product(graph, graph.then("Gather", steps, doubtful), weights, bias))
    for name, every, some in zip(("classes", "chances"), quick, thorough, strict=True):
        graph.nodes.append(helper.make_node("ScatterElements", [every, doubtful, some], [name]))


def _product(graph: Graph, source: str, weights: Floats, bias: Floats) -> str:
    """`source @ weights + bias`, with a scale for each column of the weights.

    An x86 processor without VNNI adds each two products in 16 bits, so no two neighbours may add up to over 128.
    """
    largest = np.abs(np.concatenate([weights, weights[::2] + weights[1::2]])).max(axis=0)
    scales = np.maximum(largest, np.float32(1e-12)) / np.float32(127)
    integers = np.rint(weights / scales).astype(np.int8)
    return graph.then("DynamicQuantizeMatMul", source, integers, scales, np.int8(0), bias, domain=RUNTIME)
