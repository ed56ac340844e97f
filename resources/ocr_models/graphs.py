"""Edits that both networks need."""

from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]

RUNTIME = "com.microsoft"  # the domain of onnxruntime's own operations
_GELU = ["Div", "Erf", "Add", "Mul", "Mul"]


class Graph:
    """A model's nodes, in order, and its tensors by name."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.nodes = list(model.graph.node)
        self.tensors = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
        self._numbers = count()
        self._drop_identities()
        self._fold_biases()
        for at in self.find(_GELU):
            first, *_, last = self.nodes[at : at + len(_GELU)]
            self.nodes[at : at + len(_GELU)] = [
                helper.make_node("Gelu", first.input[:1], last.output, domain=RUNTIME)
            ]

    def find(self, operations: list[str]) -> list[int]:
        """Where these operations follow one another. The last place is first, so that each can be replaced."""
        names = [node.op_type for node in self.nodes]
        return [at for at in reversed(range(len(names))) if names[at : at + len(operations)] == operations]

    def add(self, name: str, values: np.ndarray) -> str:
        self.tensors[name] = values
        return name

    def cut(self, at: int) -> list[onnx.NodeProto]:
        """Take out the nodes from `at` on."""
        self.nodes, rest = self.nodes[:at], self.nodes[at:]
        return rest

    def then(self, operation: str, *takes: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Append a node, which takes values by name and constants as they are. Returns the name of what it gives."""
        name = f"{operation}_{next(self._numbers)}"
        names = [
            each if isinstance(each, str) else self.add(f"{name}.{at}", np.asarray(each))
            for at, each in enumerate(takes)
        ]
        self.nodes.append(helper.make_node(operation, names, [name], **attributes))
        return name

    def store_in_halves(self) -> None:
        """Keep large tensors as 16-bit floats. onnxruntime widens them once, as it loads the model."""
        for name, values in list(self.tensors.items()):
            if values.dtype == np.float32 and values.ndim > 1 and values.size > 1000 and self._is_taken(name):
                half = self.add(f"{name}.half", self.tensors.pop(name).astype(np.float16))
                self.nodes.insert(0, helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))

    def finish(
        self, takes: onnx.ValueInfoProto, gives: list[onnx.ValueInfoProto], note: str
    ) -> onnx.ModelProto:
        kept = [numpy_helper.from_array(v, name) for name, v in self.tensors.items() if self._is_taken(name)]
        model = helper.make_model(
            helper.make_graph(self.nodes, "ocr", [takes], gives, kept),
            opset_imports=[*self.model.opset_import, helper.make_opsetid(RUNTIME, 1)],
            ir_version=8,
            doc_string=note,
        )
        model.metadata_props.extend(self.model.metadata_props)
        onnx.checker.check_model(model)
        return model

    def _is_taken(self, name: str) -> bool:
        return any(name in node.input for node in self.nodes)

    def _drop_identities(self) -> None:
        sources: dict[str, str] = {}
        for node in self.nodes:
            node.input[:] = [sources.get(name, name) for name in node.input]
            node.name = ""
            if node.op_type == "Identity":
                sources[node.output[0]] = node.input[0]
        self.nodes = [node for node in self.nodes if node.op_type != "Identity"]
        if given := sources.get(self.model.graph.output[0].name):
            self.nodes.append(helper.make_node("Identity", [given], [self.model.graph.output[0].name]))

    def _fold_biases(self) -> None:
        for at in self.find(["Conv", "Add"]):
            conv, add = self.nodes[at : at + 2]
            if len(conv.input) == 2 and add.input[0] == conv.output[0] and add.input[1] in self.tensors:
                conv.input.append(self.add(f"{add.output[0]}.bias", self.tensors[add.input[1]].ravel()))
                conv.output[:] = add.output
                del self.nodes[at + 1]
