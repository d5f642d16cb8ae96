"""An encoder from its publisher's ONNX file, run by onnxruntime."""

from pathlib import Path

import numpy as np

from .encoder import Encoder, word_layers
from .vectors import Vectors

FILE = "model.onnx"


def with_word_outputs(published: Path, folder: Path) -> None:
    """Writes the graph into `folder` with two more outputs, each found by its last weight."""
    import onnx

    model = onnx.load(published)
    for part in ("embeddings", f"encoder.layer.{word_layers(folder) - 1}.output"):
        ends = [
            node
            for node in model.graph.node
            if any(one.endswith(f"{part}.LayerNorm.bias") for one in node.input)
        ]
        if len(ends) != 1:
            raise ValueError(f"its graph does not show where {part} ends")
        model.graph.output.append(
            onnx.helper.make_tensor_value_info(ends[0].output[0], onnx.TensorProto.FLOAT, None)
        )
    onnx.save(model, folder / FILE)


class OnnxEncoder(Encoder):
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        super().__init__(folder)
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(folder / FILE, providers=["CPUExecutionProvider"])
        self._outputs = [one.name for one in self._session.get_outputs()]

    def _last(self, batch: list[list[int]]) -> Vectors:
        return self._run(batch, self._outputs[:1])[0]

    def _early(self, ids: list[int]) -> tuple[Vectors, Vectors]:
        alone, in_context = self._run([ids], self._outputs[-2:])
        return alone[0], in_context[0]

    def _run(self, batch: list[list[int]], outputs: list[str]) -> list[Vectors]:
        ids = np.array(batch, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {one.name: given[one.name] for one in self._session.get_inputs()}
        return [np.asarray(one, np.float32) for one in self._session.run(outputs, inputs)]
