"""Finding the model files and running them."""

import os
from functools import cache
from pathlib import Path

import onnxruntime

from druide.arrays import Floats
from druide.errors import DruideError

EMBEDDED = Path(__file__).parent / "embedded"
# For each setting, onnxruntime's name for it and the package that has it.
PROVIDERS = {
    "cpu": ("CPUExecutionProvider", "onnxruntime"),
    "cuda": ("CUDAExecutionProvider", "onnxruntime-gpu"),
    "openvino": ("OpenVINOExecutionProvider", "onnxruntime-openvino"),
}
# The working memory for a large still would otherwise stay with the process for good.
LARGE_INPUT = 400_000
RELEASE_MEMORY = onnxruntime.RunOptions()
RELEASE_MEMORY.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")


def model_path(name: str) -> Path:
    """The file `name` in `DRUIDE_MODELS_DIR` if it is there, else the package's own."""
    if folder := os.environ.get("DRUIDE_MODELS_DIR"):
        if not Path(folder).is_dir():
            raise DruideError(f"DRUIDE_MODELS_DIR names {folder}, which is not a folder.")
        if (own := Path(folder) / name).is_file():
            return own
    return EMBEDDED / name


def chosen_provider() -> str:
    """The execution provider that `DRUIDE_PROVIDER` names."""
    name = os.environ.get("DRUIDE_PROVIDER", "").strip().lower() or "cpu"
    if name not in PROVIDERS:
        raise DruideError(f"The provider must be one of {', '.join(PROVIDERS)}, not '{name}'.")
    provider, package = PROVIDERS[name]
    if provider not in onnxruntime.get_available_providers():
        raise DruideError(
            f"The {name} provider is not installed. Replace onnxruntime with {package}."
        )
    return provider


class Network:
    """An ONNX model on one thread. It keeps no state, so streams and threads can share it."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        provider = chosen_provider()
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, [provider], enable_fallback=False
            )
        except Exception as error:  # onnxruntime's errors share no other base
            raise DruideError(f"Cannot load the model {path}: {error}") from error
        if provider not in self._session.get_providers():
            raise DruideError(f"{provider} did not start. Check its device and its libraries.")
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._outputs = [tensor.name for tensor in self._session.get_outputs()]

    def __call__(self, *inputs: Floats) -> list[Floats]:
        feed = dict(zip(self._inputs, inputs, strict=True))
        options = RELEASE_MEMORY if inputs[0].size > LARGE_INPUT else None
        outputs: list[Floats] = self._session.run(self._outputs, feed, options)
        return outputs


def network(name: str) -> Network:
    """The model `name`.onnx, loaded once a process."""
    return _load(name, os.environ.get("DRUIDE_MODELS_DIR"))


@cache
def _load(name: str, _folder: str | None) -> Network:
    return Network(model_path(f"{name}.onnx"))
