"""RapidOCR's recognition network, edited as it is loaded so that it does less work.

Most of that work is products of matrices, which are done here in 8-bit integers. Their inputs are scaled by the
largest value in the whole batch, so give the network one strip at a time.
"""

from pointsay.perception.ocr.integer_product import integer_product
from pointsay.perception.ocr.onnx_graph import RUNTIME, Network, OnnxNode, attribute
from pointsay.perception.runtime import ocr_model

_WEIGHTS, _BIAS = b"linear_8.w_0", b"linear_8.b_0"  # of the last layer
# A mixer widens each place's channels, applies GELU in five steps, and narrows them again.
_MIXER = [b"Conv", b"Add", b"Div", b"Erf", b"Add", b"Mul", b"Mul", b"Conv", b"Add"]


def recognition_model() -> bytes:
    """Takes a strip of any height, and gives a row of chances for each of its steps."""
    network = Network.read(ocr_model("rec").read_bytes())
    _free_height(network)
    _replace_mixers(network)
    _replace_head(network)
    return network.to_bytes()


def _free_height(network: Network) -> None:
    """A pooling over three rows wants a strip of 48 pixels. It gets an uncounted row of padding below."""
    for at, node in enumerate(network.nodes):
        if node.operation == b"AveragePool":
            padded = [each.replace(b"pads@\0@\0@\0", b"pads@\0@\0@\1") for each in node.attributes]
            network.nodes[at] = node._replace(attributes=padded)


def _replace_mixers(network: Network) -> None:
    working = [(at, node) for at, node in enumerate(network.nodes) if node.operation != b"Identity"]
    for start in reversed(range(len(working) - len(_MIXER) + 1)):
        places, nodes = zip(*working[start : start + len(_MIXER)], strict=True)
        if [node.operation for node in nodes] == _MIXER:
            network.nodes[places[0] : places[-1] + 1] = _mixer(network, *nodes[:2], *nodes[-2:])


def _mixer(
    network: Network, widen: OnnxNode, wide_bias: OnnxNode, narrow: OnnxNode, narrow_bias: OnnxNode
) -> list[OnnxNode]:
    def product(source: bytes, conv: OnnxNode, bias: OnnxNode) -> OnnxNode:
        weights = network.floats(conv.takes[1]).squeeze((2, 3)).T
        return integer_product(network, source, weights, network.floats(bias.takes[1]), conv.gives[0])

    turned, bent = (widen.gives[0] + ending for ending in (b".turned", b".bent"))
    return [
        OnnxNode(b"Transpose", widen.takes[:1], [turned], [attribute(b"perm", (0, 2, 3, 1))]),
        product(turned, widen, wide_bias),
        OnnxNode(b"Gelu", widen.gives, [bent], domain=RUNTIME),
        product(bent, narrow, narrow_bias),
        OnnxNode(b"Transpose", narrow.gives, narrow_bias.gives, [attribute(b"perm", (0, 3, 1, 2))]),
    ]


def _replace_head(network: Network) -> None:
    at = next(at for at, node in enumerate(network.nodes) if _WEIGHTS in node.takes)
    network.nodes[at:] = [
        OnnxNode(b"Flatten", network.nodes[at].takes[:1], [b"steps"], [attribute(b"axis", 2)]),
        integer_product(network, b"steps", network.floats(_WEIGHTS), network.floats(_BIAS), b"scores"),
        OnnxNode(b"Softmax", [b"scores"], [b"chances"]),
    ]
