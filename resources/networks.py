"""Training and exporting that the word model and the control model share."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from resources.ocr_models.graphs import Graph

Batch = TypeVar("Batch")
Size = int | tuple[int, int]

_REPORT = 500  # steps


def block(inputs: int, outputs: int, kernel: Size = 3, stride: Size = 1) -> nn.Sequential:
    padding = tuple((side - 1) // 2 for side in np.broadcast_to(kernel, 2).tolist())
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def fit(
    network: nn.Module,
    loss_of: Callable[[nn.Module, Batch], Tensor],
    batches: Iterator[Batch],
    steps: int,
    checkpoint: Path,
) -> None:
    """It goes on from `checkpoint`, if that is there."""
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.05)
    parts, losses = (network, optimiser, schedule), []
    for part, state in zip(parts, torch.load(checkpoint) if checkpoint.exists() else (), strict=False):
        part.load_state_dict(state)
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        if step <= schedule.last_epoch:
            continue
        optimiser.zero_grad()
        (loss := loss_of(network, batch)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % _REPORT == 0:
            print(f"Step {step}: loss {np.mean(losses[-_REPORT:]):.4f}", flush=True)
            torch.save([part.state_dict() for part in parts], checkpoint)


def export(
    network: nn.Module, example: Tensor, axes: dict[str, dict[int, str]], path: Path, **about: str
) -> None:
    """`axes` names the input and then the output, each with its axes of any length."""
    (takes, gives), buffer = axes, io.BytesIO()
    torch.onnx.export(
        network.eval(), (example,), buffer, input_names=[takes], output_names=[gives],
        dynamic_axes=axes, dynamo=False, opset_version=17,
    )  # fmt: skip
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, about)
    graph = Graph(model)
    graph.store_in_halves()
    onnx.save(graph.finish(model.graph.input[0], list(model.graph.output), "Trained for Pointsay."), path)
