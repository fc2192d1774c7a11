"""Loads a voice's neural network, so that it also reports how long each phoneme lasts."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import onnxruntime
from piper.patch_voice_with_alignment import add_alignment_output

from attnviz.voice.interface import SENTENCES_AT_ONCE
from attnviz.workers import available_cores


def load_network(model: Path, lengths: str | None = None) -> Any:
    """Returns an onnxruntime session, whose second output is the phonemes' lengths.

    `lengths` names the tensor that holds them. In a Piper voice it is found without a name.
    """
    options = onnxruntime.SessionOptions()
    # This number includes one of the threads that call the network.
    options.intra_op_num_threads = available_cores() - SENTENCES_AT_ONCE + 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # no two sentences have the same shape
    # Optimising the graph takes longer than loading it, and makes it no quicker.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # It goes through a file, because onnxruntime keeps further copies of a network given as bytes.
    with TemporaryDirectory() as folder:
        _copy_with_lengths(model, copy := Path(folder, "voice.onnx"), lengths)
        return onnxruntime.InferenceSession(copy, options, providers=["CPUExecutionProvider"])


def _copy_with_lengths(model: Path, copy: Path, lengths: str | None) -> None:
    network = onnx.load(model)
    with suppress(ValueError):  # it reports them already, or cannot
        add_alignment_output(network, lengths)
    onnx.save(network, copy)
