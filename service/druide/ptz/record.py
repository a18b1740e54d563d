"""What is stored of a camera, and what is kept of that at the next start."""

from typing import Self

from pydantic import BaseModel

from druide.wire.cameras import Calibration, CameraSpec, Tuning


class Record(BaseModel):
    """The spec's limits are for its own mounting, whatever calibration found."""

    spec: CameraSpec
    from_config: bool = False
    suspended: bool = False
    calibration: Calibration | None = None
    tuning: Tuning | None = None

    def change_spec(self, **fields: object) -> None:
        self.spec = self.spec.model_copy(update=fields)

    def restarted(self) -> Self:
        """Tracks are numbered afresh in each run, so the main face stands in for a chosen one."""
        if goal := self.spec.follow:
            self.change_spec(follow=goal.model_copy(update={"track": None}))
        return self


def configured(spec: CameraSpec, stored: Record | None) -> Record:
    """The file defines the camera; what was learnt and asked of that same camera is kept."""
    if stored is None or stored.spec.profile != spec.profile:
        return Record(spec=spec, from_config=True)
    suspended = stored.suspended and spec.follow is None
    spec = spec.model_copy(update={"follow": spec.follow or stored.spec.follow})
    return stored.model_copy(update={"spec": spec, "from_config": True, "suspended": suspended})
