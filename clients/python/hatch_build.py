"""Hatchling hook: ships the server's own wire types, and the licence, inside this package."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WireHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        from_sdist = (root / "PKG-INFO").exists()
        project = root.parent.parent
        for source, target in [("service/druide/wire", "wire"), ("LICENSE", "LICENSE")]:
            target = f"druide_client/{target}"
            build_data["force_include"][str(root / target if from_sdist else project / source)] = (
                target
            )
