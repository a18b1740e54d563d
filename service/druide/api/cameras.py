"""PTZ cameras: attaching, steering, following and calibrating."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends

from druide.api.dependencies import ServiceDep
from druide.ptz import panel
from druide.ptz.camera import Camera
from druide.ptz.profile import profile_files
from druide.wire.cameras import (
    Action,
    CameraInfo,
    CameraSettings,
    CameraSpec,
    CameraStatus,
    Drive,
    Follow,
    Limits,
    Move,
    Tuning,
)

router = APIRouter(prefix="/v1", tags=["cameras"])


async def _camera(id: str, service: ServiceDep) -> Camera:
    return service.cameras.get(id)


CameraDep = Annotated[Camera, Depends(_camera)]


@router.get("/profiles")
async def list_profiles(service: ServiceDep) -> list[str]:
    """The models of camera that can be attached: ours, and those in the data folder."""
    return list(profile_files(service.cameras.profiles))


@router.post("/cameras", status_code=201)
async def attach_camera(spec: CameraSpec, service: ServiceDep) -> CameraStatus:
    """A camera that does not answer is kept, and tried until it does."""
    service.prepare_to_follow(spec.follow)
    return (await service.cameras.attach(spec)).status()


@router.get("/cameras")
async def list_cameras(service: ServiceDep) -> list[CameraStatus]:
    return [camera.status() for camera in service.cameras.all()]


@router.get("/cameras/{id}")
async def get_camera(camera: CameraDep) -> CameraStatus:
    return camera.status()


@router.delete("/cameras/{id}", status_code=204)
async def detach_camera(id: str, service: ServiceDep) -> None:
    """Stops it, and forgets its calibration and tuning."""
    await service.cameras.detach(id)


@router.post("/cameras/{id}/move")
async def move_camera(move: Move, camera: CameraDep) -> CameraStatus:
    """Answers on arrival, or when another command overrules it."""
    await camera.move(move)
    return camera.status()


@router.post("/cameras/{id}/drive")
async def drive_camera(drive: Drive, camera: CameraDep) -> CameraStatus:
    """Answers at once. It replaces the previous drive, and ends by itself."""
    await camera.drive(drive)
    return camera.status()


@router.post("/cameras/{id}/stop")
async def stop_camera(camera: CameraDep) -> CameraStatus:
    """Answers when the camera acknowledges. After a 503, Stop is still being repeated."""
    await camera.stop()
    return camera.status()


@router.post("/cameras/{id}/home")
async def home_camera(camera: CameraDep) -> CameraStatus:
    await camera.home()
    return camera.status()


@router.put("/cameras/{id}/presets/{n}")
async def store_preset(n: int, camera: CameraDep) -> CameraStatus:
    await camera.preset("store", n)
    return camera.status()


@router.post("/cameras/{id}/presets/{n}/recall")
async def recall_preset(n: int, camera: CameraDep) -> CameraStatus:
    await camera.preset("recall", n)
    return camera.status()


@router.delete("/cameras/{id}/presets/{n}", status_code=204)
async def erase_preset(n: int, camera: CameraDep) -> None:
    await camera.preset("erase", n)


@router.put("/cameras/{id}/limits")
async def limit_camera(limits: Limits, id: str, service: ServiceDep) -> CameraStatus:
    """Replaces all limits; `{}` lifts them. A camera that is outside them is brought in."""
    camera = service.cameras.editable(id)
    await camera.limit(limits)
    return camera.status()


@router.get("/cameras/{id}/settings")
async def get_camera_settings(camera: CameraDep) -> CameraSettings:
    return await panel.read_settings(camera.head)


@router.patch("/cameras/{id}/settings")
async def change_camera_settings(settings: CameraSettings, camera: CameraDep) -> CameraSettings:
    """They are sent one by one, and a refusal ends the list."""
    await camera.adjust(settings)
    return await panel.read_settings(camera.head)


@router.post("/cameras/{id}/actions/{action}")
async def trigger_camera(action: Action, camera: CameraDep) -> CameraStatus:
    await camera.act(action)
    return camera.status()


@router.get("/cameras/{id}/info")
async def get_camera_info(camera: CameraDep) -> CameraInfo:
    return await panel.read_info(camera.head)


@router.put("/cameras/{id}/follow")
async def follow(goal: Follow, camera: CameraDep, service: ServiceDep) -> CameraStatus:
    """Also resumes after a manual command."""
    service.prepare_to_follow(goal)
    await camera.follow(goal)
    return camera.status()


@router.delete("/cameras/{id}/follow", status_code=204)
async def stop_following(camera: CameraDep) -> None:
    await camera.follow(None)


@router.post("/cameras/{id}/calibrate")
async def calibrate_camera(
    camera: CameraDep,
    stream: Annotated[
        str | None, Body(embed=True, description="By default the followed one, or its namesake")
    ] = None,
) -> CameraStatus:
    """Moves the camera for about 40 s, and answers when done. Any manual command ends it."""
    await camera.calibrate(stream)
    return camera.status()


@router.delete("/cameras/{id}/calibration", status_code=204)
async def forget_calibration(camera: CameraDep) -> None:
    await camera.forget_calibration()


@router.put("/cameras/{id}/tuning")
async def tune_camera(tuning: Tuning, camera: CameraDep) -> CameraStatus:
    """Omitted fields take their defaults."""
    await camera.tune(tuning)
    return camera.status()
