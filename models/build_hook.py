"""Hatchling hook: puts the models and the console inside the package, so that it runs offline."""

import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EmbedHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from models.pretrained.catalogue import LICENCE, MODELS, fetch
        from models.pretrained.convert import convert
        from models.pretrained.quantize import quantize

        root = Path(self.root)
        embedded = root / "service" / "druide" / "embedded"
        with fetch(root / ".cache") as package:
            shutil.rmtree(embedded, ignore_errors=True)
            shutil.copytree(root / "models" / "weights", embedded)
            shutil.copytree(root / "clients" / "web", embedded / "web")
            (embedded / "LICENSE.mediapipe").write_bytes(package.read(LICENCE))
            models = {name: convert(model.read(package), model) for name, model in MODELS.items()}
        models["hand_landmarks_int8"] = quantize(models["hand_landmarks"])
        for name, model in models.items():
            (embedded / f"{name}.onnx").write_bytes(model.SerializeToString())
