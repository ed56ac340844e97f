"""The ranker's network, and its export for onnxruntime."""

import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointsay.grounding.offline.network import RULED_OUT, Inputs

WORD, PAIR, ROW, RIVALS = 64, 48, 128, 64
# What the network is given: the grammar's features, each word against each element, or both.
DESIGNS = ("grammar", "words", "both")


class Sizes(NamedTuple):
    words: int
    pairs: int
    elements: int
    rows: int


class Ranker(nn.Module):
    """Scores each row alone, and then again beside the likeliest of its rivals."""

    def __init__(self, sizes: Sizes, design: str = "both") -> None:
        super().__init__()
        self.sizes, self.design = sizes, design
        self.word = nn.Linear(sizes.words, WORD)
        self.phrases = nn.ModuleList(nn.Linear(4 * WORD, WORD) for _ in range(2))
        self.weights = nn.Linear(WORD, PAIR)
        self.pair, self.pair_word = nn.Linear(sizes.pairs, PAIR), nn.Linear(WORD, PAIR)
        self.pair_element, self.pair_out = nn.Linear(sizes.elements, PAIR), nn.Linear(PAIR, PAIR)
        self.said, self.element = nn.Linear(2 * PAIR, ROW), nn.Linear(sizes.elements, ROW)
        self.row, self.direct = nn.Linear(sizes.rows, ROW), nn.Linear(sizes.rows, 1)
        self.hidden, self.alone = nn.Linear(ROW, RIVALS), nn.Linear(RIVALS, 1)
        self.compared, self.rivals = nn.Linear(RIVALS + 1, RIVALS), nn.Linear(RIVALS + 1, RIVALS)
        self.final = nn.Linear(RIVALS, 1)

    def forward(
        self, words: Tensor, pairs: Tensor, elements: Tensor, rows: Tensor, offsets: Tensor
    ) -> Tensor:
        """Each has one more dimension than in `Inputs`, for the batch. Words of zeros are padding.

        Returns both scores of each row.
        """
        mixed = self.element(elements)
        if self.design != "grammar":
            mixed = mixed + self.said(self._said(words, pairs, elements))
        mixed, alone = mixed[:, None], torch.zeros_like(offsets)
        if self.design != "words":
            mixed, alone = mixed + self.row(rows), 3 * self.direct(rows)[..., 0]
        hidden = self.hidden(self._dropped(mixed.relu(), 0.25)).relu()
        alone = alone + 3 * self.alone(hidden)[..., 0] - 5
        total = (alone + offsets).flatten(1).logsumexp(1)[:, None, None]
        shares = (alone + offsets - total).exp()[..., None]
        rivals = torch.cat([(shares * hidden).sum((1, 2)), total[..., 0] / 5], -1)
        lead = ((alone - total).clamp(min=-10) / 5)[..., None]
        compared = self.compared(torch.cat([hidden, lead], -1)) + self.rivals(rivals)[:, None, None]
        return torch.stack([alone, alone + self.final(compared.relu())[..., 0]]) + offsets

    def _said(self, words: Tensor, pairs: Tensor, elements: Tensor) -> Tensor:
        """What the words, each read among its neighbours, say for and against each element."""
        real = (words.abs().sum(-1, keepdim=True) > 0).float()
        read = self.word(self._dropped(words, 0.4)).relu() * real
        for layer in self.phrases:
            padded, mean = (
                functional.pad(read, (0, 0, 1, 1)),
                read.sum(1, keepdim=True) / real.sum(1, keepdim=True),
            )
            read = (
                read
                + layer(torch.cat([padded[:, :-2], read, padded[:, 2:], mean.expand_as(read)], -1)).relu()
                * real
            )
        paired = (
            self.pair(pairs * 2) + self.pair_word(read)[:, None] + self.pair_element(elements)[:, :, None]
        )
        paired = self.pair_out(paired.relu()).relu() * real[:, None]
        weights = (self.weights(read) + RULED_OUT * (1 - real)).softmax(1)
        return torch.cat([(paired * weights[:, None]).sum(2), paired.max(2).values], -1)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        """Dropout that is the same for all rows of an example, so that they stay comparable."""
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1]) if self.training else ()
        return values * functional.dropout(torch.ones(shape), share) if self.training else values


class _Committee(nn.Module):
    def __init__(self, rankers: Sequence[Ranker]) -> None:
        super().__init__()
        self.rankers = nn.ModuleList(rankers)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.stack([ranker(*(each[None] for each in inputs))[1, 0] for ranker in self.rankers]).mean(
            0
        )


def exported(rankers: Sequence[Ranker], names: Sequence[str], calibration: Sequence[float]) -> bytes:
    """One model that gives the mean of their scores."""
    sizes, file = rankers[0].sizes, io.BytesIO()
    shapes = ((3, sizes.words), (4, 3, sizes.pairs), (4, sizes.elements), (2, 4, sizes.rows), (2, 4))
    axes = (["words"], ["elements", "words"], ["elements"], ["ways", "elements"], ["ways", "elements"])
    torch.onnx.export(
        _Committee(rankers).eval(),
        tuple(map(torch.ones, shapes)),
        file,
        input_names=list(Inputs._fields),
        dynamic_axes={name: dict(enumerate(each)) for name, each in zip(Inputs._fields, axes, strict=True)},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(
        model, {"features": json.dumps(names), "calibration": json.dumps(calibration)}
    )
    return model.SerializeToString()


def imported(file: Path) -> list[Ranker]:
    """The members of an exported committee."""
    graph = onnx.load(file).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    products = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in graph.node:  # a layer that became a product and a sum has a name for its bias alone
        if node.op_type == "Add" and node.input[0].endswith(".bias"):
            stored[f"{node.input[0].removesuffix('.bias')}.weight"] = stored[products[node.input[1]]].T
    sizes = Sizes(*(each.type.tensor_type.shape.dim[-1].dim_value for each in graph.input[:4]))
    committee = _Committee([Ranker(sizes) for name in stored if name.endswith(".final.bias")])
    committee.load_state_dict({name: stored[name] for name in committee.state_dict()})
    return list(committee.rankers)
